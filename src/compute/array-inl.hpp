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

inline std::size_t find_above(const double* a, const double* b, double sign, double threshold,
                              std::size_t count, Index* found) {
  const Tag<double> d;
  std::size_t total = 0;
  std::size_t i = 0;
  for (; i + lanes<double> <= count; i += lanes<double>) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(d, hn::Gt(signed_difference(a + i, b + i, sign), hn::Set(d, threshold)),
                      bits);
    for (unsigned left = bits[0]; left != 0; left &= left - 1) {
      found[total++] = static_cast<Index>(i + hwy::Num0BitsBelowLS1Bit_Nonzero32(left));
    }
  }
  for (; i < count; ++i) {
    if (sign * (a[i] - b[i]) > threshold) found[total++] = static_cast<Index>(i);
  }
  return total;
}

inline double dot(const double* a, const double* b, std::size_t count) {
  const Tag<double> d;
  constexpr std::size_t step = lanes<double>;
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * step <= count; i += 2 * step) {
    even = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), even);
    odd = hn::MulAdd(hn::LoadU(d, a + i + step), hn::LoadU(d, b + i + step), odd);
  }
  double sum = 0;
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum + hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
}

inline void add_scaled(double factor, const double* x, double* y, std::size_t count) {
  const Tag<double> d;
  std::size_t i = 0;
  for (; i + lanes<double> <= count; i += lanes<double>) {
    hn::StoreU(hn::MulAdd(hn::Set(d, factor), hn::LoadU(d, x + i), hn::LoadU(d, y + i)), d, y + i);
  }
  for (; i < count; ++i) y[i] += factor * x[i];
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
