// Loops over plain arrays: conversion, transposition, searches and products.
#if defined(MARGENT_ARRAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_ARRAY_INL
#undef MARGENT_ARRAY_INL
#else
#define MARGENT_ARRAY_INL
#endif

#include "compute/product-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

template <class T>
double shift_and_scale(const double* x, const double* origin, double factor, std::size_t count,
                       T* out) {
  const Tag<double> d;
  auto squares = hn::Zero(d);
  std::size_t i = 0;
  for (; i + lanes<double> <= count; i += lanes<double>) {
    const auto value =
        hn::Mul(hn::Sub(hn::LoadU(d, x + i), hn::LoadU(d, origin + i)), hn::Set(d, factor));
    squares = hn::MulAdd(value, value, squares);
    if constexpr (std::is_same_v<T, float>) {
      const hn::Rebind<float, Tag<double>> narrow;
      hn::StoreU(hn::DemoteTo(narrow, value), narrow, out + i);
    } else {
      hn::StoreU(value, d, out + i);
    }
  }
  double sum = 0;
  for (; i < count; ++i) {
    const double value = (x[i] - origin[i]) * factor;
    sum += value * value;
    out[i] = static_cast<T>(value);
  }
  return sum + hn::GetLane(hn::SumOfLanes(d, squares));
}

/// Moves squares of 128-bit vectors, the largest that every target can interleave in one step.
template <class T>
void transpose(const T* rows, std::size_t width, T* panel) {
  constexpr std::size_t columns = panel_columns<T>;
  std::size_t k = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::Full128<T> d;
  const hn::Full128<double> halves;
  constexpr std::size_t side = 16 / sizeof(T);
  for (; k + side <= width; k += side) {
    for (std::size_t c = 0; c < columns; c += side) {
      const auto row = [&](std::size_t r)
                           HWY_ATTR { return hn::LoadU(d, rows + (c + r) * width + k); };
      const auto store_halves = [&](auto a, auto b, std::size_t feature) HWY_ATTR {
        const auto x = hn::BitCast(halves, a);
        const auto y = hn::BitCast(halves, b);
        T* target = panel + feature * columns + c;
        hn::Store(hn::BitCast(d, hn::InterleaveLower(halves, x, y)), d, target);
        hn::Store(hn::BitCast(d, hn::InterleaveUpper(halves, x, y)), d, target + columns);
      };
      if constexpr (side == 2) {
        store_halves(row(0), row(1), k);
      } else {
        store_halves(hn::InterleaveLower(d, row(0), row(1)), hn::InterleaveLower(d, row(2), row(3)),
                     k);
        store_halves(hn::InterleaveUpper(d, row(0), row(1)), hn::InterleaveUpper(d, row(2), row(3)),
                     k + 2);
      }
    }
  }
#endif
  for (; k < width; ++k) {
    for (std::size_t c = 0; c < columns; ++c) panel[k * columns + c] = rows[c * width + k];
  }
}

HWY_INLINE Vec<double> signed_difference(const double* a, const double* b, double sign) {
  const Tag<double> d;
  return hn::Mul(hn::Sub(hn::LoadU(d, a), hn::LoadU(d, b)), hn::Set(d, sign));
}

inline double max_difference(const double* a, const double* b, double sign, std::size_t count) {
  const Tag<double> d;
  auto most = hn::Set(d, -std::numeric_limits<double>::infinity());
  std::size_t i = 0;
  for (; i + lanes<double> <= count; i += lanes<double>) {
    most = hn::Max(most, signed_difference(a + i, b + i, sign));
  }
  double result = hn::GetLane(hn::MaxOfLanes(d, most));
  for (; i < count; ++i) result = std::max(result, sign * (a[i] - b[i]));
  return result;
}

