// The votes of a linear model's training rows, which it does not hold.
//
// At the optimum, w_j = d_j Σ β x_j, where β is minus the slope of a row's loss. Under an L2
// penalty d_j is 1 / alpha, and under l1 |w| + ½ l2 w² it is |w_j| / (l1 + l2 |w_j|). So a row's
// part of w·z is β Σ d_j x_j z_j. A stepwise rule's β is the sum of the row's steps.
#include "explain/origin.hpp"
#include "explain/target_weights.hpp"
#include "explain/voters.hpp"
#include "linear/regulariser.hpp"

namespace margent {
namespace {

/// The features that have a weight, each stretched by the root of its d_j.
struct Stretch {
  std::vector<Index> features;
  Vector weights;
  Vector factors;

  explicit Stretch(const Row& w) {
    for (std::size_t entry = 0; entry < w.values.size(); ++entry) {
      if (w.values[entry] == 0) continue;
      features.push_back(static_cast<Index>(w.column(entry)));
      weights.push_back(w.values[entry]);
    }
    factors.assign(features.size(), 1);
  }

  [[nodiscard]] Matrix apply(const MatrixView& x) const {
    const Matrix kept = keep_columns(x, features);
    Vector values(std::from_range, kept.values());
    for (std::size_t at = 0; at < values.size(); ++at) values[at] *= factors[kept.indices()[at]];
    return kept.with_values(std::move(values));
  }
};

double product_of(const Row& a, const Row& b) {
  if (b.dense && !a.dense) return product_of(b, a);
  double sum = 0;
  for (std::size_t i = 0, j = 0; j < b.values.size(); ++j) {
    const std::size_t column = b.column(j);
    if (a.dense) i = column;
    while (i < a.values.size() && a.column(i) < column) ++i;
    if (i < a.values.size() && a.column(i) == column) sum += a.values[i] * b.values[j];
  }
  return sum;
}

/// Fills one tally of each explanation.
class OutputVotes {
 public:
  OutputVotes(const LinearParts& parts, std::size_t output, const TrainingData& data,
              const MatrixView& x, Explanations explanations, Executor& executor)
      : parts_(parts),
        output_(output),
        weights_(parts.weights.view().row(output, buffer_)),
        bias_(parts.outputs[output].bias),
        data_(data),
        x_(x),
        explanations_(explanations),
        executor_(executor) {}

  /// If the rows and x have had this point taken off.
  void measure_from(const Row& origin) { bias_ += product_of(weights_, origin); }

  /// For the squared loss: the weight that each row's target gets.
  void weigh_targets(const LinearOptions& options) const {
    Vector costs(std::from_range, data_.weights);
    costs.resize(data_.x.rows(), 1);
    const double per_cost =
        (options.mean_loss ? std::reduce(costs.begin(), costs.end()) : 1) / options.c;
    const Regulariser penalty =
        options.penalty == Penalty::l0
            ? Regulariser()
            : Regulariser::of(options.penalty, options.l1_ratio, options.positive)
                  .times(parts_.outputs[output_].alpha * per_cost);
    Intercept intercept = intercept_of(parts_.method);
    if (!penalty.has_corners() && options.penalty != Penalty::l0) {
      return add_targets(TargetWeights(data_.x, costs, intercept, penalty.l2, executor_), x_);
    }
    // These weights are also those of a ridge regression on the stretched features.
    const auto root_of_d = [&](double w) {
      return penalty.l1 > 0 ? std::sqrt(std::abs(w) / (penalty.l1 + penalty.l2 * std::abs(w))) : 1;
    };
    Stretch stretch(weights_);
    std::ranges::transform(stretch.weights, stretch.factors.begin(), root_of_d);
    if (!intercept.free && intercept.constant != 0) {
      intercept.constant *= root_of_d(parts_.outputs[output_].bias / intercept.constant);
    }
    const Matrix rows = stretch.apply(data_.x);
    add_targets(
        TargetWeights(rows.view(), costs, intercept, penalty.l1 > 0 ? 1 : penalty.l2, executor_),
        stretch.apply(x_).view());
  }

  /// For weights that are Σ β x. If they are that only nearly, `are_rough`.
  void sum_rows(Vector betas, bool are_rough) const {
    if (are_rough) close_in(betas);
    add_products(betas, data_.x, x_);
  }

  /// For a penalty that leaves each feature its own share of Σ β x.
  void share_rows(const Vector& betas) const {
    Stretch shares(weights_);
    const Matrix rows = shares.apply(data_.x);
    Vector sums(shares.features.size());
    RowBuffer buffer;
    const Ops& ops = ops_for(executor_.execution());
    for (std::size_t row = 0; row < betas.size(); ++row) {
      ops.add_row(betas[row], rows.view().row(row, buffer), sums.data());
    }
    for (std::size_t j = 0; j < sums.size(); ++j) {
      shares.factors[j] = sums[j] == 0 ? 0 : shares.weights[j] / sums[j];
    }
    add_products(betas, rows.view(), shares.apply(x_).view());
  }

 private:
  [[nodiscard]] double target_of(std::size_t row) const {
    return data_.y[(parts_.classes.empty() ? output_ * data_.x.rows() : 0) + row];
  }

