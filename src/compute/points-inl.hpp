// The distances or kernel values of one sample against stored points, in portable arithmetic.
#if defined(MARGENT_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_POINTS_INL
#undef MARGENT_POINTS_INL
#else
#define MARGENT_POINTS_INL
#endif

#include "compute/activation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

template <Comparison comparison>
HWY_INLINE Vec<double> compare_feature(const PointFormula& formula, std::size_t feature,
                                       Vec<double> y) {
  const Tag<double> d;
  const double x = formula.x[feature];
  const double factor = formula.factors[feature];
  const double origin = comparison == Comparison::products ? formula.shifts[feature] : x;
  const auto scaled = hn::Mul(hn::Sub(y, hn::Set(d, origin)), hn::Set(d, factor));
  if constexpr (comparison == Comparison::squares) return hn::Mul(scaled, scaled);
  if constexpr (comparison == Comparison::absolutes)
    return hn::Min(hn::Abs(scaled), hn::Set(d, PointFormula::largest_absolute));
  return hn::Mul(scaled, hn::Set(d, (x - origin) * factor));
}

/// out = gain × (Σ comparisons + extra) + offset. Four vectors at a time hide the latency.
template <Comparison comparison>
void sum_comparisons(const PointFormula formula, const double* panels, std::size_t count,
                     double* out) {
  const Tag<double> d;
  constexpr std::size_t vectors = 4;
  for (std::size_t first = 0; first < count; first += vectors * lanes<double>) {
    const double* columns[vectors];
    Vec<double> sums[vectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      const std::size_t point = first + v * lanes<double>;
      columns[v] = panels + (point - point % point_panel) * formula.width + point % point_panel;
      sums[v] = hn::Zero(d);
    }
    for (std::size_t feature = 0; feature < formula.width; ++feature) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < vectors; ++v) {
        const auto y = hn::Load(d, columns[v] + feature * point_panel);
        sums[v] = hn::Add(sums[v], compare_feature<comparison>(formula, feature, y));
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      const std::size_t point = first + v * lanes<double>;
      if (formula.extra != nullptr) sums[v] = hn::Add(sums[v], hn::LoadU(d, formula.extra + point));
      hn::StoreU(hn::Add(hn::Mul(sums[v], hn::Set(d, formula.gain)), hn::Set(d, formula.offset)), d,
                 out + point);
    }
  }
}

template <Activation activation>
void activate_all(int degree, std::size_t count, double* values) {
  const Tag<double> d;
  const auto largest = hn::Set(d, PointFormula::largest_value);
  for (std::size_t i = 0; i < count; i += lanes<double>) {
    auto value =
        activate<activation, double, Arithmetic::portable>(hn::LoadU(d, values + i), degree);
    if constexpr (activation != Activation::exp2) {
      value = hn::Min(hn::Max(value, hn::Neg(largest)), largest);
    }
    hn::StoreU(value, d, values + i);
  }
}

inline void compare_points(const PointFormula& formula, const double* panels, std::size_t count,
                           double* out) {
  constexpr std::array comparisons{sum_comparisons<Comparison::squares>,
                                   sum_comparisons<Comparison::absolutes>,
                                   sum_comparisons<Comparison::products>};
  constexpr std::array activations{activate_all<Activation::identity>,
                                   activate_all<Activation::power>, activate_all<Activation::exp2>,
                                   activate_all<Activation::tanh>};
  comparisons[static_cast<int>(formula.comparison)](formula, panels, count, out);
  activations[static_cast<int>(formula.activation)](formula.degree, count, out);
}

inline double portable_exp2(double t) {
  return hn::GetLane(exp2<double, Arithmetic::portable>(hn::Set(Tag<double>(), t)));
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
