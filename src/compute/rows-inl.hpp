// Rows, read where they lie, against the weights of a linear model.
#if defined(MARGENT_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_ROWS_INL
#undef MARGENT_ROWS_INL
#else
#define MARGENT_ROWS_INL
#endif

#include "compute/activation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

/// These loops wait for memory, and short rows would leave wider vectors empty.
using RowTag = hn::CappedTag<double, 4>;
using RowVec = hn::Vec<RowTag>;
constexpr std::size_t row_lanes = hn::MaxLanes(RowTag());

/// Calls `finish(i, offset, sums)` with Σ left(i, k) × the vector at right(k) + offset over k, for
/// each i below `height` and each of `vectors` offsets.
template <std::size_t height, std::size_t vectors, class D, class Left, class Right, class Finish>
HWY_INLINE void outer_tile(D d, std::size_t depth, Left left, Right right, Finish finish) {
  constexpr std::size_t step = hn::MaxLanes(D());
  hn::Vec<D> sums[height * vectors];
#pragma GCC unroll 24
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t k = 0; k < depth; ++k) {
    const auto* source = right(k);
#pragma GCC unroll 24
    for (std::size_t i = 0; i < height * vectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(d, left(i / vectors, k)),
                           hn::LoadU(d, source + i % vectors * step), sums[i]);
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < height * vectors; ++i)
    finish(i / vectors, i % vectors * step, sums[i]);
}

/// `outer_tile` over all the outputs, up to three vectors at a time.
template <std::size_t height, class Left, class Right, class Finish>
HWY_INLINE void output_tiles(std::size_t outputs, std::size_t depth, Left left, Right right,
                             Finish finish) {
  for (std::size_t first = 0; first < outputs; first += 3 * row_lanes) {
    const auto from = [&](std::size_t k) HWY_ATTR { return right(k) + first; };
    const auto to = [&](std::size_t i, std::size_t at, RowVec sums)
                        HWY_ATTR { finish(i, first + at, sums); };
    if (outputs - first >= 3 * row_lanes) {
      outer_tile<height, 3>(RowTag(), depth, left, from, to);
    } else if (outputs - first == 2 * row_lanes) {
      outer_tile<height, 2>(RowTag(), depth, left, from, to);
    } else {
      outer_tile<height, 1>(RowTag(), depth, left, from, to);
    }
  }
}

/// Dense rows from `first` on. Past the end, the last one is repeated.
template <std::size_t count>
HWY_INLINE std::array<const double*, count> row_group(const RowList& x, std::size_t first) {
  std::array<const double*, count> rows{};
#pragma GCC unroll 8
  for (std::size_t r = 0; r < count; ++r) rows[r] = x.dense(std::min(first + r, x.rows.size() - 1));
  return rows;
}

/// Single loads beat the gather instruction on most processors.
template <class D>
HWY_INLINE hn::Vec<D> load_scattered(D d, const double* w, const std::int32_t* columns) {
  constexpr std::size_t count = hn::MaxLanes(D());
  if constexpr (count == 1) {
    return hn::Set(d, w[columns[0]]);
  } else {
#if HWY_TARGET != HWY_SCALAR
    if constexpr (count == 2) {
      return hn::InterleaveLower(d, hn::Set(d, w[columns[0]]), hn::Set(d, w[columns[1]]));
    } else {
      const hn::Half<D> half;
      return hn::Combine(d, load_scattered(half, w, columns + count / 2),
                         load_scattered(half, w, columns));
    }
#endif
  }
}

/// The last vector overlaps the one before, so a row's length decides only one branch.
HWY_INLINE double scattered_dot(const double* values, const std::int32_t* columns,
                                std::size_t count, const double* w) {
  const RowTag d;
  if (count < row_lanes) {
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += values[i] * w[columns[i]];
    return sum;
  }
  alignas(32) static constexpr double kept[] = {0, 0, 0, 1, 1, 1, 1};
  const std::size_t last = count - row_lanes;
  const auto tail = hn::Mul(hn::LoadU(d, values + last),
                            hn::LoadU(d, kept + 4 - row_lanes + (count - 1) % row_lanes));
  auto sums = hn::Mul(tail, load_scattered(d, w, columns + last));
  for (std::size_t i = 0; i < last; i += row_lanes) {
    sums = hn::MulAdd(hn::LoadU(d, values + i), load_scattered(d, w, columns + i), sums);
  }
  return hn::GetLane(hn::SumOfLanes(d, sums));
}

inline double sparse_dot(const Row& x, const double* w) {
  return scattered_dot(x.values.data(), x.columns, x.values.size(), w);
}

inline void multiply_sparse(const RowList x, const double* w, double offset,
                            double* HWY_RESTRICT out) {
  for (const Index row : x.rows) {
    const std::int64_t first = x.starts[row];
    *out++ =
        offset + scattered_dot(x.values + first, x.columns + first, x.starts[row + 1] - first, w);
  }
}

inline void multiply_dense(const RowList& x, const double* w, double offset, double* out) {
  const RowTag d;
  const std::size_t whole = x.width - x.width % row_lanes;
  for (std::size_t first = 0; first < x.rows.size(); first += 4) {
    const auto rows = row_group<4>(x, first);
    RowVec sums[4] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (std::size_t j = 0; j < whole; j += row_lanes) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < 4; ++r) {
        sums[r] = hn::MulAdd(hn::LoadU(d, rows[r] + j), hn::LoadU(d, w + j), sums[r]);
      }
    }
    double rest[4] = {offset, offset, offset, offset};
    for (std::size_t j = whole; j < x.width; ++j) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < 4; ++r) rest[r] += rows[r][j] * w[j];
    }
