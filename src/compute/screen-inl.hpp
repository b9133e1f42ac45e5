// Products of samples in 16-bit integers, which are exact and twice as fast as floats.
#if defined(MARGENT_SCREEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_SCREEN_INL
#undef MARGENT_SCREEN_INL
#else
#define MARGENT_SCREEN_INL
#endif

#include "compute/array-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

using Whole = Vec<std::int32_t>;

/// Sums of products, where each lane of an operand holds two 16-bit numbers.
struct PairSums {
  Whole low;
  Whole high;  ///< Unused where one instruction adds both products.

  HWY_INLINE void clear() { low = high = hn::Zero(Tag<std::int32_t>()); }

  HWY_INLINE void add(Whole a, Whole b) {
#if HWY_TARGET == HWY_SCALAR
    const auto half = [](Whole x, int shift) { return static_cast<std::int16_t>(x.raw >> shift); };
    low.raw += half(a, 0) * half(b, 0) + half(a, 16) * half(b, 16);
#else
    const Tag<std::int16_t> halves;
    low = hn::ReorderWidenMulAccumulate(Tag<std::int32_t>(), hn::BitCast(halves, a),
                                        hn::BitCast(halves, b), low, high);
#endif
#if HWY_ARCH_X86 && HWY_TARGET < HWY_SSSE3
    // GCC would make all of a tile's products before any sum, and so run out of registers.
    asm volatile("" : "+v"(low.raw));
#endif
  }

  [[nodiscard]] HWY_INLINE Whole total() const { return hn::RearrangeToOddPlusEven(low, high); }
};

inline std::int32_t round_values(const float* x, float gain, std::size_t count, std::int16_t* out) {
  const Tag<float> d;
  const Tag<std::int32_t> whole;
  const hn::Rebind<std::int16_t, Tag<float>> narrow;
  auto squares = hn::Zero(whole);
  for (std::size_t i = 0; i < count; i += lanes<float>) {
    const auto value = hn::NearestInt(hn::Mul(hn::Load(d, x + i), hn::Set(d, gain)));
    squares = hn::Add(squares, hn::Mul(value, value));
    hn::StoreU(hn::DemoteTo(narrow, value), narrow, out + i);
  }
  return hn::GetLane(hn::SumOfLanes(whole, squares));
}

/// The rows against `vectors` vectors of columns from `first` on.
template <std::size_t vectors>
HWY_NOINLINE void bound_columns(const Rounded rows, Indices listed, const Rounded columns,
                                std::size_t first, std::size_t stride, float* HWY_RESTRICT out) {
  const Tag<float> d;
  const Tag<std::int32_t> whole;
  constexpr std::size_t height = 6;
  const std::int16_t* panels[vectors];
#pragma GCC unroll 4
  for (std::size_t v = 0; v < vectors; ++v) {
    const std::size_t column = first + v * lanes<float>;
    const std::size_t within = column % group_columns;
    panels[v] = columns.values + 2 * ((column - within) * columns.pairs + within);
  }
  for (std::size_t top = 0; top < listed.size(); top += height) {
    const std::size_t count = std::min(height, listed.size() - top);
    const std::int16_t* own[height];
    PairSums sums[height * vectors];
#pragma GCC unroll 6
    for (std::size_t i = 0; i < height; ++i) {
      own[i] = rows.values + 2 * rows.pairs * listed[top + std::min(i, count - 1)];
    }
#pragma GCC unroll 24
    for (PairSums& sum : sums) sum.clear();
    for (std::size_t k = 0; k < 2 * rows.pairs; k += 2) {
#pragma GCC unroll 24
      for (std::size_t i = 0; i < height * vectors; ++i) {
        std::int32_t pair = 0;
        std::memcpy(&pair, own[i / vectors] + k, sizeof pair);
        const void* others = panels[i % vectors] + k * group_columns;
        sums[i].add(hn::Set(whole, pair),
                    hn::Load(whole, static_cast<const std::int32_t*>(others)));
      }
    }
#pragma GCC unroll 24
    for (std::size_t i = 0; i < height * vectors; ++i) {
      const std::size_t r = top + std::min(i / vectors, count - 1);
      const std::size_t c = first + i % vectors * lanes<float>;
      const auto product =
          hn::Mul(hn::ConvertTo(d, sums[i].total()), hn::Load(d, columns.scales + c));
      const auto offsets =
          hn::Add(hn::Set(d, rows.offsets[listed[r]]), hn::Load(d, columns.offsets + c));
      hn::Store(hn::MulAdd(hn::Set(d, -2 * rows.scales[listed[r]]), product, offsets), d,
                out + r * stride + c);
    }
  }
}

inline void bound_distances(const Rounded& rows, Indices listed, const Rounded& columns,
                            std::size_t count, float* out) {
  std::size_t first = 0;
  const auto cover = [&](auto vectors) HWY_ATTR {
    for (; first + vectors * lanes<float> <= count; first += vectors * lanes<float>) {
      bound_columns<vectors>(rows, listed, columns, first, count, out);
    }
  };
  constexpr bool widest = lanes<float> == group_columns;
  if constexpr (widest) cover(std::integral_constant<std::size_t, 4>());
  cover(std::integral_constant<std::size_t, 2>());
  if constexpr (widest) cover(std::integral_constant<std::size_t, 1>());
}

inline std::size_t find_within(const float* bounds, std::size_t count, float limit, Index* found) {
  const Tag<float> d;
  const auto highest = hn::Set(d, limit);
  auto least = hn::Load(d, bounds);
  for (std::size_t i = 0; i < count; i += lanes<float>)
    least = hn::Min(least, hn::Load(d, bounds + i));
  if (hn::AllFalse(d, hn::Le(least, highest))) return 0;
  return find_marked<float>(count, found, [&](std::size_t i) HWY_ATTR {
    return hn::Le(hn::Load(d, bounds + i), highest);
  });
}

inline void two_least(const float* bounds, std::size_t rows, std::size_t count, TwoLeast* out) {
  const Tag<float> d;
  const Tag<std::int32_t> whole;
  for (std::size_t r = 0; r < rows; ++r, bounds += count) {
    auto first = hn::Load(d, bounds);
    auto second = hn::Set(d, std::numeric_limits<float>::max());
    auto starts = hn::Zero(whole);
    for (std::size_t i = lanes<float>; i < count; i += lanes<float>) {
      const auto value = hn::Load(d, bounds + i);
      starts = hn::IfThenElse(hn::RebindMask(whole, hn::Lt(value, first)),
                              hn::Set(whole, static_cast<std::int32_t>(i)), starts);
      second = hn::Min(second, hn::Max(first, value));
      first = hn::Min(first, value);
    }
    const auto least = hn::MinOfLanes(d, first);
    const auto lane = static_cast<Index>(hn::FindKnownFirstTrue(d, hn::Eq(first, least)));
    const auto is_lane = hn::Eq(hn::Iota(d, 0), hn::Set(d, static_cast<float>(lane)));
    HWY_ALIGN std::int32_t places[lanes<float>];
    hn::Store(starts, whole, places);
    out[r] = {hn::GetLane(least),
              hn::GetLane(hn::MinOfLanes(d, hn::IfThenElse(is_lane, second, first))),
              static_cast<Index>(places[lane]) + lane};
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
