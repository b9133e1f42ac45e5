// LIBLINEAR's model files, and the way between them and margent's models.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/model.hpp"

namespace margent {

/// One of LIBLINEAR's solvers. Several solve the same problem.
struct LiblinearSolver {
  int number;
  std::string_view name;
  Loss loss;
  Penalty penalty;
  double tolerance;  ///< The default of -e.
  bool dual;

  [[nodiscard]] bool is_one_class() const { return number == 21; }
  [[nodiscard]] bool classifies() const { return number < 10; }
  [[nodiscard]] bool regresses() const { return !classifies() && !is_one_class(); }
};

/// Throws `OptionError` if there is none of that number.
const LiblinearSolver& liblinear_solver(int number);

/// What the file holds.
struct LiblinearModel {
  int solver = 1;
  std::vector<double> labels;  ///< For a classifier, in the file's order. There may be only one.
  std::size_t features = 0;    ///< The highest index.
  double bias = -1;            ///< The value of one more feature, unless it is negative.
  double rho = 0;              ///< For one-class: f(x) = w·x - rho.

  /// Rising. Any other feature has the weight 0. LIBLINEAR has no index 0, so its weights go on a
  /// last line, which LIBLINEAR does not read.
  std::vector<std::uint32_t> indices;
  /// `columns()` for each of those, and then for the bias feature if there is one.
  std::vector<double> weights;

  /// One for each class, but two classes mostly share one that is positive for the first.
  [[nodiscard]] std::size_t columns() const;
  [[nodiscard]] int first_index() const { return !indices.empty() && indices[0] == 0 ? 0 : 1; }
  [[nodiscard]] bool has_probabilities() const;
  /// Throws `DataError` if the parts do not fit together.
  void validate() const;
};

/// Whether the text starts as such a file does.
bool is_liblinear_model(std::string_view text);
/// Throws a `DataError` that names the line.
LiblinearModel parse_liblinear_model(std::string_view text);
/// Every number reads back to the same bits.
std::string to_text(const LiblinearModel& model);

/// A model that predicts as LIBLINEAR would, ties included, and takes at least `features`.
/// One-class becomes an SVM with w as its support vector. Throws `DataError` if there is only one
/// class.
Model to_model(const LiblinearModel& model, std::size_t features = 0);

/// A linear model, or an SVM with one linear machine, with its scaling and PCA folded into the
/// weights. Softmax probabilities have no counterpart, and are lost. The rest is as for
/// `to_libsvm`.
LiblinearModel to_liblinear(const Model& model, std::span<const double> label_order = {});

}  // namespace margent
