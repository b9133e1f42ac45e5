#include "linear/corner_step.hpp"

namespace margent {

CornerStep::CornerStep(const Design& design, const Losses& losses)
    : design_(design), losses_(losses), live_(live_coordinates(design, losses.task().classes)) {}

// The set may grow by half each time, so few rounds find it and few are wasted on a large one.
std::vector<Index> CornerStep::choose(const Vector& weights, const Vector& gradient,
                                      const Regulariser& regulariser) const {
  constexpr std::size_t least_newcomers = 100;
  const std::size_t outputs = losses_.outputs();
  std::vector<Index> chosen;
  std::vector<std::pair<double, Index>> candidates;
  for (const Index c : live_) {
    if (weights[c] != 0 || c >= design_.penalised() * outputs) {
      chosen.push_back(c);
    } else if (const double excess = regulariser.beyond_corner(-gradient[c]); excess != 0) {
      candidates.emplace_back(-excess * excess / design_.squares()[c / outputs], c);
    }
  }
  const std::size_t room = std::min(candidates.size(), least_newcomers + chosen.size() / 2);
  std::nth_element(candidates.begin(), candidates.begin() + static_cast<std::ptrdiff_t>(room),
                   candidates.end());
  for (std::size_t i = 0; i < room; ++i) chosen.push_back(candidates[i].second);
  std::ranges::sort(chosen);
  return chosen;
}

bool CornerStep::matrix_pays(const Curvature& curvature, std::size_t size, double passes) const {
  const double pass =
      static_cast<double>(losses_.task().rows.size()) * design_.row_cycles(losses_.outputs());
  return square_fits(design_, size) &&
         curvature.matrix_cycles(size, losses_.outputs() == 1) <= passes * pass + 1e5;
}

Vector CornerStep::direction(const Vector& weights, const Vector& gradient,
                             const Regulariser& regulariser, double share) {
  // Float's error slows the last steps on a badly conditioned problem.
  constexpr std::size_t steps_in_float = 30;
  const bool careful = ++steps_ > steps_in_float || losses_.has_corners();
  const Curvature curvature(design_, losses_);
  const bool lasting = losses_.kind() == Loss::squared && matrix_pays(curvature, live_.size(), 40);
  if (!lasting || steps_ == steps_in_float + 1) hessian_.reset();

  CornerProblem problem{.regulariser = regulariser,
                        .coordinates = {},
                        .weights = {},
                        .gradient = {},
                        .floors = {},
                        .share = share * share};
  problem.coordinates = lasting || matrix_pays(curvature, live_.size(), 6)
                            ? live_
                            : choose(weights, gradient, regulariser);
  const std::size_t size = problem.coordinates.size();
  const double flat = losses_.flat_curvature();
  for (const Index c : problem.coordinates) {
    problem.penalised += c < design_.penalised() * losses_.outputs() ? 1 : 0;
    problem.floors.push_back(flat * design_.squares()[c / losses_.outputs()]);
  }
  problem.weights = gather(weights, problem.coordinates);
  problem.gradient = gather(gradient, problem.coordinates);

  // Columns of dense data would be a copy of it, and their passes are dear. On wide data the
  // chosen columns are the fullest, and their matrix costs more than its estimate.
  const double sparse_passes = square_fits(design_, design_.size()) ? 8 : 3;
  const double passes =
      design_.table().is_sparse() && !losses_.has_corners() ? sparse_passes : 1000;
  if (!hessian_ && (lasting || matrix_pays(curvature, size, passes))) {
    hessian_.emplace(
        curvature.matrix(problem.coordinates, Curvature::precision_for(size, careful)));
    hessian_->mirror();
  }
  const Vector moved = hessian_ ? descend_on_matrix(problem, *hessian_, design_)
                                : descend_on_columns(problem, curvature, design_, losses_);
  Vector direction(weights.size());
  for (std::size_t c = 0; c < size; ++c) {
    direction[problem.coordinates[c]] = moved[c] - problem.weights[c];
  }
  return direction;
}

}  // namespace margent
