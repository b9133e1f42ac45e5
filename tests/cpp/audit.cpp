#include "audit.hpp"

#include <cmath>
#include <numeric>

namespace margent::test {
namespace {

/// The library fades a weight in many steps, so a value this near its bound counts as on it.
constexpr double bound_slack = 1e-9;
/// Below this weight a sample may count for nothing.
constexpr double least_weight = 0x1p-99;

std::vector<double> dense_row(const MatrixView& x, std::size_t index) {
  RowBuffer buffer;
  const Row row = x.row(index, buffer);
  std::vector<double> values(x.columns());
  for (std::size_t k = 0; k < row.values.size(); ++k) values[row.column(k)] = row.values[k];
  return values;
}

}  // namespace

void expect_same_samples(const OnlineLearner& learner, const Script& script) {
  const HeldSamples held = learner.samples();
  ASSERT_EQ(held.ids.size(), script.held().size());
  EXPECT_EQ(learner.status().samples, held.ids.size());
  EXPECT_EQ(learner.status().time, script.time());
  for (std::size_t i = 0; i < held.ids.size(); ++i) {
    Event expected = script.held()[i];
    expected.x.resize(learner.features());
    ASSERT_EQ(std::tuple(held.ids[i], held.dates[i], held.y[i], dense_row(held.x.view(), i)),
              std::tuple(expected.id, *expected.date, expected.y, expected.x));
  }
}

Matrix scaled(const MatrixView& x, const Scaling& scaling) {
  std::vector<double> values;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const std::vector<double> row = dense_row(x, i);
    for (std::size_t j = 0; j < row.size(); ++j) {
      values.push_back((row[j] - scaling.shifts[j]) / scaling.divisors[j]);
    }
  }
  return Matrix::dense(std::move(values), x.rows(), x.columns());
}

Matrix scaled(const std::vector<double>& x, const Scaling& scaling) {
  return scaled(MatrixView::dense(x.data(), 1, x.size()), scaling);
}

Audit::Audit(const OnlineLearner& learner)
    : options_(learner.options()), scaling_(learner.scaling()) {
  options_.kernel.gamma = learner.gamma();
  const HeldSamples held = learner.samples();
  x_ = scaled(held.x.view(), scaling_);
  labels_ = held.y;
  for (const double date : held.dates) {
    const double age = learner.status().time - date;
    bounds_.push_back(options_.c * std::exp2(-age / options_.half_life.value_or(HUGE_VAL)));
  }
  const auto add = [&](std::size_t first, std::size_t second, std::vector<double> targets) {
    MachineAudit machine{
        first, second, {}, std::move(targets), learner.coefficients(first, second)};
    machine.bias = machine.beta.back();
    machine.beta.pop_back();
    for (std::uint32_t i = 0; i < labels_.size(); ++i) {
      if (is_regression() || machine.targets[i] != 0) machine.members.push_back(i);
    }
    machines_.push_back(std::move(machine));
  };
  if (is_regression() && !labels_.empty()) add(0, 1, labels_);
  const std::span<const double> classes = learner.classes();
  for (std::size_t first = 0; first < classes.size(); ++first) {
    for (std::size_t second = first + 1; second < classes.size(); ++second) {
      std::vector<double> signs = labels_;
      for (double& sign : signs) sign = (sign == classes[second]) - (sign == classes[first]);
      if (std::ranges::count(signs, 1) * std::ranges::count(signs, -1) > 0) {
        add(first, second, signs);
      }
    }
  }
}

double Audit::sum_at(const MachineAudit& machine, std::size_t sample) const {
  double sum = 0;
  for (const std::size_t j : machine.members) {
    if (machine.beta[j] == 0) continue;
    sum += machine.beta[j] * kernel_value(options_.kernel, x_, sample, x_, j);
  }
  return sum;
}

double Audit::sum_at(const std::vector<double>& beta, const std::vector<double>& x) const {
  const Matrix point = scaled(x, scaling_);
  double sum = 0;
  for (std::size_t j = 0; j < beta.size(); ++j) {
    if (beta[j] != 0) sum += beta[j] * kernel_value(options_.kernel, point, 0, x_, j);
  }
  return sum;
}

std::pair<double, double> Audit::ends(const MachineAudit& machine) const {
  const double epsilon = is_regression() ? options_.epsilon : 0;
  double highest = -HUGE_VAL;
  double lowest = HUGE_VAL;
  for (const std::size_t i : machine.members) {
    if (bounds_[i] < least_weight * options_.c) continue;
    const double beta = machine.beta[i];
    const double bound = bounds_[i] * (1 - bound_slack);
    const double upper = is_regression() || machine.targets[i] > 0 ? bound : 0;
    const double lower = is_regression() || machine.targets[i] < 0 ? -bound : 0;
    const double score = machine.targets[i] - sum_at(machine, i);
    if (beta < upper) highest = std::max(highest, score + (beta >= 0 ? -epsilon : epsilon));
    if (beta > lower) lowest = std::min(lowest, score + (beta > 0 ? -epsilon : epsilon));
  }
  return {highest, lowest};
}

