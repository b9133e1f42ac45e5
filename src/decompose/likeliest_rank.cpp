#include "decompose/likeliest_rank.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

namespace margent {

std::size_t likeliest_rank(std::span<const double> variances, double rows) {
  const std::size_t size = variances.size();
  const double floor = 1e-15 * variances[0];
  const auto log_gap = [](double gap) { return std::log(std::max(gap, 1e-300)); };
  std::size_t best = 1;
  double best_evidence = -HUGE_VAL;
  double settled = 0;  // The terms that stay as the rank grows.
  double log_gamma = std::log(std::numbers::pi) / 2;
  double log_gamma_next = 0;
  std::vector<double> log_gammas(size + 1);  // Of half of each number.
  for (std::size_t i = 1; i <= size; ++i) {
    log_gammas[i] = log_gamma;
    log_gamma = std::exchange(log_gamma_next, log_gamma + std::log(static_cast<double>(i) / 2));
  }
  for (std::size_t rank = 1; rank < size && variances[rank - 1] > floor; ++rank) {
    const double last = variances[rank - 1];
    const auto rest = static_cast<double>(size - rank);
    settled += log_gammas[size - rank + 1] - (rest + 1) / 2 * std::log(std::numbers::pi) -
               std::numbers::ln2;
    settled += (rest + 1) / 2 * std::log(2 * std::numbers::pi / rows) - rows / 2 * std::log(last);
    for (const double later : variances.subspan(rank)) settled -= log_gap(last - later) / 2;
    for (const double earlier : variances.first(rank - 1)) {
      settled -= log_gap(1 / last - 1 / earlier) / 2;
    }

    const std::span<const double> left = variances.subspan(rank);
    const double noise = std::max(floor, std::accumulate(left.begin(), left.end(), 0.0) / rest);
    double evidence = settled - rows * rest / 2 * std::log(noise);
    for (const double kept : variances.first(rank)) {
      evidence -= rest / 2 * log_gap(1 / noise - 1 / kept);
    }
    if (evidence > best_evidence) {
      best = rank;
      best_evidence = evidence;
    }
  }
  return best;
}

}  // namespace margent
