// The samples that the solver is working on, laid out so that their scores can be scanned in
// vectors.
#pragma once

#include <array>
#include <vector>

#include "compute/ops.hpp"
#include "optimize/dual_state.hpp"

namespace margent {

/// One variable of a sample in the frontier.
struct Member {
  Index position;
  Index side;
};

class Frontier {
 public:
  Frontier(DualState& state, const Ops& ops) : state_(state), ops_(ops) {}

  /// Takes these samples' sums from the state. They are numbered as in the problem, and rise.
  void load(std::vector<Index> samples);
  /// Hands the sums back.
  void unload();

  [[nodiscard]] const std::vector<Index>& samples() const { return samples_; }
  [[nodiscard]] std::size_t size() const { return samples_.size(); }
  [[nodiscard]] double* sums() { return sums_.data(); }

  [[nodiscard]] std::size_t variable(Member member) const {
    return member.side * state_.problem.size() + samples_[member.position];
  }
  [[nodiscard]] double score(Member member) const {
    return state_.problem.linear[variable(member)] - sums_[member.position];
  }

  /// Call after a variable's value has changed.
  void refresh(Member member);

  [[nodiscard]] GroupExtremes extremes() const;

  /// Appends to `members` up to `quota` more variables of `group`: with `sign` +1 those that can
  /// rise and score highest above `level`, and with -1 those that can fall and score lowest below.
  void add_violators(std::size_t group, double sign, double level, std::size_t quota,
                     std::vector<Member>& members);

  /// The positions of the samples with a variable that can rise and scores at least its group's
  /// `lowest`, or can fall and scores at most its `highest`.
  [[nodiscard]] std::vector<Index> unsettled(const GroupExtremes& band) const;

 private:
  DualState& state_;
  const Ops& ops_;
  std::vector<Index> samples_;
  std::vector<double> sums_;
  /// For each side: the linear term where the variable can move that way, and else ∓infinity.
  std::array<std::vector<double>, 2> rise_;
  std::array<std::vector<double>, 2> fall_;
  std::vector<std::uint8_t> taken_;  ///< A bit for each side, while violators are added.
};

}  // namespace margent
