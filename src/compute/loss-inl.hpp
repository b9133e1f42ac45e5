// The losses of the linear models, with their derivatives, over many rows at once.
#if defined(MARGENT_LOSS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_LOSS_INL
#undef MARGENT_LOSS_INL
#else
#define MARGENT_LOSS_INL
#endif

#include <hwy/contrib/math/math-inl.h>

#include <numbers>

#include "compute/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

struct LossTerms {
  Vec<double> value;
  Vec<double> pull;
  Vec<double> curvature;
};

/// Sums `terms_at(row, z)` over the rows.
template <class TermsAt>
HWY_INLINE Along sum_losses(const RowLosses& losses, const double* z, const double* dz, double t,
                            std::size_t begin, std::size_t end, TermsAt terms_at) {
  const Tag<double> d;
  double* HWY_RESTRICT pulls = losses.pulls;
  double* HWY_RESTRICT curvatures = losses.curvatures;
  auto value = hn::Zero(d);
  auto slope = hn::Zero(d);
  auto curvature = hn::Zero(d);
  for (std::size_t i = begin; i < end; i += lanes<double>) {
    const auto change = hn::LoadU(d, dz + i);
    const LossTerms terms = terms_at(i, hn::MulAdd(hn::Set(d, t), change, hn::LoadU(d, z + i)));
    value = hn::Add(value, terms.value);
    slope = hn::NegMulAdd(terms.pull, change, slope);
    curvature = hn::MulAdd(hn::Mul(terms.curvature, change), change, curvature);
    hn::StoreU(terms.pull, d, pulls + i);
    hn::StoreU(terms.curvature, d, curvatures + i);
  }
  return {hn::GetLane(hn::SumOfLanes(d, value)), hn::GetLane(hn::SumOfLanes(d, slope)),
          hn::GetLane(hn::SumOfLanes(d, curvature))};
}

inline Along ramp_losses(const RowLosses& losses, const double* z, const double* dz, double t,
                         std::size_t begin, std::size_t end) {
  const Tag<double> d;
  const auto tube = hn::Set(d, losses.epsilon);
  return sum_losses(losses, z, dz, t, begin, end, [&](std::size_t i, Vec<double> at) HWY_ATTR {
    const auto gain = hn::LoadU(d, losses.gains + i);
    const auto lowest = hn::LoadU(d, losses.lowest + i);
    const auto highest = hn::LoadU(d, losses.highest + i);
    const auto error = hn::Sub(hn::LoadU(d, losses.targets + i), at);
    const auto excess = hn::Sub(error, hn::Min(hn::Max(error, hn::Neg(tube)), tube));
    const auto held = hn::Min(hn::Max(excess, lowest), highest);
    const auto pull = hn::Mul(gain, held);
    const auto bends = hn::And(hn::Ge(hn::Abs(error), tube),
                               hn::And(hn::Gt(excess, lowest), hn::Lt(excess, highest)));
    return LossTerms{hn::Mul(pull, hn::NegMulAdd(held, hn::Set(d, 0.5), excess)), pull,
                     hn::IfThenElseZero(bends, gain)};
  });
}

inline Along logistic_losses(const RowLosses& losses, const double* z, const double* dz, double t,
                             std::size_t begin, std::size_t end) {
  const Tag<double> d;
  const auto one = hn::Set(d, 1);
  return sum_losses(losses, z, dz, t, begin, end, [&](std::size_t i, Vec<double> at) HWY_ATTR {
    const auto gain = hn::LoadU(d, losses.gains + i);
    const auto sign = hn::LoadU(d, losses.targets + i);
    const auto margin = hn::Mul(sign, at);
    const auto odds =
        exp2<double, Arithmetic::fast>(hn::Mul(hn::Abs(margin), hn::Set(d, -std::numbers::log2e)));
    const auto likelier = hn::Div(one, hn::Add(one, odds));
    const auto rarer = hn::Mul(odds, likelier);
    const auto wrong = hn::IfThenElse(hn::Lt(margin, hn::Zero(d)), likelier, rarer);
    return LossTerms{hn::Mul(gain, hn::Sub(hn::Log1p(d, odds), hn::Min(margin, hn::Zero(d)))),
                     hn::Mul(hn::Mul(gain, sign), wrong), hn::Mul(gain, hn::Mul(likelier, rarer))};
  });
}

inline void exponentiate(double* x, std::size_t count) {
  const Tag<double> d;
  const auto apply = [&](double* at) HWY_ATTR {
    hn::StoreU(
        exp2<double, Arithmetic::fast>(hn::Mul(hn::LoadU(d, at), hn::Set(d, std::numbers::log2e))),
        d, at);
  };
  const std::size_t whole = count - count % lanes<double>;
  for (std::size_t i = 0; i < whole; i += lanes<double>) apply(x + i);
  double rest[lanes<double>] = {};
  std::copy(x + whole, x + count, rest);
  apply(rest);
  std::copy_n(rest, count - whole, x + whole);
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
