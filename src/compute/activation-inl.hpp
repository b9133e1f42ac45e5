// The functions that turn a product into a kernel value, on whole vectors.
// Like every -inl.hpp file, ops.cpp includes this one once for each instruction set.
#if defined(MARGENT_ACTIVATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_ACTIVATION_INL
#undef MARGENT_ACTIVATION_INL
#else
#define MARGENT_ACTIVATION_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "compute/ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
constexpr std::size_t lanes = hn::MaxLanes(Tag<T>());

/// Not every target can fuse, so only portable arithmetic gives the same bits on all of them.
enum class Arithmetic { fast, portable };

/// a × b + c.
template <Arithmetic arithmetic, class V>
HWY_INLINE V mul_add(V a, V b, V c) {
  if constexpr (arithmetic == Arithmetic::fast) return hn::MulAdd(a, b, c);
  return hn::Add(hn::Mul(a, b), c);
}

/// Minimax coefficients of 2^f on [-½, ½], highest power first.
template <class T>
constexpr auto exp2_coefficients() {
  if constexpr (std::is_same_v<T, float>) {  // Relative error 9.1e-8.
    return std::array{0.0013264724F, 0.0096715129F, 0.055507338F, 0.24022242F, 0.69314698F, 1.0F};
  } else {  // Relative error 2.2e-16.
    return std::array{7.038228926517144e-09,
                      1.0208326930211547e-07,
                      1.3215653271183715e-06,
                      1.5252659404432694e-05,
                      0.0001540352999497704,
                      0.001333355822584525,
                      0.009618129107982498,
                      0.05550410866448151,
                      0.24022650695909104,
                      0.6931471805599492,
                      1.0};
  }
}

/// 2^t for t up to about 100. The result stays far above the subnormals, which are slow to
/// compute with on many processors.
template <class T, Arithmetic arithmetic>
HWY_INLINE Vec<T> exp2(Vec<T> t) {
  const Tag<T> d;
  const hn::RebindToUnsigned<Tag<T>> bits;
  constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr auto coefficients = exp2_coefficients<T>();

  t = hn::Max(t, hn::Set(d, std::is_same_v<T, float> ? T{-90} : T{-900}));
  // Adding 1.5 × 2^fraction_bits rounds t to a whole number and leaves that in the low bits.
  const auto rounder = hn::Set(d, static_cast<T>(3ULL << (fraction_bits - 1)));
  const auto whole = hn::Add(t, rounder);
  const auto fraction = hn::Sub(t, hn::Sub(whole, rounder));
  const auto horner = [&](std::size_t first, std::size_t stride, Vec<T> x) HWY_ATTR {
    auto sum = hn::Set(d, coefficients[first]);
#pragma GCC unroll 16
    for (std::size_t i = first + stride; i < coefficients.size(); i += stride) {
      sum = mul_add<arithmetic>(sum, x, hn::Set(d, coefficients[i]));
    }
    return sum;
  };
  // Unfused, one chain is too long to keep the processor busy, so even and odd powers go apart.
  static_assert(arithmetic == Arithmetic::fast || coefficients.size() % 2 == 1);
  const auto square = hn::Mul(fraction, fraction);
  const auto power =
      arithmetic == Arithmetic::fast
          ? horner(0, 1, fraction)
          : mul_add<arithmetic>(horner(1, 2, square), fraction, horner(0, 2, square));
  const auto exponent = hn::ShiftLeft<fraction_bits>(hn::BitCast(bits, whole));
  return hn::BitCast(d, hn::Add(hn::BitCast(bits, power), exponent));
}

/// tanh t, with a small absolute error.
template <class T, Arithmetic arithmetic>
HWY_INLINE Vec<T> tanh(Vec<T> t) {
  const Tag<T> d;
  const auto one = hn::Set(d, T{1});
  const auto decay =
      exp2<T, arithmetic>(hn::Mul(hn::Abs(t), hn::Set(d, static_cast<T>(-2.8853900817779268))));
  return hn::CopySign(hn::Div(hn::Sub(one, decay), hn::Add(one, decay)), t);
}

template <class T>
HWY_INLINE Vec<T> power(Vec<T> base, int degree) {
  if (degree == 2) return hn::Mul(base, base);
  if (degree == 3) return hn::Mul(hn::Mul(base, base), base);
  auto result = hn::Set(Tag<T>(), T{1});
  for (; degree > 0; degree /= 2) {
    if (degree % 2 != 0) result = hn::Mul(result, base);
    base = hn::Mul(base, base);
  }
  return result;
}

template <Activation activation, class T, Arithmetic arithmetic = Arithmetic::fast>
HWY_INLINE Vec<T> activate(Vec<T> t, int degree) {
  if constexpr (activation == Activation::exp2) return exp2<T, arithmetic>(t);
  if constexpr (activation == Activation::power) return power<T>(t, degree);
  if constexpr (activation == Activation::tanh) return tanh<T, arithmetic>(t);
  return t;
}

template <class T>
void raise_two(T gain, std::size_t count, T* values) {
  const Tag<T> d;
  for (T* at = values; at < values + count; at += lanes<T>) {
    hn::Store(exp2<T, Arithmetic::fast>(hn::Mul(hn::Set(d, gain), hn::Load(d, at))), d, at);
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
