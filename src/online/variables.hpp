// The variables of all the machines of an online SVM, in the form of optimize/dual_problem.hpp.
//
// A sample has one variable for each other class. Those of the machine (a, b) lie in plane a xor b,
// at the samples' slots, so a plane serves many machines and a new class moves nothing. For
// regression one variable runs from -C to C, and its linear term changes at 0.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "compute/ops.hpp"
#include "online/memory.hpp"
#include "online/pair_queue.hpp"
#include "online/work.hpp"
#include "optimize/dual_problem.hpp"

namespace margent {

/// A stretch of a variable's range with one linear term.
struct Segment {
  double lower;
  double upper;
  double linear;
};

/// Each array has an element per slot.
struct VariablePlane {
  double* values;
  double* applied;  ///< The values that `sums` takes account of.
  double* sums;     ///< K × applied, over the slot's own machine.
  double* rise;     ///< The linear term if the value can rise, and otherwise -infinity.
  double* fall;     ///< The linear term if the value can fall, and otherwise infinity.
};

/// One machine's variables side by side. Their scores are rise - sums and fall - sums.
struct MachineView {
  const double* rise;
  const double* fall;
  const double* sums;
  std::size_t count;
  const Index* slots;  ///< Null if each is at its own slot.

  [[nodiscard]] Index slot(Index place) const { return slots == nullptr ? place : slots[place]; }
};

class Variables {
 public:
  /// `epsilon` is set for regression.
  Variables(const Memory& memory, std::optional<double> epsilon, const PortableOps& ops);

  void reserve(std::size_t classes);

  /// At least 2.
  [[nodiscard]] std::size_t classes() const { return classes_; }
  void add_class();
  /// Whether the machine has something to tell apart.
  [[nodiscard]] bool is_active(Pair pair) const {
    return !members_of(pair.first).empty() && (epsilon_ || !members_of(pair.second).empty());
  }
  /// By rising slot.
  [[nodiscard]] Indices members_of(Index group) const {
    return Indices(members_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }
  [[nodiscard]] Indices members() const { return members_; }
  template <class Visit>
  void for_each_member(Pair pair, Visit visit) const {
    for (const Index slot : members_of(pair.first)) visit(slot);
    for (const Index slot : members_of(pair.second)) visit(slot);
  }
  /// Calls `visit(pair)` for each machine of the class.
  template <class Visit>
  void for_each_machine_of(Index group, Visit visit) const {
    for (Index other = 0; other < classes_; ++other) {
      if (other != group) visit(Pair::of(group, other));
    }
  }
  template <class Visit>
  void for_each_active(Visit visit) const {
    for (Index second = 1; second < classes_; ++second) {
      for (Index first = 0; first < second; ++first) {
        if (is_active({first, second})) visit(Pair{first, second});
      }
    }
  }
  /// What a pass over one machine's variables costs.
  [[nodiscard]] std::uint64_t pass_cost(Pair pair) const;

  [[nodiscard]] VariablePlane plane(Pair pair) const { return plane_at(pair.plane()); }
  [[nodiscard]] double bound(Index slot) const { return bounds_[slot]; }
  [[nodiscard]] bool is_support_vector(Index slot) const;
  /// The segment on the given side of 0. A classifier's variable has only one.
  [[nodiscard]] Segment segment(Pair pair, Index slot, bool positive) const {
    const Record& record = memory_.record(slot);
    const double up = epsilon_ ? positive : record.group == pair.second;  // 1 or 0.
    const double sign = 2 * up - 1;
    return {(up - 1) * bounds_[slot], up * bounds_[slot],
            epsilon_ ? record.target - sign * *epsilon_ : sign};
  }
  void set_value(Pair pair, Index slot, double value) {
    const VariablePlane arrays = plane(pair);
    const Segment above = segment(pair, slot, value >= 0);
    const Segment below = epsilon_ ? segment(pair, slot, value > 0) : above;
    arrays.values[slot] = value + 0.0;  // Never -0.
    arrays.rise[slot] = above.linear - barrier_unless(value < above.upper);
    arrays.fall[slot] = below.linear + barrier_unless(value > below.lower);
  }

  /// Enters a sample with every value and sum 0.
  void insert(Index slot, double bound);
  void erase(Index slot);
  /// Multiplies every value, sum and bound by the factor.
  void shrink(double factor);
  /// Makes the sample count for nothing. Its values become 0, which leaves them to be applied.
  void clear_bound(Index slot);
  /// Takes the other's values, none of them applied.
  void start_from(const Variables& other);
  void clear();

  /// Valid until the next call.
  MachineView view(Pair pair);
  [[nodiscard]] Extremes extremes(const MachineView& view) const;
  /// Σ weights[slot] row[slot] over the machine's members.
  [[nodiscard]] double dot(Pair pair, const double* weights, const double* row) const;
  /// Adds Σ weights[r] rows[r] to the members' sums, and returns the cost.
  std::uint64_t add_to_sums(Pair pair, std::span<const double* const> rows, const double* weights);
  /// Lists the members whose value is not the applied one, and returns how many.
  std::size_t find_unapplied(Pair pair, Index* found) const;

  void transfer(Archive& archive, std::size_t classes, bool in_use);

 private:
  static constexpr std::size_t plane_arrays = 5;

  /// With one machine, whole planes can go through vector loops.
  [[nodiscard]] bool is_single() const { return classes_ == 2; }
  [[nodiscard]] std::size_t planes() const { return std::bit_ceil(classes_) - 1; }
  [[nodiscard]] VariablePlane plane_at(std::size_t number) const {
    double* start = planes_.data() + number * plane_arrays * stride_;
    return {start, start + stride_, start + 2 * stride_, start + 3 * stride_, start + 4 * stride_};
  }
  void clear_plane(std::size_t number);
  void join_class(Index slot);
  void clear_empty_slots();

  const Memory& memory_;
  std::optional<double> epsilon_;
  const PortableOps& ops_;
  std::size_t stride_;
  std::size_t classes_ = 2;
  std::size_t reserved_planes_ = 0;
  Buffer<double> planes_;
  std::vector<double> bounds_;
  std::vector<Index> members_;       ///< By class.
  std::vector<std::size_t> starts_;  ///< Of each class in `members_`, and then the end.
  std::vector<Index> view_slots_;
  std::array<std::vector<double>, 3> view_arrays_;
  std::vector<double> response_;
};

}  // namespace margent