/// Lists the positions below `count`, a multiple of the lanes, that `mask_at` marks. The masks of
/// 64 positions are joined, so that a search with few finds takes few unpredictable branches.
template <class T, class MaskAt>
HWY_INLINE std::size_t find_marked(std::size_t count, Index* found, MaskAt mask_at) {
  std::size_t total = 0;
  for (std::size_t first = 0; first < count; first += 64) {
    std::uint64_t marks = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(64, count - first); i += lanes<T>) {
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(Tag<T>(), mask_at(first + i), bits);
      marks |= std::uint64_t{bits[0]} << i;
      if constexpr (lanes<T> > 8) marks |= std::uint64_t{bits[1]} << (i + 8);
    }
    for (; marks != 0; marks &= marks - 1) {
      found[total++] = static_cast<Index>(first + hwy::Num0BitsBelowLS1Bit_Nonzero64(marks));
    }
  }
  return total;
}

inline std::size_t find_above(const double* a, const double* b, double sign, double threshold,
                              std::size_t count, Index* found) {
  const std::size_t whole = count - count % lanes<double>;
  std::size_t total = find_marked<double>(whole, found, [&](std::size_t i) HWY_ATTR {
    return hn::Gt(signed_difference(a + i, b + i, sign), hn::Set(Tag<double>(), threshold));
  });
  for (std::size_t i = whole; i < count; ++i) {
    if (sign * (a[i] - b[i]) > threshold) found[total++] = static_cast<Index>(i);
  }
  return total;
}

inline std::size_t find_unequal(const double* a, const double* b, std::size_t count, Index* found) {
  return find_marked<double>(count, found, [&](std::size_t i) HWY_ATTR {
    return hn::Ne(hn::LoadU(Tag<double>(), a + i), hn::LoadU(Tag<double>(), b + i));
  });
}

/// Element i goes to partial sum i mod 16, whatever the vector width.
template <Arithmetic arithmetic>
double dot(const double* a, const double* b, std::size_t count) {
  const Tag<double> d;
  constexpr std::size_t stripes = 16;
  constexpr std::size_t vectors = stripes / lanes<double>;
  const std::size_t whole = count - count % stripes;
  double sum = 0;
  for (std::size_t i = whole; i < count; ++i) sum += a[i] * b[i];
  if (whole == 0) return sum;

  Vec<double> partial[vectors];
#pragma GCC unroll 16
  for (auto& vector : partial) vector = hn::Zero(d);
  for (std::size_t i = 0; i < whole; i += stripes) {
#pragma GCC unroll 16
    for (std::size_t v = 0; v < vectors; ++v) {
      const std::size_t at = i + v * lanes<double>;
      partial[v] = mul_add<arithmetic>(hn::LoadU(d, a + at), hn::LoadU(d, b + at), partial[v]);
    }
  }
  HWY_ALIGN double sums[stripes];
#pragma GCC unroll 16
  for (std::size_t v = 0; v < vectors; ++v) hn::Store(partial[v], d, sums + v * lanes<double>);
#pragma GCC unroll 4
  for (std::size_t half = stripes / 2; half > 0; half /= 2) {
    for (std::size_t i = 0; i < half; ++i) sums[i] += sums[i + half];
  }
  return sum + sums[0];
}

template <Arithmetic arithmetic>
void add_scaled(double factor, const double* x, double* y, std::size_t count) {
  const Tag<double> d;
  std::size_t i = 0;
  for (; i + lanes<double> <= count; i += lanes<double>) {
    hn::StoreU(mul_add<arithmetic>(hn::Set(d, factor), hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d,
               y + i);
  }
  for (; i < count; ++i) y[i] += factor * x[i];
}

inline void shrink(double factor, double* x, std::size_t count) {
  const Tag<double> d;
  for (std::size_t i = 0; i < count; i += lanes<double>) {
    const auto value = hn::Mul(hn::LoadU(d, x + i), hn::Set(d, factor));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(hn::Abs(value), hn::Set(d, 1e-200)), value), d, x + i);
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
