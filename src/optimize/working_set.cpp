#include "optimize/working_set.hpp"

#include <utility>

namespace margent {

void WorkingSet::restart(Indices earlier) {
  constexpr Index nowhere = UINT32_MAX;
  std::vector<Index> place_of(earlier.empty() ? 0 : frontier_.size(), nowhere);
  members_.clear();
  for (const Index position : earlier) {
    place_of[position] = static_cast<Index>(members_.size());
    members_.push_back({position, 0});
  }
  by_age_.clear();
  for (Index side = 0; side < problem_.sides; ++side) {
    for (Index position = 0; position < frontier_.size(); ++position) {
      if (!problem_.is_free(frontier_.variable({position, side}))) continue;
      Index place = earlier.empty() ? nowhere : std::exchange(place_of[position], nowhere);
      if (place == nowhere) {
        place = static_cast<Index>(members_.size());
        members_.emplace_back();
      }
      members_[place] = {position, side};
      by_age_.push_back(place);
    }
  }
}

// More newcomers mean fewer rounds, in each of which the free variables move again. Fewer mean
// better choices, and so fewer rows computed for samples that end up with β = 0.
std::size_t WorkingSet::quota(std::size_t free, RowCost cost) const {
  const std::size_t left = members_.size() - free;
  switch (cost) {
    case RowCost::recomputed:
      // A round streams the whole frontier from memory, which a long one must spread over more
      // rows.
      return std::max({std::clamp<std::size_t>(frontier_.size() / 64, 144, 768), free, left});
    case RowCost::cheap:
      return std::max({strip_rows, free / 2, left});
    default:
      return std::max({strip_rows, free / 8, left / 2});
  }
}

void WorkingSet::select(const GroupExtremes& extremes, std::size_t capacity, RowCost cost) {
  std::erase_if(
      by_age_, [&](Index place) { return !problem_.is_free(frontier_.variable(members_[place])); });
  const std::size_t newcomers = std::min(quota(by_age_.size(), cost), capacity / 2);
  if (by_age_.size() + newcomers > capacity) {
    by_age_.erase(by_age_.begin(),
                  by_age_.end() - static_cast<std::ptrdiff_t>(capacity - newcomers));
  }

  std::vector<Member> chosen = gather(members_, by_age_);
  const std::size_t share = newcomers / (2 * problem_.groups());
  for (std::size_t group = 0; group < problem_.groups(); ++group) {
    if (extremes[group].gap() == 0) continue;
    frontier_.add_violators(group, 1, extremes[group].lowest, share, chosen);
    frontier_.add_violators(group, -1, extremes[group].highest, share, chosen);
  }

  // Newcomers, and members whose place is past the new end, fill the places that are empty.
  const std::size_t size = chosen.size();
  by_age_.resize(size, UINT32_MAX);
  std::vector<std::uint8_t> taken(size);
  for (const Index place : by_age_) {
    if (place < size) taken[place] = 1;
  }
  members_.resize(size);
  Index empty = 0;
  for (std::size_t k = 0; k < size; ++k) {
    if (by_age_[k] < size) continue;
    while (taken[empty] != 0) ++empty;
    by_age_[k] = empty++;
    members_[by_age_[k]] = chosen[k];
  }
}

}  // namespace margent