#pragma GCC unroll 4
    for (std::size_t r = 0; r < 4; ++r) {
      out[std::min(first + r, x.rows.size() - 1)] =
          rest[r] + hn::GetLane(hn::SumOfLanes(d, sums[r]));
    }
  }
}

inline void multiply(const RowList& x, const double* weights, const double* offsets,
                     std::size_t outputs, double* out) {
  const RowTag d;
  const std::size_t count = x.rows.size();
  if (outputs == 1)
    return x.starts == nullptr ? multiply_dense(x, weights, offsets[0], out)
                               : multiply_sparse(x, weights, offsets[0], out);
  for (std::size_t i = 0; i < count; i += x.starts == nullptr ? 4 : 1) {
    const auto store = [&](std::size_t r, std::size_t k, RowVec sums) HWY_ATTR {
      hn::StoreU(hn::Add(sums, hn::LoadU(d, offsets + k)), d,
                 out + std::min(i + r, count - 1) * outputs + k);
    };
    if (x.starts == nullptr) {
      const auto rows = row_group<4>(x, i);
      output_tiles<4>(
          outputs, x.width, [&](std::size_t r, std::size_t j) { return rows[r][j]; },
          [&](std::size_t j) { return weights + j * outputs; }, store);
    } else {
      const Row row = x.row(i);
      output_tiles<1>(
          outputs, row.values.size(), [&](std::size_t, std::size_t j) { return row.values[j]; },
          [&](std::size_t j) { return weights + row.columns[j] * outputs; }, store);
    }
  }
}

/// Calls `add(tag, rows, their factors, column)` over groups of rows, for each vector of columns
/// and then for each column that is left.
template <std::size_t group, class Add>
HWY_INLINE void down_columns(const RowList& x, const double* factors, Add add) {
  const std::size_t whole = x.width - x.width % row_lanes;
  for (std::size_t first = 0; first < x.rows.size(); first += group) {
    const auto rows = row_group<group>(x, first);
    std::array<double, group> own{};
#pragma GCC unroll 8
    for (std::size_t r = 0; r < group; ++r)
      own[r] = first + r < x.rows.size() ? factors[first + r] : 0;
    for (std::size_t j = 0; j < whole; j += row_lanes) add(RowTag(), rows, own, j);
    for (std::size_t j = whole; j < x.width; ++j) add(hn::CappedTag<double, 1>(), rows, own, j);
  }
}

inline void accumulate_outputs(const RowList& x, const double* factors, std::size_t outputs,
                               double* sums) {
  const RowTag d;
  for (std::size_t first = 0; x.starts == nullptr && first < x.width; first += 4) {
    const std::size_t last = x.width - 1 - first;
    output_tiles<4>(
        outputs, x.rows.size(),
        [&](std::size_t j, std::size_t i) { return x.dense(i)[first + std::min(j, last)]; },
        [&](std::size_t i) { return factors + i * outputs; },
        [&](std::size_t j, std::size_t k, RowVec more) HWY_ATTR {
          if (j > last) return;
          double* target = sums + (first + j) * outputs + k;
          hn::StoreU(hn::Add(more, hn::LoadU(d, target)), d, target);
        });
  }
  for (std::size_t i = 0; x.starts != nullptr && i < x.rows.size(); ++i) {
    const Row row = x.row(i);
    for (std::size_t k = 0; k < outputs; k += row_lanes) {
      const auto factor = hn::LoadU(d, factors + i * outputs + k);
      for (std::size_t j = 0; j < row.values.size(); ++j) {
        double* target = sums + row.columns[j] * outputs + k;
        hn::StoreU(hn::MulAdd(hn::Set(d, row.values[j]), factor, hn::LoadU(d, target)), d, target);
      }
    }
  }
}

inline void accumulate(const RowList& x, const double* factors, std::size_t outputs,
                       double* HWY_RESTRICT sums) {
  if (outputs > 1) return accumulate_outputs(x, factors, outputs, sums);
  if (x.starts != nullptr) {
    const RowList own = x;
    for (std::size_t i = 0; i < own.rows.size(); ++i) sparse_add(factors[i], own.row(i), sums);
    return;
  }
  down_columns<8>(x, factors,
                  [&](auto d, const auto& rows, const auto& own, std::size_t j) HWY_ATTR {
                    auto sum = hn::Zero(d);
#pragma GCC unroll 8
                    for (std::size_t r = 0; r < 8; ++r)
                      sum = hn::MulAdd(hn::Set(d, own[r]), hn::LoadU(d, rows[r] + j), sum);
                    hn::StoreU(hn::Add(sum, hn::LoadU(d, sums + j)), d, sums + j);
                  });
}

inline void add_moments(const RowList& x, const double* weights, const double* origin,
                        double* HWY_RESTRICT sums, double* HWY_RESTRICT squares) {
  down_columns<4>(
      x, weights, [&](auto d, const auto& rows, const auto& own, std::size_t j) HWY_ATTR {
        auto sum = hn::Zero(d);
        auto square = hn::Zero(d);
#pragma GCC unroll 4
        for (std::size_t r = 0; r < 4; ++r) {
          const auto deviation = hn::Sub(hn::LoadU(d, rows[r] + j), hn::LoadU(d, origin + j));
          const auto weighted = hn::Mul(deviation, hn::Set(d, own[r]));
          sum = hn::Add(sum, weighted);
          square = hn::MulAdd(weighted, deviation, square);
        }
        hn::StoreU(hn::Add(sum, hn::LoadU(d, sums + j)), d, sums + j);
        hn::StoreU(hn::Add(square, hn::LoadU(d, squares + j)), d, squares + j);
      });
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
