#include "margent/explanation.hpp"

#include <algorithm>
#include <array>

namespace margent {

std::string_view name_of(Voters voters) {
  return std::array{"rows", "samples", "features", "columns", "terms"}[static_cast<int>(voters)];
}

double Tally::total_contribution() const {
  long double sum = 0;
  for (const Vote& vote : votes) sum += vote.contribution();
  return static_cast<double>(sum);
}

void Tally::rank() {
  std::ranges::stable_sort(votes, std::greater(),
                           [](const Vote& vote) { return std::abs(vote.contribution()); });
}

void Tally::settle() {
  const double rest = value - bias - total_contribution();
  bias += rest;
  remainder += rest;
}

std::size_t Explanation::decisive() const {
  const auto lead = [&](const Tally& tally) {
    return tally.positive == prediction   ? tally.value
           : tally.negative == prediction ? -tally.value
                                          : HUGE_VAL;
  };
  return std::ranges::min_element(tallies, {}, lead) - tallies.begin();
}

}  // namespace margent
