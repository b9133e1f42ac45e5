// Sequential minimal optimisation on a working set, with the second-order choice of pairs of
// Fan, Chen and Lin (JMLR 6, 2005). A step makes two passes over the set.
#if defined(MARGENT_PAIRS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_PAIRS_INL
#undef MARGENT_PAIRS_INL
#else
#define MARGENT_PAIRS_INL
#endif

#include "compute/activation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

/// Finds where the largest of a run of vectors is. Each value's lowest bits are replaced by its
/// position, so one maximum carries both. Values within a part in a thousand or so tie. The number
/// of bits does not depend on the vector width.
template <class T>
class ArgMax {
 public:
  HWY_INLINE explicit ArgMax(std::size_t count)
      : mask_(std::bit_ceil(std::max<std::size_t>(count, 16)) - 1),
        positions_(hn::Iota(Bits(), 0)),
        best_(hn::Set(Tag<T>(), -unreachable<T>)) {}

  HWY_INLINE void take(Vec<T> values) {
    const auto rounded = hn::AndNot(hn::Set(Bits(), mask_), hn::BitCast(Bits(), values));
    best_ = hn::Max(best_, hn::BitCast(Tag<T>(), hn::Or(rounded, positions_)));
    positions_ = hn::Add(positions_, hn::Set(Bits(), lanes<T>));
  }

  /// Any position below the padded count if no value was above -unreachable.
  [[nodiscard]] HWY_INLINE std::size_t position(std::size_t count) const {
    const std::size_t found =
        hn::GetLane(hn::BitCast(Bits(), hn::MaxOfLanes(Tag<T>(), best_))) & mask_;
    return std::min(found, count - 1);
  }

 private:
  using Bits = hn::RebindToUnsigned<Tag<T>>;
  hn::TFromD<Bits> mask_;
  hn::Vec<Bits> positions_;
  Vec<T> best_;
};

/// Lowers each score by step × (row_i - row_j), and returns the variable of `group` with the
/// highest score among those that can rise.
template <Arithmetic arithmetic, class T>
HWY_INLINE std::size_t update_and_find_riser(const PairProblem<T>& p, int group, T step,
                                             const T* row_i, const T* row_j) {
  const Tag<T> d;
  const std::size_t count = round_up(p.size, lanes<T>);
  T* HWY_RESTRICT scores = p.scores;
  const T* HWY_RESTRICT barrier = p.rise_barrier[group];
  ArgMax<T> highest(count);
  for (std::size_t k = 0; k < count; k += lanes<T>) {
    const auto slope = hn::Sub(hn::Load(d, row_i + k), hn::Load(d, row_j + k));
    const auto score = mul_add<arithmetic>(hn::Set(d, -step), slope, hn::Load(d, scores + k));
    hn::Store(score, d, scores + k);
    highest.take(hn::Add(score, hn::Load(d, barrier + k)));
  }
  return highest.position(p.size);
}

/// The variable whose fall, against the rise of i, lowers the objective most: the one with the
/// largest difference² / curvature. Returns `p.size` if no difference exceeds `tol`.
template <class T>
HWY_INLINE std::size_t find_faller(const PairProblem<T>& p, int group, std::size_t i, T tol) {
  const Tag<T> d;
  const std::size_t count = round_up(p.size, lanes<T>);
  const T* HWY_RESTRICT row = p.gram.row(i);
  const T* HWY_RESTRICT barrier = p.fall_barrier[group];
  const auto score_i = hn::Set(d, p.scores[i] + p.rise_barrier[group][i]);
  const auto diagonal_i = hn::Set(d, p.diagonal[i]);
  const auto least = hn::Set(d, p.least_curvature);
  auto widest = hn::Zero(d);
  ArgMax<T> best(count);
  for (std::size_t k = 0; k < count; k += lanes<T>) {
    const auto score = hn::Add(hn::Load(d, p.scores + k), hn::Load(d, barrier + k));
    const auto difference = hn::Max(hn::Sub(score_i, score), hn::Zero(d));
    // Doubling is exact, so this has the same bits whether or not it is fused.
    const auto curvature = hn::NegMulAdd(hn::Set(d, T{2}), hn::Load(d, row + k),
                                         hn::Add(diagonal_i, hn::Load(d, p.diagonal + k)));
    widest = hn::Max(widest, difference);
    best.take(hn::Div(hn::Mul(difference, difference), hn::Max(curvature, least)));
  }
  return hn::AllFalse(d, hn::Gt(widest, hn::Set(d, tol))) ? p.size : best.position(p.size);
}

/// Raises i and lowers j by the same amount, to the minimum on that line or to a bound.
template <class T>
HWY_INLINE double move_pair(const PairProblem<T>& p, int group, std::size_t i, std::size_t j) {
  const T curvature =
      std::max(p.diagonal[i] + p.diagonal[j] - 2 * p.gram.row(i)[j], p.least_curvature);
  const double room_i = p.upper[i] - p.values[i];
  const double room_j = p.values[j] - p.lower[j];
  const double step =
      std::min(static_cast<double>((p.scores[i] - p.scores[j]) * p.overshoot / curvature),
               std::min(room_i, room_j));
  p.values[i] = step == room_i ? p.upper[i] : p.values[i] + step;
  p.values[j] = step == room_j ? p.lower[j] : p.values[j] - step;
  p.rise_barrier[group][i] = step == room_i ? -unreachable<T> : 0;
  p.fall_barrier[group][i] = 0;
  p.rise_barrier[group][j] = 0;
  p.fall_barrier[group][j] = step == room_j ? unreachable<T> : 0;
  return step;
}

/// With two groups the steps alternate between them.
template <class T, Arithmetic arithmetic>
std::uint64_t optimize_pairs(const PairProblem<T>& problem, T tol, std::uint64_t limit) {
  const PairProblem<T> p = problem;  // A copy that no store can alias.
  std::uint64_t steps = 0;
  int group = 0;
  int groups_settled = 0;
  std::size_t i = update_and_find_riser<arithmetic>(p, group, T{0}, p.diagonal, p.diagonal);
  while (steps < limit && groups_settled < p.groups) {
    std::size_t j = find_faller(p, group, i, tol);
    double step = 0;
    if (j < p.size && p.scores[i] > p.scores[j] + p.fall_barrier[group][j]) {
      step = move_pair(p, group, i, j);
      groups_settled = 0;
      ++steps;
    } else {
      j = i;
      ++groups_settled;
    }
    group = p.groups - 1 - group;
    i = update_and_find_riser<arithmetic>(p, group, static_cast<T>(step), p.gram.row(i),
                                          p.gram.row(j));
  }
  return steps;
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