  /// A fit stops just short of its optimum. This makes the least change to the coefficients, as a
  /// share of each, for which the rows add up to the weights that it did reach.
  void close_in(Vector& betas) const {
    constexpr double largest_change = 0.1;
    Vector sizes(betas.size());
    std::ranges::transform(betas, sizes.begin(), [](double beta) { return std::abs(beta); });
    const double largest = std::ranges::max(sizes);
    if (largest == 0) return;
    const bool sum_to_zero = intercept_of(parts_.method).free;
    const TargetWeights span(data_.x, sizes, sum_to_zero ? Intercept() : Intercept::none(), 0,
                             executor_);
    const Vector reached = span.design().accumulate(first_indices(betas.size()), betas.data(), 1);
    Vector lacking = span.design().columns_of(weights_);
    lacking.push_back(0);
    std::ranges::transform(lacking, reached, lacking.begin(), std::minus());
    const Vector change = span.at_point(std::move(lacking));
    // Rows that nearly depend on each other could close the gap only by large votes that cancel.
    const auto is_slight = [&](double step) { return std::abs(step) <= largest_change * largest; };
    if (std::ranges::all_of(change, is_slight)) {
      std::ranges::transform(betas, change, betas.begin(), std::plus());
    }
  }

  void add_targets(const TargetWeights& hat, const MatrixView& x) const {
    RowBuffer buffer;
    for (std::size_t i = 0; i < x.rows(); ++i) {
      const Vector weights = hat.at(x.row(i, buffer));
      Tally& tally = explanations_[i].tallies[output_];
      for (std::size_t row = 0; row < weights.size(); ++row) {
        if (weights[row] != 0) {
          tally.votes.push_back({row, weights[row], target_of(row), target_of(row)});
        }
      }
      tally.settle();
    }
  }

  void add_products(const Vector& betas, const MatrixView& rows, const MatrixView& x) const {
    std::array<RowBuffer, 2> buffers;
    for (std::size_t i = 0; i < x.rows(); ++i) {
      const Row sample = x.row(i, buffers[0]);
      Tally& tally = explanations_[i].tallies[output_];
      tally.bias = bias_;
      for (std::size_t row = 0; row < betas.size(); ++row) {
        executor_.checkpoint_at(row);
        if (betas[row] == 0) continue;
        tally.votes.push_back(
            {row, betas[row], product_of(sample, rows.row(row, buffers[1])), target_of(row)});
      }
      tally.settle();
    }
  }

  const LinearParts& parts_;
  std::size_t output_;
  RowBuffer buffer_;
  Row weights_;
  double bias_;
  const TrainingData& data_;
  MatrixView x_;
  Explanations explanations_;
  Executor& executor_;
};

[[noreturn]] void refuse_rows(std::string_view whose) {
  throw OptionError("the weights " + std::string(whose) +
                    " are no sum of training rows; without the training data, each feature has its "
                    "part");
}

}  // namespace

void add_row_votes(const LinearModel& model, const TrainingData& data, const MatrixView& x,
                   Explanations explanations, Executor& executor) {
  const LinearParts& parts = model.parts();
  if (std::holds_alternative<LayerOptions>(parts.method)) refuse_rows("of a layer");
  const auto* convex = std::get_if<LinearOptions>(&parts.method);
  const auto* stepwise = std::get_if<StepwiseOptions>(&parts.method);
  const Regulariser unit =
      convex != nullptr ? Regulariser::of(convex->penalty, convex->l1_ratio, convex->positive)
                        : Regulariser::of(stepwise->penalty, stepwise->l1_ratio);
  const bool is_squared = convex != nullptr && convex->loss == Loss::squared;
  const auto is_penalised = [](const LinearOutput& output) { return output.alpha > 0; };
  if (convex != nullptr && !is_squared && std::ranges::none_of(parts.outputs, is_penalised)) {
    refuse_rows("of this loss with no penalty");
  }
  Refit again = refit(model, data, executor.execution());
  const std::optional<Origin> origin =
      !is_squared && intercept_of(parts.method).free ? far_origin(data.x) : std::nullopt;
  const Matrix moved_rows = origin ? origin->move.apply(data.x) : Matrix();
  const Matrix moved_x = origin ? origin->move.apply(x) : Matrix();
  TrainingData seen = data;
  if (origin) seen.x = moved_rows.view();
  RowBuffer buffer;
  for (std::size_t k = 0; k < parts.outputs.size(); ++k) {
    OutputVotes votes(parts, k, seen, origin ? moved_x.view() : x, explanations, executor);
    if (origin) votes.measure_from(origin->point.view().row(0, buffer));
    Vector& betas = again.pulls[k];
    betas.resize(data.x.rows());
    if (is_squared) {
      votes.weigh_targets(*convex);
    } else if (unit.has_corners()) {
      votes.share_rows(betas);
    } else {
      // A class with no rows has no alpha of its own.
      const double alpha = again.parts.outputs[k].alpha;
      for (double& beta : betas) beta /= alpha > 0 ? alpha : 1;
      votes.sum_rows(std::move(betas), convex != nullptr);
    }
  }
}

}  // namespace margent
