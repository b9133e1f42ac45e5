// Dense working matrices, and their products on several threads.
#pragma once

#include "linear/design.hpp"

namespace margent {

/// A matrix that starts as zeros. Its rows are padded, so that it can take part in any product.
class Sheet {
 public:
  Sheet() = default;
  Sheet(std::size_t rows, std::size_t columns);

  [[nodiscard]] std::size_t rows() const { return slab_.rows; }
  [[nodiscard]] std::size_t columns() const { return slab_.columns; }
  [[nodiscard]] double* row(std::size_t i) const { return slab_.row(i); }
  [[nodiscard]] Slab slab() const { return slab_; }
  /// With the padding.
  [[nodiscard]] Slab padded() const { return slab_.columns_from(0, slab_.stride); }

 private:
  Buffer<double> values_;
  Slab slab_;
};

/// `to` has at least the rows and columns of `from`.
void copy_slab(ConstSlab from, Slab to);
Sheet copy_of(ConstSlab from);
Sheet transpose_of(ConstSlab from);

/// left × right on the calling thread. `out` has at least `least_product_columns`.
void multiply_rows(ConstSlab left, ConstSlab right, Into into, Slab out, const Ops& ops);
/// The same on several threads, with the same bits.
void multiply_slabs(ConstSlab left, ConstSlab right, Into into, Slab out, Executor& executor);

/// leftᵀ × right, where both are tall.
Sheet inner_products(ConstSlab left, const Sheet& right, Executor& executor);

}  // namespace margent
