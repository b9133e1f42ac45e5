// Searches C and epsilon by cross-validation, over LIBLINEAR's grid.
#include "base/message.hpp"
#include "margent/metrics.hpp"
#include "tools/liblinear_problem.hpp"

namespace margent {
namespace {

/// Whether the weights have moved by under a thousandth of their length.
bool has_settled(const LinearModel& before, const LinearModel& after) {
  if (!before) return false;
  double moved = 0;
  double length = 0;
  const auto add = [&](double old, double now) {
    moved += (now - old) * (now - old);
    length += std::abs(now) < max_magnitude ? now * now : 0;
  };
  const std::span<const double> weights = after.parts().weights.values();
  for (std::size_t j = 0; j < weights.size(); ++j) {
    add(before.parts().weights.values()[j], weights[j]);
  }
  for (std::size_t k = 0; k < after.parts().outputs.size(); ++k) {
    add(before.parts().outputs[k].bias, after.parts().outputs[k].bias);
  }
  return moved <= 1e-6 * length;
}

class GridSearch {
 public:
  GridSearch(const LibsvmData& samples, const LiblinearOptions& options,
             const LiblinearSearch& search, const Execution& execution)
      : samples_(samples),
        options_(options),
        search_(search),
        execution_(execution),
        regresses_(liblinear_solver(options.solver).regresses()),
        folds_(samples.y, whole_part(samples.y, !regresses_, options.class_weights), search.folds,
               false) {
    const MatrixView x = samples.x.view();
    RowBuffer buffer;
    for (std::size_t row = 0; row < x.rows(); ++row) {
      const std::span<const double> values = x.row(row, buffer).values;
      longest_row_ = std::max(
          longest_row_, std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
    }
    longest_row_ += options.bias > 0 ? options.bias * options.bias : 0;
  }

  SearchPoint run() {
    constexpr int steps = 20;
    if (!regresses_) search_c();
    double largest = 0;
    for (const double target : samples_.y) largest = std::max(largest, std::abs(target));
    for (int step = steps - 1; regresses_ && step >= 0; --step) {
      options_.epsilon = step * largest / steps;
      if (options_.epsilon <= search_.highest_epsilon.value_or(HUGE_VAL)) search_c();
    }
    return *best_;
  }

 private:
  /// Up to this C, the model is hardly different from none.
  [[nodiscard]] double idle_c() const {
    const auto rows = static_cast<double>(samples_.y.size());
    if (!regresses_) return 1 / ((options_.solver == 0 ? 1 : 2) * rows * longest_row_);
    double size = 0;
    double loss = 0;
    for (const double target : samples_.y) {
      size += std::abs(target);
      loss += std::pow(std::max(0.0, std::abs(target) - options_.epsilon), 2);
    }
    return loss > 0 ? 0.01 * loss / size / size / (8 * longest_row_) : HUGE_VAL;
  }

  void search_c() {
    constexpr int patience = 5;
    const double highest = regresses_ ? 0x1p20 : 0x1p10;
    options_.c =
        std::min(highest, search_.first_c.value_or(std::exp2(std::floor(std::log2(idle_c())))));
    std::vector<LinearModel> earlier(folds_.count());
    for (int calm = 0; calm < patience && options_.c <= highest; options_.c *= 2) {
      bool settled = true;
      const ToolPredictions held_out = folds_.predict_held_out(
          samples_.x.view(), [&](std::size_t fold, const Part& part, const MatrixView& held) {
            LinearModel& last = earlier[fold];
            const LinearModel model =
                fit_liblinear(samples_, part, options_, execution_, last ? &last : nullptr).linear;
            settled &= has_settled(last, model);
            last = model;
            return ToolPredictions{model.predict(held, execution_)};
          });
      calm = settled ? calm + 1 : 0;
      record(held_out.values);
    }
  }

  void record(std::span<const double> predicted) {
    const SearchPoint point{
        options_.c, options_.epsilon,
        regresses_ ? mean_squared_error(samples_.y, predicted) : accuracy(samples_.y, predicted)};
    if (!best_ || (regresses_ ? point.score < best_->score : point.score > best_->score)) {
      best_ = point;
    }
    if (search_.on_point) search_.on_point(point);
  }

  const LibsvmData& samples_;
  LiblinearOptions options_;
  const LiblinearSearch& search_;
  const Execution& execution_;
  bool regresses_;
  Folds folds_;
  double longest_row_ = 0;  ///< Its squared length.
  std::optional<SearchPoint> best_;
};

}  // namespace

SearchPoint search_liblinear(const LibsvmData& samples, const LiblinearOptions& options,
                             const LiblinearSearch& search, const Execution& execution) {
  options.validate();
  require(options.solver == 0 || options.solver == 2 || options.solver == 11,
          "the solver of a parameter search", "0, 2 or 11", options.solver);
  if (search.first_c) require_positive("C", *search.first_c);
  if (search.highest_epsilon) require_not_negative("epsilon", *search.highest_epsilon);
  return GridSearch(samples, options, search, execution).run();
}

}  // namespace margent
