// Predicts as svm-predict and LIBLINEAR's predict do.
#include "data/ties.hpp"
#include "margent/libsvm_tools.hpp"
#include "tools/conversion.hpp"

namespace margent {
namespace {

ToolPredictions constant_predictions(double label, std::size_t rows, bool probability) {
  return {std::vector(rows, label), std::vector(probability ? rows : 0, 1.0)};
}

/// With a column for each class in the file's order.
std::vector<double> probabilities_by_rank(const Model& model, const MatrixView& x,
                                          const Execution& execution) {
  const std::vector<Index>& ranks =
      model.svm ? model.svm.parts().class_ranks : model.linear.parts().class_ranks;
  const std::vector<double> by_class = model.probabilities(x, execution);
  std::vector<double> table(by_class.size());
  for (std::size_t first = 0; first < table.size(); first += ranks.size()) {
    for (std::size_t c = 0; c < ranks.size(); ++c) table[first + ranks[c]] = by_class[first + c];
  }
  return table;
}

/// The chance of being an inlier is a tenth for each mark passed, and never quite 0 or 1.
std::vector<double> inlier_probabilities(std::span<const double> marks,
                                         std::span<const double> values) {
  std::vector<double> table;
  for (const double value : values) {
    const auto passed = std::ranges::count_if(marks, [&](double mark) { return mark <= value; });
    const double inlier =
        std::clamp(static_cast<double>(passed) / density_mark_count, 0.001, 0.999);
    table.insert(table.end(), {inlier, 1 - inlier});
  }
  return table;
}

}  // namespace

LibsvmOptions reading_options(const LibsvmModel& model) {
  return {model.first_index, model.vectors.columns(), true,
          model.kernel.type == KernelType::precomputed};
}

LibsvmOptions reading_options(const LiblinearModel& model) {
  return {model.first_index(), model.features + 1 - model.first_index(), true};
}

ToolPredictions predict_with(const LibsvmModel& model, const MatrixView& x, bool probability,
                             const Execution& execution) {
  if (probability && !model.has_probabilities()) {
    throw OptionError("the model has no probabilities; train it with -b 1");
  }
  if (model.labels.size() == 1) return constant_predictions(model.labels[0], x.rows(), probability);
  for (const Index serial : model.serials) {
    if (serial > x.columns()) {
      throw DataError(message("the model needs the kernel value with training sample ", serial,
                              ", and the lines end at ", x.columns()));
    }
  }
  const Model ours = to_model(model, x.columns());
  if (!probability || is_regressor(model.type)) return {ours.predict(x, execution)};
  if (model.type == SvmType::one_class) {
    return {ours.predict(x, execution),
            inlier_probabilities(model.density_marks, ours.decision_values(x, execution))};
  }
  ToolPredictions result{std::vector<double>(x.rows()), probabilities_by_rank(ours, x, execution)};
  const std::size_t classes = model.labels.size();
  for (std::size_t row = 0; row < x.rows(); ++row) {
    result.values[row] = model.labels[Ties().best(&result.probabilities[row * classes], classes)];
  }
  return result;
}

ToolPredictions predict_with(const LiblinearModel& model, const MatrixView& x, bool probability,
                             const Execution& execution) {
  if (probability && !model.has_probabilities()) {
    throw OptionError("only logistic regression has probabilities: solvers 0, 6 and 7");
  }
  if (model.labels.size() == 1) return constant_predictions(model.labels[0], x.rows(), probability);
  const Model ours = to_model(model);
  return {ours.predict(x, execution),
          probability ? probabilities_by_rank(ours, x, execution) : std::vector<double>()};
}

}  // namespace margent
