// The folds that LIBSVM and LIBLINEAR deal, and the part of the rows that a fit is given.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "base/index.hpp"
#include "margent/libsvm_tools.hpp"

namespace margent {

/// The rows to train on, chosen by weight so that none is copied.
struct Part {
  std::vector<double> weights;  ///< 1 or 0 for each row. Empty means all rows.
  /// For a classifier, its labels in the tools' order: as they first appear, but +1 before -1.
  std::vector<double> labels;
};

/// All rows. Throws `DataError` for a label that is no class, or a class weight with no label.
Part whole_part(std::span<const double> y, bool classifies,
                const std::map<double, double>& class_weights);

class Folds {
 public:
  /// More folds than rows means a fold for each row. Throws `OptionError` for fewer than two.
  Folds(std::span<const double> y, const Part& whole, std::size_t count, bool stratified);

  [[nodiscard]] std::size_t count() const { return folds_.size(); }

  /// Each row's prediction by `predict(fold, the other folds, the fold's rows of x)`. Where the
  /// other folds have only one class, that is the prediction.
  using Predict = std::function<ToolPredictions(std::size_t, const Part&, const MatrixView&)>;
  [[nodiscard]] ToolPredictions predict_held_out(const MatrixView& x, const Predict& predict) const;

 private:
  [[nodiscard]] Part without(std::size_t fold) const;

  std::span<const double> y_;
  bool classifies_;
  std::vector<std::vector<Index>> folds_;
};

}  // namespace margent
