#include "optimize/frontier.hpp"

namespace margent {
namespace {

constexpr std::size_t scan_length = 512;

struct Violator {
  double violation;
  Member member;
};

/// Keeps the `quota` worst, in no particular order. Ties go to the earlier variable.
void keep_worst(std::vector<Violator>& violators, std::size_t quota) {
  const auto last = violators.begin() + static_cast<std::ptrdiff_t>(quota) - 1;
  std::nth_element(violators.begin(), last, violators.end(),
                   [](const Violator& a, const Violator& b) { return a.violation > b.violation; });
  violators.resize(quota);
}

}  // namespace

void Frontier::load(std::vector<Index> samples) {
  samples_ = std::move(samples);
  sums_.assign(round_up(size(), column_padding), 0);
  taken_.assign(size(), 0);
  for (std::size_t position = 0; position < size(); ++position) {
    sums_[position] = state_.sums[samples_[position]];
  }
  for (Index side = 0; side < state_.problem.sides; ++side) {
    rise_[side].resize(size());
    fall_[side].resize(size());
    for (Index position = 0; position < size(); ++position) refresh({position, side});
  }
}

void Frontier::unload() {
  for (std::size_t position = 0; position < size(); ++position) {
    state_.sums[samples_[position]] = sums_[position];
  }
}

void Frontier::refresh(Member member) {
  const DualProblem& problem = state_.problem;
  const std::size_t v = variable(member);
  // A table lookup, because a branch on the label would be mispredicted half the time.
  constexpr std::array<double, 2> barrier{HUGE_VAL, 0};
  rise_[member.side][member.position] = problem.linear[v] - barrier[problem.can_rise(v)];
  fall_[member.side][member.position] = problem.linear[v] + barrier[problem.can_fall(v)];
}

GroupExtremes Frontier::extremes() const {
  GroupExtremes found;
  for (std::size_t side = 0; side < state_.problem.sides; ++side) {
    Extremes& ends = found[state_.problem.group_of_side(side)];
    ends.highest =
        std::max(ends.highest, ops_.max_difference(rise_[side].data(), sums_.data(), 1, size()));
    ends.lowest =
        std::min(ends.lowest, -ops_.max_difference(fall_[side].data(), sums_.data(), -1, size()));
  }
  return found;
}

void Frontier::add_violators(std::size_t group, double sign, double level, std::size_t quota,
                             std::vector<Member>& members) {
  for (const Member member : members) taken_[member.position] |= 1U << member.side;
  std::vector<Violator> violators;
  violators.reserve(2 * quota + scan_length);
  std::array<Index, scan_length> found{};
  double threshold = sign * level;  // It rises as worse violators turn up.
  for (Index side = 0; side < state_.problem.sides; ++side) {
    if (state_.problem.group_of_side(side) != group) continue;
    const double* linear = (sign > 0 ? rise_ : fall_)[side].data();
    for (Index first = 0; first < size(); first += scan_length) {
      const std::size_t count =
          ops_.find_above(linear + first, &sums_[first], sign, threshold,
                          std::min(scan_length, size() - first), found.data());
      for (std::size_t k = 0; k < count; ++k) {
        const Index position = first + found[k];
        if ((taken_[position] >> side & 1U) != 0) continue;
        violators.push_back({sign * (linear[position] - sums_[position]), {position, side}});
      }
      if (violators.size() < 2 * quota) continue;
      keep_worst(violators, quota);
      threshold = violators.back().violation;
    }
  }
  if (violators.size() > quota) keep_worst(violators, quota);
  for (const Member member : members) taken_[member.position] = 0;
  for (const Violator& violator : violators) members.push_back(violator.member);
}

std::vector<Index> Frontier::unsettled(const GroupExtremes& band) const {
  std::vector<Index> all;
  std::vector<Index> found(size());
  std::vector<Index> merged;
  const auto merge = [&](const double* linear, double sign, double level) {
    const double threshold = std::nextafter(sign * level, -HUGE_VAL);
    const std::size_t count =
        ops_.find_above(linear, sums_.data(), sign, threshold, size(), found.data());
    merged.clear();
    std::set_union(all.begin(), all.end(), found.data(), found.data() + count,
                   std::back_inserter(merged));
    all.swap(merged);
  };
  for (std::size_t side = 0; side < state_.problem.sides; ++side) {
    const Extremes& ends = band[state_.problem.group_of_side(side)];
    merge(rise_[side].data(), 1, ends.lowest);
    merge(fall_[side].data(), -1, ends.highest);
  }
  return all;
}

}  // namespace margent
