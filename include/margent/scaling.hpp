// Brings features to a like scale, so that none drowns the others in a distance.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "margent/matrix.hpp"

namespace margent {

enum class ScalingType {
  standard,  ///< Mean 0 and standard deviation 1.
  minmax     ///< From 0 to 1.
};

/// "standard" or "minmax".
std::string_view name_of(ScalingType type);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
ScalingType scaling_type_named(std::string_view name);

/// Feature `features[i]` becomes (x - shifts[i]) / divisors[i]. Other features stay as they are.
struct Scaling {
  ScalingType type = ScalingType::standard;
  std::size_t columns = 0;              ///< Of the data that it was fitted to.
  std::vector<std::uint32_t> features;  ///< Rising.
  std::vector<double> shifts;
  std::vector<double> divisors;
  /// Sparse input loses the features past `columns`, as with svm-scale's saved ranges.
  bool drops_extra = false;

  /// Throws `DataError` unless the lists match, and the divisors are positive.
  void validate() const;

  /// Sparse input stays sparse, unless the shifts leave few zeros, and is widened to `columns`.
  [[nodiscard]] Matrix apply(const MatrixView& x) const;
};

/// If under a tenth of the values are non-zero, features that are mostly zero are divided but not
/// shifted, which keeps the data sparse.
Scaling fit_scaling(const MatrixView& x, ScalingType type, std::span<const double> weights = {});

/// Standard scaling if one feature's range is over 10 times another's, or the largest value is
/// above 10 or below 0.1 in size. Wide sparse data, such as word counts, has it only for features
/// that outweigh all the smaller ones together. Otherwise nothing.
std::optional<Scaling> choose_scaling(const MatrixView& x, std::span<const double> weights = {});

/// The standard deviation of regression targets if that is above 10 or below 0.1, and otherwise 1.
/// Multiplying C, epsilon and tol by it has the effect of scaling the targets.
double target_unit(std::span<const double> y, std::span<const double> weights = {});

}  // namespace margent
