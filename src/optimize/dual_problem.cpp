#include "optimize/dual_problem.hpp"

namespace margent {

bool make_feasible(DualProblem& problem) {
  std::array<double, 2> lack = problem.totals;
  double total = std::abs(lack[0]) + std::abs(lack[1]);
  problem.for_each_variable([&](std::size_t v, std::size_t /*i*/, std::size_t group) {
    problem.values[v] = std::clamp(problem.values[v], problem.lower[v], problem.upper[v]);
    lack[group] -= problem.values[v];
    total += std::abs(problem.values[v]);
  });

  // What is left at this size is rounding. Placing it would make a support vector out of nothing.
  const double crumb = 1e-13 * total;
  if (std::max(std::abs(lack[0]), std::abs(lack[1])) <= crumb) return false;
  const auto absorb = [&](auto may_move) {
    problem.for_each_variable([&](std::size_t v, std::size_t /*i*/, std::size_t group) {
      if (std::abs(lack[group]) <= crumb || !may_move(v, lack[group])) return;
      const double bound = lack[group] > 0 ? problem.upper[v] : problem.lower[v];
      const bool reaches_bound =
          std::abs(bound - problem.values[v]) <= std::abs(lack[group]) + crumb;
      const double moved = reaches_bound ? bound : problem.values[v] + lack[group];
      lack[group] -= moved - problem.values[v];
      problem.values[v] = moved;
    });
  };
  absorb([&](std::size_t v, double wanted) {
    return problem.is_free(v) && problem.values[v] * wanted < 0;
  });
  absorb([&](std::size_t v, double /*wanted*/) { return problem.values[v] != 0; });
  absorb([](std::size_t /*v*/, double /*wanted*/) { return true; });
  return true;
}

}  // namespace margent
