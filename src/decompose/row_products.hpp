// Multiplies a caller's rows, less an origin, by a fitted matrix.
#pragma once

#include <functional>

#include "decompose/sheet.hpp"

namespace margent {

struct BlockProducts {
  std::size_t first;      ///< The number of the block's first row.
  RowList rows;           ///< As the caller gave them.
  ConstSlab products;     ///< For dense rows, (x - origin) × right. For sparse ones, x × right.
  const double* squares;  ///< For dense rows, |x - origin|².
};

/// Calls `use` for each block of rows, from several threads. `right` has a row for each feature,
/// and at least `least_product_columns`. Throws `DataError` for an unusable value.
void for_each_product(const RowTable& x, const double* origin, ConstSlab right, Executor& executor,
                      const std::function<void(const BlockProducts&)>& use);

}  // namespace margent
