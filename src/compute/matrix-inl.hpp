// Products of matrices in register tiles, and the reflections and rotations of an eigensolver.
#if defined(MARGENT_MATRIX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_MATRIX_INL
#undef MARGENT_MATRIX_INL
#else
#define MARGENT_MATRIX_INL
#endif

#include "compute/product-inl.hpp"
#include "compute/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

/// Covers the columns with tiles of up to three vectors, by calling `tile(vectors, first, seen)`.
/// The last is moved left to fit, so that an earlier tile has had its first `seen` columns.
template <class Tile>
HWY_INLINE void across_columns(std::size_t columns, Tile tile) {
  constexpr std::size_t step = lanes<double>;
  for (std::size_t done = 0; done < columns;) {
    const std::size_t wanted = std::min(divide_up(columns - done, step), columns / step);
    const std::size_t vectors = wanted == 4 ? 2 : std::min<std::size_t>(wanted, 3);
    const std::size_t first = std::min(done, columns - vectors * step);
    if (vectors == 3) {
      tile(std::integral_constant<std::size_t, 3>(), first, done - first);
    } else if (vectors == 2) {
      tile(std::integral_constant<std::size_t, 2>(), first, done - first);
    } else {
      tile(std::integral_constant<std::size_t, 1>(), first, done - first);
    }
    done = first + vectors * step;
  }
}

template <std::size_t vectors>
HWY_NOINLINE void multiply_columns(LeftFactor left, ConstSlab right, Into into, std::size_t seen,
                                   Slab out) {
  const Tag<double> d;
  constexpr std::size_t height = std::min<std::size_t>(8, tile_rows * panel_vectors / vectors);
  const auto sign = hn::Set(d, into == Into::subtract ? -1 : 1);
  for (std::size_t top = 0; top < out.rows; top += height) {
    const std::size_t count = std::min(height, out.rows - top);
    const double* rows[height];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < height; ++i) {
      rows[i] = left.values + (top + std::min(i, count - 1)) * left.down;
    }
    outer_tile<height, vectors>(
        d, right.rows, [&](std::size_t i, std::size_t k) { return rows[i][k * left.across]; },
        [&](std::size_t k) { return right.row(k); },
        [&](std::size_t i, std::size_t at, Vec<double> sums) HWY_ATTR {
          if (i >= count) return;
          double* target = out.row(top + i) + at;
          if (into != Into::replace) {
            if (at == 0) sums = hn::IfThenZeroElse(hn::FirstN(d, seen), sums);
            sums = hn::MulAdd(sums, sign, hn::LoadU(d, target));
          }
          hn::StoreU(sums, d, target);
        });
  }
}

inline void multiply_matrices(LeftFactor left, ConstSlab right, Into into, Slab out) {
  across_columns(out.columns, [&](auto vectors, std::size_t first, std::size_t seen) HWY_ATTR {
    multiply_columns<vectors>(left, right.columns_from(first, 0), into, seen,
                              out.columns_from(first, 0));
  });
}

inline void multiply_sparse_rows(const RowList& x, ConstSlab right, Slab out) {
  const Tag<double> d;
  across_columns(out.columns, [&](auto vectors, std::size_t first, std::size_t /*seen*/) HWY_ATTR {
    const RowList own = x;
    const ConstSlab from = right.columns_from(first, 0);
    double* target = out.values + first;
    for (const Index row : own.rows) {
      const double* values = own.values + own.starts[row];
      const std::int32_t* columns = own.columns + own.starts[row];
      outer_tile<1, vectors>(
          d, own.starts[row + 1] - own.starts[row],
          [&](std::size_t, std::size_t k) { return values[k]; },
          [&](std::size_t k) { return from.row(columns[k]); },
          [&](std::size_t, std::size_t at, Vec<double> sums)
              HWY_ATTR { hn::StoreU(sums, d, target + at); });
      target += out.stride;
    }
  });
}

