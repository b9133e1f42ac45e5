// LIBSVM's model files, and the way between them and margent's models.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/model.hpp"

namespace margent {

/// What the file holds. Classes are in the file's order, and pairs of them in the order (0,1),
/// (0,2), ... (1,2), ..., with a positive value for the first of the pair.
struct LibsvmModel {
  SvmType type = SvmType::c_svc;
  Kernel kernel;
  std::vector<double> labels;  ///< For a classifier. There may be only one.
  std::vector<std::uint32_t> support_per_class;
  std::vector<double> rho;  ///< For each pair, or the one machine: f(x) = Σ coefficient k - rho.

  /// For each pair, P(first) = 1 / (1 + exp(prob_a f + prob_b)). For a regression, `prob_a` is the
  /// scale of its Laplace noise. For one-class, the marks part the decision values into tenths.
  std::vector<double> prob_a;
  std::vector<double> prob_b;
  std::vector<double> density_marks;

  /// For each support vector, its coefficient against each other class.
  std::vector<double> coefficients;
  Matrix vectors;                      ///< With a precomputed kernel, their rows are empty.
  int first_index = 1;                 ///< The index of column 0.
  std::vector<std::uint32_t> serials;  ///< With a precomputed kernel, counted from 1.

  [[nodiscard]] std::size_t coefficients_per_vector() const {
    return is_classifier(type) ? labels.size() - 1 : 1;
  }
  [[nodiscard]] bool has_probabilities() const;
  /// Throws `DataError` if the parts do not fit together.
  void validate() const;
};

/// Whether the text starts as such a file does.
bool is_libsvm_model(std::string_view text);
/// Throws a `DataError` that names the line.
LibsvmModel parse_libsvm_model(std::string_view text);
/// Every number reads back to the same bits.
std::string to_text(const LibsvmModel& model);

/// A model that predicts as LIBSVM would, ties included. The file does not say how many features
/// there were, so the model takes `features` if that is more than its support vectors use.
/// Throws `DataError` if there is only one class.
Model to_model(const LibsvmModel& model, std::size_t features = 0);

/// The SVM, without its steps, its names or any class that had no weight. `label_order` is the
/// file's order; by default it is the one that keeps the model's ties. Throws `OptionError` for
/// another learner, a PCA step or text features, and `DataError` for a label that LIBSVM cannot
/// hold.
LibsvmModel to_libsvm(const Model& model, std::span<const double> label_order = {});

}  // namespace margent
