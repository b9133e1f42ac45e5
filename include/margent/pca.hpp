// The directions along which samples vary most: PCA and, without centring, the truncated SVD.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/matrix.hpp"
#include "margent/summary.hpp"

namespace margent {

/// More are refused, as are components that hold more than `max_fitted_values`.
inline constexpr std::size_t max_components = 16'000;

/// Each gives the same components, to within `tol`.
enum class PcaSolver {
  automatic,  ///< The quicker of the two for the shape.
  exact,      ///< From the Gram matrix of the shorter side, unless that would not fit.
  randomized  ///< Block Lanczos from a random start, which only multiplies by the data.
};

/// "auto", "exact" or "randomized".
std::string_view name_of(PcaSolver solver);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
PcaSolver pca_solver_named(std::string_view name);

/// At most one of the first three says how many components to keep. With none, all are kept.
struct PcaOptions {
  std::optional<std::size_t> components = {};
  /// The fewest that have more than this share of the variance, between 0 and 1.
  std::optional<double> variance_share = {};
  /// The number that is likeliest by Minka's rule. It needs at least as many rows as features.
  bool likeliest = false;

  /// Without it, this is the truncated SVD.
  bool centre = true;
  /// Give each output variance 1. One that has no variance is left as it is.
  bool whiten = false;

  PcaSolver solver = PcaSolver::automatic;
  /// Lanczos stops when each |AᵀAv - σ²v| is below this times σ².
  double tol = 1e-10;
  /// For its start. That changes the result only within `tol`, or among equal singular values.
  std::uint64_t seed = 0;

  /// Throws `OptionError`.
  void validate() const;
};

/// Everything that a fitted PCA consists of.
struct PcaParts {
  PcaOptions options;
  std::size_t features = 0;
  std::size_t training_rows = 0;
  /// Empty, unless very wide data left most features unused. Then it has, rising, the features that
  /// `mean` and `axes` cover. Both are zero in the others.
  std::vector<std::uint32_t> used;
  /// It is taken off the input only with `options.centre`.
  std::vector<double> mean;
  /// Dense, with a row for each feature and a column for each component. The columns are
  /// orthonormal, and the entry of largest size in each is positive.
  Matrix axes;

  std::vector<double> singular_values;  ///< Falling.
  /// Along each component, and summed over all features. As in scikit-learn, these divide by
  /// rows - 1 with `options.centre`, and otherwise by rows.
  std::vector<double> variances;
  double total_variance = 0;

  /// Its iterations are Lanczos steps, and its gap the largest residual as `tol` measures it.
  FitSummary summary;
};

/// A fitted PCA. It is immutable, cheap to copy and safe to share between threads. A row's result
/// does not depend on the rows that come with it.
class Pca {
 public:
  /// Throws `DataError` if the parts do not fit together or hold a value that is not finite.
  explicit Pca(PcaParts parts);

  [[nodiscard]] const PcaParts& parts() const;
  [[nodiscard]] std::size_t components() const;

  /// Dense rows × components. Dense input must have `parts().features` columns. Sparse input may
  /// have any number, and is not made dense. Throws `DataError` for a value that is not finite.
  [[nodiscard]] Matrix apply(const MatrixView& x, const Execution& = {}) const;

  /// One dense row, with no allocation and no check, and the same bits on every processor.
  void project(std::span<const double> x, std::span<double> out) const;

  /// The way back: dense rows × features, the points of the components' span that give `z`.
  [[nodiscard]] Matrix restore(const MatrixView& z, const Execution& = {}) const;

  /// What each output is multiplied by: 1, unless it is whitened.
  [[nodiscard]] std::span<const double> gains() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// `weights` is empty, or has one for each row; weight 5 acts as five copies. Throws `DataError`
/// for an unusable value, or for more components than the smaller of the rows and the features.
Pca fit_pca(const MatrixView& x, const PcaOptions& options = {}, const Execution& = {},
            std::span<const double> weights = {});

}  // namespace margent