inline void reflect_symmetric(Gram<double> matrix, std::size_t first, std::size_t end,
                              const ReflectionStep& step) {
  const Tag<double> d;
  constexpr std::size_t height = tile_rows == 6 ? 4 : 2;
  const auto [v, w, next, product] = step;
  for (std::size_t top = first; top < end; top += height) {
    const std::size_t block = top - top % symmetric_block;
    Vec<double> own_v[height];
    Vec<double> own_w[height];
    Vec<double> own_next[height];
    Vec<double> sums[height];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < height; ++i) {
      own_v[i] = hn::Set(d, v[top + i]);
      own_w[i] = hn::Set(d, w[top + i]);
      own_next[i] = hn::Set(d, next[top + i]);
      sums[i] = hn::Zero(d);
    }
    for (std::size_t j = block; j < end; j += lanes<double>) {
      const auto v_j = hn::LoadU(d, v + j);
      const auto w_j = hn::LoadU(d, w + j);
      const auto next_j = hn::LoadU(d, next + j);
      auto mirrored = hn::LoadU(d, product + j);
#pragma GCC unroll 4
      for (std::size_t i = 0; i < height; ++i) {
        double* entry = matrix.row(top + i) + j;
        const auto value =
            hn::NegMulAdd(own_v[i], w_j, hn::NegMulAdd(own_w[i], v_j, hn::LoadU(d, entry)));
        hn::StoreU(value, d, entry);
        sums[i] = hn::MulAdd(value, next_j, sums[i]);
        mirrored = hn::MulAdd(value, own_next[i], mirrored);
      }
      if (j >= block + symmetric_block) hn::StoreU(mirrored, d, product + j);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < height; ++i) {
      product[top + i] += hn::GetLane(hn::SumOfLanes(d, sums[i]));
    }
  }
}

inline void rotate_strip(std::span<const Givens> rotations, double* strip) {
  const Tag<double> d;
  double* row = strip + rotations.size() * panel_columns<double>;
  Vec<double> carried[panel_vectors];
#pragma GCC unroll 4
  for (std::size_t v = 0; v < panel_vectors; ++v) carried[v] = hn::Load(d, row + v * lanes<double>);
  for (auto turn = rotations.rbegin(); turn != rotations.rend(); ++turn) {
    const auto cosine = hn::Set(d, turn->cosine);
    const auto sine = hn::Set(d, turn->sine);
    double* below = row;
    row -= panel_columns<double>;
#pragma GCC unroll 4
    for (std::size_t v = 0; v < panel_vectors; ++v) {
      const auto above = hn::Load(d, row + v * lanes<double>);
      hn::Store(hn::MulAdd(cosine, carried[v], hn::Mul(sine, above)), d, below + v * lanes<double>);
      carried[v] = hn::NegMulAdd(sine, carried[v], hn::Mul(cosine, above));
    }
  }
#pragma GCC unroll 4
  for (std::size_t v = 0; v < panel_vectors; ++v) hn::Store(carried[v], d, row + v * lanes<double>);
}

/// Each pass applies one reflector, and multiplies the result by the next.
inline void reflect_strip(ConstSlab reflectors, double* strip) {
  const Tag<double> d;
  Vec<double> along[panel_vectors];
  Vec<double> sums[panel_vectors];
#pragma GCC unroll 4
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t j = reflectors.rows + 1; j-- > 0;) {
    const double* applied = reflectors.row(std::min(j, reflectors.rows - 1));
    const double* next = reflectors.row(std::max<std::size_t>(j, 1) - 1);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < panel_vectors; ++v) along[v] = std::exchange(sums[v], hn::Zero(d));
    for (std::size_t i = j; i < reflectors.columns; ++i) {
      const auto own = hn::Set(d, applied[i]);
      const auto own_next = hn::Set(d, next[i]);
#pragma GCC unroll 4
      for (std::size_t v = 0; v < panel_vectors; ++v) {
        double* entry = strip + i * panel_columns<double> + v * lanes<double>;
        const auto value = hn::NegMulAdd(own, along[v], hn::Load(d, entry));
        hn::Store(value, d, entry);
        sums[v] = hn::MulAdd(own_next, value, sums[v]);
      }
    }
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
