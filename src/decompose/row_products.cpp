#include "decompose/row_products.hpp"

#include "data/validation.hpp"

namespace margent {

void for_each_product(const RowTable& x, const double* origin, ConstSlab right, Executor& executor,
                      const std::function<void(const BlockProducts&)>& use) {
  struct Memory {
    RowTable::Scratch rows;
    Buffer<double> shifted;
    Buffer<double> products;
  };
  constexpr std::size_t most_rows = 192;
  const Ops& ops = ops_for(executor.execution());
  const std::size_t width = x.width();
  const std::size_t height = width + right.columns <= 64 ? most_rows : 48;
  const std::size_t threads = executor.threads_for(
      static_cast<double>(x.rows()) *
      (x.row_cycles(right.columns) + 2.0 * static_cast<double>(right.columns)));
  executor.for_each_with<Memory>(
      divide_up(x.rows(), height), threads, [&](Memory& memory, std::size_t task) {
        const std::size_t first = task * height;
        const std::size_t count = std::min(height, x.rows() - first);
        std::array<Index, most_rows> numbers;
        std::iota(numbers.begin(), numbers.end(), static_cast<Index>(first));
        const RowList rows = x.read(Indices(numbers).first(count), memory.rows);
        const Slab products{memory.products.reserve(count * right.columns), count, right.columns,
                            right.columns};
        const Slab shifted{memory.shifted.reserve(x.is_sparse() ? 0 : count * width), count, width,
                           width};
        std::array<double, most_rows> squares;
        for (std::size_t i = 0; i < count; ++i) {
          const Row row = rows.row(i);
          squares[i] = row.dense ? ops.doubles.shift_and_scale(row.values.data(), origin, 1, width,
                                                               shifted.row(i))
                                 : ops.dot(row.values.data(), row.values.data(), row.values.size());
          if (!(squares[i] < 0.1 * max_magnitude * max_magnitude)) check_row(row, first + i);
        }
        if (x.is_sparse()) {
          ops.matrix.multiply_sparse(rows, right, products);
        } else {
          multiply_rows(shifted, right, Into::replace, products, ops);
        }
        use({first, rows, products, squares.data()});
      });
}

}  // namespace margent
