#include "tuning/space.hpp"

#include <ranges>

#include "base/median.hpp"
#include "base/random.hpp"
#include "data/spread.hpp"
#include "kernel/source.hpp"
#include "neighbors/distance.hpp"

namespace margent {
namespace {

/// Exponents of 2: the range, where the search starts in it, and the likeliest.
struct Exponents {
  int lowest;
  int highest;
  int first_start;
  int last_start;
  int middle;
};

constexpr Exponents c_exponents{-8, 14, -2, 6, 0};
// Noisy targets make a large C both useless and slow.
constexpr Exponents regression_c_exponents{-8, 10, -2, 4, 0};
constexpr Exponents gamma_exponents{-12, 8, -6, 2, 0};
constexpr Exponents epsilon_exponents{-9, 0, -3, -3, -3};
constexpr Exponents linear_c_exponents{-16, 10, -10, 4, 0};

/// The given values or, without any, powers of two about the nearest one to `unit`.
SearchAxis axis_of(const std::vector<double>& given, const Exponents& exponents, double unit) {
  SearchAxis axis{given, {}, static_cast<int>(given.size() / 2)};
  if (!given.empty()) {
    axis.starts.assign_range(std::views::iota(0, static_cast<int>(given.size())));
    return axis;
  }
  const auto shift = static_cast<int>(std::lround(std::log2(std::isnormal(unit) ? unit : 1)));
  for (int e = exponents.lowest; e <= exponents.highest; ++e) {
    axis.values.push_back(std::ldexp(1.0, shift + e));
  }
  for (int e = exponents.first_start; e <= exponents.last_start; e += 2) {
    axis.starts.push_back(e - exponents.lowest);
  }
  axis.middle = exponents.middle - exponents.lowest;
  return axis;
}

SearchAxis unused_axis() { return {{0}, {0}}; }

double target_spread(const Exam& exam) { return standard_deviation(gather(exam.y(), exam.rows())); }

/// The median squared distance between two different samples, or 0.
double typical_square(const Exam& exam) {
  constexpr std::size_t pairs = 500;
  const MatrixView x = exam.features(0);
  QuickRandom random(exam.options().seed);
  std::array<RowBuffer, 2> buffers;
  const auto draw = [&](RowBuffer& buffer) {
    return x.row(exam.rows()[random.bits() % exam.rows().size()], buffer);
  };
  std::vector<double> squares;
  for (std::size_t i = 0; i < pairs; ++i) {
    const Row first = draw(buffers[0]);
    const double square = total_between(first, draw(buffers[1]), x.columns());
    if (square > 0) squares.push_back(square);
  }
  return squares.empty() ? 0 : upper_median(squares);
}

}  // namespace

std::vector<GridPoint> Space::starts() const {
  std::vector<GridPoint> points;
  for (const int c : axes[0].starts) {
    for (const int epsilon : axes[1].starts) {
      for (const int gamma : axes[2].starts) points.push_back({c, epsilon, gamma});
    }
  }
  return points;
}

std::vector<GridPoint> Space::around(const GridPoint& point, int stride) const {
  const auto [c, epsilon, gamma] = point;
  std::vector<GridPoint> points{{c, epsilon - stride, gamma}, {c, epsilon + stride, gamma}};
  for (const int up : {-stride, 0, stride}) {
    for (const int across : {-stride, 0, stride}) {
      points.push_back({c + up, epsilon, gamma + across});
    }
  }
  std::erase_if(points, [&](const GridPoint& other) {
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      return other[axis] < 0 || other[axis] >= std::ssize(axes[axis].values);
    });
  });
  return points;
}

Space svm_space(const Exam& exam, Executor& executor) {
  const TuningOptions& options = exam.options();
  const KernelType kernel = options.svm.kernel.type;
  const bool regresses = exam.labels().empty();
  const double unit = regresses ? target_spread(exam) : 1;
  Space space{{axis_of(options.cs, regresses ? regression_c_exponents : c_exponents,
                       kernel == KernelType::linear ? unit / typical_square(exam) : unit),
               regresses ? axis_of(options.epsilons, epsilon_exponents, unit) : unused_axis(),
               unused_axis()}};
  if (kernel == KernelType::rbf) {
    space.axes[2] = axis_of(options.gammas, gamma_exponents, 2 / typical_square(exam));
  } else if (uses_gamma(kernel)) {
    // These kernels grow with gamma, as C does, so a large one only makes the fits slow.
    space.axes[2] =
        axis_of(options.gammas, {-8, 2, -4, 0, -2}, usual_gamma(exam.features(0), {}, executor));
  }
  return space;
}

Space linear_space(const Exam& exam) {
  const LinearOptions& linear = *exam.options().linear;
  // The loss of a regression grows with the targets' unit, and an L2 penalty with its square.
  const bool loss_is_square = linear.loss != Loss::epsilon_insensitive;
  const int power = (linear.penalty == Penalty::l2 ? 2 : 1) - (loss_is_square ? 2 : 1);
  const double unit = exam.labels().empty() ? std::pow(target_spread(exam), power) : 1;
  return {{axis_of(exam.options().cs, linear_c_exponents, 16 * unit / typical_square(exam)),
           unused_axis(), unused_axis()}};
}

}  // namespace margent
