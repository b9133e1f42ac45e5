#include "linear/losses.hpp"

#include <cmath>

namespace margent {
namespace {

/// The losses with one value for each row.
class SingleLosses final : public Losses {
 public:
  SingleLosses(const LinearTask& task, Loss kind, double epsilon, Executor& executor)
      : Losses(task, kind, executor),
        epsilon_(epsilon),
        targets_(task.targets),
        gains_(task.costs) {
    targets_.resize(size());
    gains_.resize(size());
    if (kind == Loss::logistic) return;
    if (kind != Loss::hinge && kind != Loss::squared_hinge) measure_unit();
    lowest_.resize(size());
    highest_.resize(size());
    for (std::size_t i = 0; i < task.rows.size(); ++i) {
      const Ramp ramp(kind, task.targets[i], task.costs[i]);
      gains_[i] = 1 / ramp.softness;
      lowest_[i] = ramp.lowest;
      highest_[i] = ramp.highest;
    }
  }

  [[nodiscard]] Corners corners(const Vector& z) const override {
    Corners sum;
    const double other_side = kind_ == Loss::hinge ? 0 : 1;
    const double own_side = 1 - other_side;
    for (std::size_t i = 0; i < task_.rows.size(); ++i) {
      const double error = task_.targets[i] - z[i];
      const double miss =
          other_side * std::abs(error) + own_side * task_.targets[i] * error - epsilon_;
      const double value = task_.costs[i] * (miss + std::abs(miss)) / 2;
      sum.value += value;
      sum.gap += value - (pulls_[i] * error - epsilon_ * std::abs(pulls_[i]));
    }
    return sum;
  }

  void sharpen(const Vector& multipliers, double width) override {
    width *= unit_;
    for (std::size_t i = 0; i < task_.rows.size(); ++i) {
      const double target = task_.targets[i];
      gains_[i] = task_.costs[i] / width;
      targets_[i] = target + multipliers[i] / gains_[i];
      const Ramp ramp(kind_, target, width);
      lowest_[i] = ramp.lowest;
      highest_[i] = ramp.highest;
    }
  }

 private:
  /// The mean distance of the targets from their mean.
  void measure_unit() {
    const Vector& y = task_.targets;
    const auto count = static_cast<double>(y.size());
    const double mean = std::reduce(y.begin(), y.end()) / count;
    double spread = 0;
    for (const double target : y) spread += std::abs(target - mean) / count;
    unit_ = spread > 1e-14 * std::abs(mean) ? spread : mean != 0 ? std::abs(mean) : 1;
  }

  Along evaluate_rows(const double* z, const double* dz, double t, std::size_t begin,
                      std::size_t end) override {
    const RowLosses rows{targets_.data(), gains_.data(), lowest_.data(),    highest_.data(),
                         epsilon_,        pulls_.data(), curvatures_.data()};
    const auto run =
        kind_ == Loss::logistic ? ops_.linear.logistic_losses : ops_.linear.ramp_losses;
    return run(rows, z, dz, t, begin, round_up(end, loss_padding));
  }

  double epsilon_;
  Vector targets_;
  Vector gains_;
  Vector lowest_;
  Vector highest_;
};

}  // namespace

Ramp::Ramp(Loss kind, double target, double cost) {
  if (kind == Loss::hinge || kind == Loss::epsilon_insensitive) {
    lowest = -cost;
    highest = cost;
  } else {
    softness = (kind == Loss::squared ? 1 : 0.5) / cost;
  }
  if (kind == Loss::hinge || kind == Loss::squared_hinge) {
    const std::array<double, 3> limits{lowest, 0, highest};  // The sign is as good as random.
    lowest = limits[target > 0 ? 1 : 0];
    highest = limits[target > 0 ? 2 : 1];
  }
}

Losses::Losses(const LinearTask& task, Loss kind, Executor& executor)
    : task_(task),
      kind_(kind),
      executor_(executor),
      ops_(ops_for(executor.execution())),
      pulls_(round_up(task.rows.size() * outputs(), loss_padding)),
      curvatures_(pulls_.size()) {}

double Losses::flat_curvature() const {
  const double bent = std::reduce(curvatures_.begin(), curvatures_.end());
  if (bent > 0 && !has_corners()) {
    // Rows far on the wrong side of the logistic loss pull, but hardly bend.
    return 1e-18 * bent + 1e-15 *
                              std::transform_reduce(pulls_.begin(), pulls_.end(), 0.0, std::plus(),
                                                    [](double pull) { return std::abs(pull); }) /
                              unit_;
  }
  return 1e-9 * std::reduce(task_.costs.begin(), task_.costs.end()) / unit_;
}

Along Losses::evaluate(const Vector& z, const Vector& dz, double t) {
  const std::size_t chunk = round_up(4096 / outputs() + 1, loss_padding);
  const std::size_t count = task_.rows.size();
  const double cycles =
      static_cast<double>(size()) * (kind_ == Loss::logistic || outputs() > 1 ? 15 : 3);
  std::vector<Along> parts(divide_up(count, chunk));
  executor_.for_each(parts.size(), executor_.threads_for(cycles), [&](std::size_t part) {
    parts[part] =
        evaluate_rows(z.data(), dz.data(), t, part * chunk, std::min(count, (part + 1) * chunk));
  });
  Along sum;
  for (const Along& part : parts) {
    sum = {sum.value + part.value, sum.slope + part.slope, sum.curvature + part.curvature};
  }
  return sum;
}

std::vector<Index> Losses::rows_with(const Vector& values) const {
  std::vector<Index> positions(task_.rows.size());
  const std::size_t width = outputs();
  std::size_t count = 0;
  for (Index i = 0; i < positions.size(); ++i) {
    positions[count] = i;
    double size = std::abs(values[i * width]);
    for (std::size_t k = 1; k < width; ++k) size += std::abs(values[i * width + k]);
    count += size > 0 ? 1 : 0;
  }
  positions.resize(count);
  return positions;
}

void Losses::bend(Indices positions, double* changes) const {
  const std::size_t width = outputs();
  for (std::size_t i = 0; width == 1 && i < positions.size(); ++i) {
    changes[i] *= curvatures_[positions[i]];
  }
  for (std::size_t i = 0; width > 1 && i < positions.size(); ++i, changes += width) {
    const double* q = &curvatures_[positions[i] * width];
    const double mean =
        std::transform_reduce(q, q + width, changes, 0.0) / std::reduce(q, q + width);
    for (std::size_t k = 0; k < width; ++k) changes[k] = q[k] * (changes[k] - mean);
  }
}

std::unique_ptr<Losses> make_losses(const LinearTask& task, Loss kind, double epsilon,
                                    Executor& executor) {
  if (task.classes > 1) return make_class_losses(task, kind, executor);
  return std::make_unique<SingleLosses>(task, kind, epsilon, executor);
}

}  // namespace margent
