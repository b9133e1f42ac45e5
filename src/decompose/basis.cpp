#include "decompose/basis.hpp"

namespace margent {

Basis::Basis(std::size_t length, std::uint64_t seed, Executor& executor)
    : executor_(executor),
      ops_(ops_for(executor.execution())),
      random_(seed),
      vectors_(length, 0) {}

void Basis::reserve(std::size_t count) {
  if (count <= vectors_.columns()) return;
  // An odd number of cache lines to a row spreads a column over the cache's sets.
  Sheet larger(length(), (divide_up(count, least_product_columns) | 1U) * least_product_columns);
  copy_slab(from(0), larger.slab());
  vectors_ = std::move(larger);
}

void Basis::replace_from(std::size_t first, ConstSlab vectors) {
  count_ = first;
  reserve(first + vectors.columns);
  count_ += vectors.columns;
  copy_slab(vectors, from(first));
}

Sheet Basis::project_out(std::size_t first, const Sheet& block) const {
  Sheet parts = inner_products(from(first), block, executor_);
  multiply_slabs(from(first), parts.padded(), Into::subtract, block.padded(), executor_);
  return parts;
}

// Gram and Schmidt's method is exact to rounding once a pass leaves most of each vector.
void Basis::orthonormalise(Sheet& block) {
  for (bool settled = false; !settled;) {
    const Sheet parts = project_out(0, block);
    Vector removed(block.columns());
    for (std::size_t i = 0; i < parts.rows(); ++i) {
      for (std::size_t j = 0; j < removed.size(); ++j) {
        removed[j] += parts.row(i)[j] * parts.row(i)[j];
      }
    }
    const Sheet rows = transpose_of(block.slab());
    settled = orthonormalise_rows(rows, removed.data());
    block = transpose_of(rows.slab());
  }
}

/// `removed` has the squared length that each has lost so far. Returns whether all kept enough.
bool Basis::orthonormalise_rows(const Sheet& rows, const double* removed) {
  bool settled = true;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    double* row = rows.row(i);
    double lost = removed[i];
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      const double part = ops_.dot(rows.row(earlier), row, length());
      ops_.add_scaled(-part, rows.row(earlier), row, length());
      lost += part * part;
    }
    double kept = ops_.dot(row, row, length());
    const bool vanished = kept <= 1e-28 * lost + 1e-200;
    settled = settled && !vanished && kept > 0.01 * lost;
    if (vanished) {
      std::generate_n(row, length(), [&] { return random_.share() - 0.5; });
      kept = ops_.dot(row, row, length());
    }
    const double scale = 1 / std::sqrt(kept);
    for (std::size_t j = 0; j < length(); ++j) row[j] *= scale;
  }
  return settled;
}

void Basis::extend(ConstSlab vectors) {
  constexpr std::size_t width = 24;
  reserve(count_ + vectors.columns);
  for (std::size_t first = 0; first < vectors.columns; first += width) {
    Sheet block = copy_of(vectors.columns_from(first, std::min(width, vectors.columns - first)));
    orthonormalise(block);
    replace_from(count_, block.slab());
  }
}

}  // namespace margent