double Audit::gap() const {
  double worst = 0;
  for (const MachineAudit& machine : machines_) {
    const auto [highest, lowest] = ends(machine);
    worst = std::max(worst, highest - lowest);
  }
  return worst;
}

double Audit::objective(const MachineAudit& machine) const {
  double total = 0;
  for (const std::size_t i : machine.members) {
    total += machine.beta[i] * (sum_at(machine, i) / 2 - machine.targets[i]);
    if (is_regression()) total += options_.epsilon * std::abs(machine.beta[i]);
  }
  return total;
}

void Audit::expect_within_bounds() const {
  for (const MachineAudit& machine : machines_) {
    ASSERT_TRUE(std::isfinite(machine.bias));
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
      ASSERT_LE(std::abs(machine.beta[i]), bounds_[i] * (1 + bound_slack));
      if (is_regression()) continue;
      ASSERT_EQ(machine.beta[i], machine.targets[i] * std::abs(machine.beta[i]));
    }
  }
}

void Audit::expect_balanced() const {
  for (const MachineAudit& machine : machines_) {
    EXPECT_NEAR(std::accumulate(machine.beta.begin(), machine.beta.end(), 0.0), 0,
                1e-9 * options_.c);
  }
}

void Audit::expect_optimal() const {
  expect_within_bounds();
  expect_balanced();
  const double tol = options_.tol + 1e-10;
  for (const MachineAudit& machine : machines_) {
    const auto [highest, lowest] = ends(machine);
    EXPECT_LE(highest - lowest, tol);
    EXPECT_GE(machine.bias, highest - tol);
    EXPECT_LE(machine.bias, lowest + tol);
  }
}

MachineAudit Audit::batch_fit(const MachineAudit& machine) const {
  SvmOptions options;
  options.type = is_regression() ? SvmType::epsilon_svr : SvmType::c_svc;
  options.kernel = options_.kernel;
  options.c = options_.c;
  options.epsilon = options_.epsilon;
  options.tol = 1e-9;
  std::vector<double> y;
  std::vector<double> weights;
  for (const std::size_t i : machine.members) {
    y.push_back(machine.targets[i]);
    weights.push_back(std::max(bounds_[i] / options_.c, least_weight));
  }
  const Matrix x = Matrix::copy_rows(x_.view(), machine.members);
  const SvmModel model = fit_svm({x.view(), y, weights}, options, {1, {}, {}});
  const Machine& fitted = model.parts().machines[0];
  MachineAudit batch = machine;
  std::ranges::fill(batch.beta, 0);
  for (std::size_t k = 0; k < fitted.vectors.size(); ++k) {
    const std::size_t row = model.parts().support_rows[fitted.vectors[k]];
    batch.beta[machine.members[row]] = fitted.coefficients[k];
  }
  batch.bias = fitted.bias;
  return batch;
}

void Audit::expect_like_batch(const std::vector<std::vector<double>>& probes) const {
  for (const MachineAudit& machine : machines_) {
    const MachineAudit batch = batch_fit(machine);
    // By convexity, the excess is at most the gap times half the distance between the solutions.
    double distance = 0;
    for (const std::size_t i : machine.members) {
      distance += std::abs(machine.beta[i] - batch.beta[i]);
    }
    EXPECT_NEAR(objective(machine), objective(batch),
                options_.tol * distance / 2 + 1e-9 * options_.c);
    // With every variable at a bound, any bias between the ends is as good.
    const auto [highest, lowest] = ends(batch);
    const double near = std::sqrt(options_.tol);
    if (highest > lowest - near) {
      EXPECT_NEAR(machine.bias, batch.bias, 2 * near);
    }
    for (const std::vector<double>& x : probes) {
      EXPECT_NEAR(sum_at(machine.beta, x), sum_at(batch.beta, x), near);
    }
  }
}

void Audit::expect_answers(OnlineLearner& learner, const std::vector<double>& x) const {
  const std::optional<double> prediction = learner.predict({x});
  ASSERT_EQ(prediction.has_value(), !labels_.empty());
  if (machines_.empty()) {
    EXPECT_TRUE(!prediction || prediction == labels_[0]);
    return;
  }
  const std::span<const double> classes = learner.classes();
  const std::span<const double> values = learner.decision_values({x});
  std::vector<double> votes(std::max<std::size_t>(classes.size(), 2));
  bool is_close = false;
  for (const MachineAudit& machine : machines_) {
    const double value = sum_at(machine.beta, x) + machine.bias;
    ++votes[value > 0 ? machine.second : machine.first];
    is_close |= std::abs(value) < 1e-8;
    if (machines_.size() > 1) continue;
    EXPECT_NEAR(values[values.size() == 1 ? 0 : machine.second], value, 1e-8);
  }
  if (is_regression()) {
    EXPECT_EQ(prediction, values[0]);
  } else if (!is_close) {
    EXPECT_EQ(prediction, classes[std::ranges::max_element(votes) - votes.begin()]);
    for (std::size_t k = 0; machines_.size() > 1 && k < classes.size(); ++k) {
      const bool present = std::ranges::count(labels_, classes[k]) > 0;
      EXPECT_TRUE(present ? std::abs(values[k] - votes[k]) < 1.0 / 3 : values[k] <= -1);
    }
  }
}

}  // namespace margent::test
