#include "decompose/sheet.hpp"

namespace margent {
namespace {

/// This many rows of the left factor share each load of the right one.
constexpr std::size_t rows_per_product = 64;

double product_cycles(ConstSlab left, std::size_t columns) {
  return static_cast<double>(left.rows) * static_cast<double>(left.columns * columns) / 8;
}

}  // namespace

Sheet::Sheet(std::size_t rows, std::size_t columns) {
  const std::size_t stride = round_up(std::max<std::size_t>(columns, 1), least_product_columns);
  slab_ = {values_.reserve(rows * stride), rows, columns, stride};
  std::fill_n(slab_.values, rows * stride, 0.0);
}

void copy_slab(ConstSlab from, Slab to) {
  for (std::size_t i = 0; i < from.rows; ++i) std::copy_n(from.row(i), from.columns, to.row(i));
}

Sheet copy_of(ConstSlab from) {
  Sheet copy(from.rows, from.columns);
  copy_slab(from, copy.slab());
  return copy;
}

Sheet transpose_of(ConstSlab from) {
  constexpr std::size_t band = 8;
  Sheet turned(from.columns, from.rows);
  for (std::size_t top = 0; top < from.rows; top += band) {
    const std::size_t end = std::min(from.rows, top + band);
    for (std::size_t j = 0; j < from.columns; ++j) {
      for (std::size_t i = top; i < end; ++i) turned.row(j)[i] = from.row(i)[j];
    }
  }
  return turned;
}

void multiply_rows(ConstSlab left, ConstSlab right, Into into, Slab out, const Ops& ops) {
  // A tile of the right factor fits the first-level cache. Shallower slices leave more room for the
  // left one, but each is another pass over a result that may be wide.
  const std::size_t depth = out.columns <= 128 ? 96 : 192;
  for (std::size_t first = 0; first < left.columns; first += depth) {
    const std::size_t count = std::min(depth, left.columns - first);
    ops.matrix.multiply(plain(left.columns_from(first, count)), right.rows_from(first, count),
                        first > 0 && into == Into::replace ? Into::add : into, out);
  }
}

void multiply_slabs(ConstSlab left, ConstSlab right, Into into, Slab out, Executor& executor) {
  const Ops& ops = ops_for(executor.execution());
  const std::size_t threads = executor.threads_for(product_cycles(left, out.columns));
  executor.for_each(divide_up(left.rows, rows_per_product), threads, [&](std::size_t task) {
    const std::size_t first = task * rows_per_product;
    const std::size_t count = std::min(rows_per_product, left.rows - first);
    multiply_rows(left.rows_from(first, count), right, into, out.rows_from(first, count), ops);
  });
}

Sheet inner_products(ConstSlab left, const Sheet& right, Executor& executor) {
  const Ops& ops = ops_for(executor.execution());
  const Slab tall = right.padded();
  const double cycles = product_cycles(left, tall.columns);
  const std::size_t size = left.columns * tall.columns;
  const Lanes split(left.rows, cycles, 2.0 * static_cast<double>(size));
  std::vector<Sheet> sums(split.lanes);
  executor.for_each(split.lanes, executor.threads_for(cycles), [&](std::size_t lane) {
    sums[lane] = Sheet(left.columns, right.columns());
    split.for_each_block(lane, 32, executor, [&](std::size_t first, std::size_t count) {
      ops.matrix.multiply(turned(left.rows_from(first, count)), tall.rows_from(first, count),
                          Into::add, sums[lane].padded());
    });
  });
  for (std::size_t lane = 1; lane < split.lanes; ++lane) {
    ops.add_scaled(1, sums[lane].row(0), sums[0].row(0), size);
  }
  return std::move(sums[0]);
}

}  // namespace margent
