// Products of the features, on which a linear model is a polynomial.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "margent/execution.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// More products than this are refused.
inline constexpr std::size_t max_polynomial_terms = 10'000'000;

/// Every product of up to `degree` features, by rising degree: a, b, a², ab, b², ...
struct Polynomial {
  std::size_t columns = 0;  ///< Of the input.
  std::size_t degree = 2;
  bool interactions_only = false;  ///< Use no feature twice in a product.
  bool constant = false;           ///< Begin with a column of ones.

  /// The number of products. Throws `OptionError` if the degree is 0 or over 100, or they are too
  /// many.
  [[nodiscard]] std::size_t terms() const;

  /// terms × degree: the features in each product, rising, and then -1.
  [[nodiscard]] std::vector<std::int32_t> factors() const;

  /// Sparse input stays sparse, and its columns past `columns` are left out.
  /// Throws `DataError` if a product is too large.
  [[nodiscard]] Matrix apply(const MatrixView& x, const Execution& = {}) const;

  /// One dense row, with no allocation and no check.
  void expand(std::span<const double> x, std::span<double> out) const;
};

}  // namespace margent
