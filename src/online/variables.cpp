#include "online/variables.hpp"

namespace margent {

Variables::Variables(const Memory& memory, std::optional<double> epsilon, const PortableOps& ops)
    : memory_(memory),
      epsilon_(epsilon),
      ops_(ops),
      stride_(memory.slots() + 64 / sizeof(double)),
      bounds_(memory.slots()),
      view_slots_(memory.slots()),
      response_(memory.slots()) {
  members_.reserve(memory.slots());
  for (std::vector<double>& array : view_arrays_) array.resize(memory.slots());
}

void Variables::reserve(std::size_t classes) {
  starts_.resize(classes + 1, members_.size());
  const std::size_t planes = std::bit_ceil(classes) - 1;
  if (planes <= reserved_planes_) return;
  Buffer<double> more;
  std::copy_n(planes_.data(), reserved_planes_ * plane_arrays * stride_,
              more.reserve(planes * plane_arrays * stride_));
  planes_ = std::move(more);
  while (reserved_planes_ < planes) clear_plane(reserved_planes_++);
}

void Variables::clear_plane(std::size_t number) {
  const VariablePlane plane = plane_at(number);
  std::fill(plane.values, plane.rise, 0);
  std::fill_n(plane.rise, stride_, -HUGE_VAL);
  std::fill_n(plane.fall, stride_, HUGE_VAL);
}

/// The vector loops leave meaningless sums in them.
void Variables::clear_empty_slots() {
  if (!is_single()) return;
  double* sums = plane_at(0).sums;
  for (const Index slot : members_) response_[slot] = sums[slot];
  std::fill_n(sums, stride_, 0);
  for (const Index slot : members_) sums[slot] = response_[slot];
}

void Variables::add_class() {
  clear_empty_slots();
  const auto newest = static_cast<Index>(classes_++);
  for (const Index slot : members_) set_value({memory_.record(slot).group, newest}, slot, 0);
}

std::uint64_t Variables::pass_cost(Pair pair) const {
  if (is_single()) return cost::call + memory_.extent();
  return cost::call +
         cost::scattered * (members_of(pair.first).size() + members_of(pair.second).size());
}

bool Variables::is_support_vector(Index slot) const {
  for (std::size_t number = 0; number < planes(); ++number) {
    if (plane_at(number).values[slot] != 0) return true;
  }
  return false;
}

void Variables::join_class(Index slot) {
  const Index group = memory_.record(slot).group;
  const auto begin = members_.begin();
  members_.insert(std::lower_bound(begin + starts_[group], begin + starts_[group + 1], slot), slot);
  for (std::size_t later = group + 1; later < starts_.size(); ++later) ++starts_[later];
}

void Variables::insert(Index slot, double bound) {
  join_class(slot);
  bounds_[slot] = bound;
  for_each_machine_of(memory_.record(slot).group, [&](Pair pair) {
    plane(pair).sums[slot] = 0;
    set_value(pair, slot, 0);
  });
}

void Variables::erase(Index slot) {
  const Index group = memory_.record(slot).group;
  const auto begin = members_.begin();
  members_.erase(std::lower_bound(begin + starts_[group], begin + starts_[group + 1], slot));
  for (std::size_t later = group + 1; later < starts_.size(); ++later) --starts_[later];
  clear_bound(slot);
  for_each_machine_of(group, [&](Pair pair) {
    plane(pair).applied[slot] = 0;
    plane(pair).sums[slot] = 0;
  });
}

void Variables::clear_bound(Index slot) {
  bounds_[slot] = 0;
  for_each_machine_of(memory_.record(slot).group, [&](Pair pair) { set_value(pair, slot, 0); });
}

void Variables::shrink(double factor) {
  ops_.shrink(factor, bounds_.data(), memory_.extent());
  for (std::size_t number = 0; number < planes(); ++number) {
    const VariablePlane plane = plane_at(number);
    for (double* array : {plane.values, plane.applied, plane.sums}) {
      ops_.shrink(factor, array, memory_.extent());
    }
  }
}

void Variables::start_from(const Variables& other) {
  classes_ = other.classes_;
  bounds_ = other.bounds_;
  members_ = other.members_;
  starts_ = other.starts_;
  for (std::size_t number = 0; number < planes(); ++number) {
    const VariablePlane from = other.plane_at(number);
    const VariablePlane to = plane_at(number);
    std::copy_n(from.values, stride_, to.values);
    std::copy_n(from.rise, 2 * stride_, to.rise);
  }
}

void Variables::clear() {
  for (std::size_t number = 0; number < planes(); ++number) clear_plane(number);
  std::ranges::fill(bounds_, 0);
  std::ranges::fill(starts_, 0);
  members_.clear();
}

MachineView Variables::view(Pair pair) {
  const VariablePlane arrays = plane(pair);
  if (is_single()) return {arrays.rise, arrays.fall, arrays.sums, memory_.extent(), nullptr};
  double* rise = view_arrays_[0].data();
  double* fall = view_arrays_[1].data();
  double* sums = view_arrays_[2].data();
  std::size_t count = 0;
  for_each_member(pair, [&](Index slot) {
    rise[count] = arrays.rise[slot];
    fall[count] = arrays.fall[slot];
    sums[count] = arrays.sums[slot];
    view_slots_[count++] = slot;
  });
  return {rise, fall, sums, count, view_slots_.data()};
}

// Adding 0 hides that instruction sets differ over which of 0 and -0 is the larger.
Extremes Variables::extremes(const MachineView& view) const {
  return {ops_.max_difference(view.rise, view.sums, 1, view.count) + 0.0,
          0.0 - ops_.max_difference(view.fall, view.sums, -1, view.count)};
}

double Variables::dot(Pair pair, const double* weights, const double* row) const {
  if (is_single()) return ops_.dot(weights, row, memory_.extent());
  double sum = 0;
  for_each_member(pair, [&](Index slot) { sum += weights[slot] * row[slot]; });
  return sum;
}

std::uint64_t Variables::add_to_sums(Pair pair, std::span<const double* const> rows,
                                     const double* weights) {
  double* sums = plane(pair).sums;
  const std::size_t extent = memory_.extent();
  if (is_single()) {
    ops_.sum_rows(rows.data(), weights, rows.size(), 0, extent, sums);
    return rows.size() * extent;
  }
  const std::uint64_t by_members = rows.size() * (pass_cost(pair) - cost::call);
  const std::uint64_t by_vectors = (rows.size() + 2) * extent + pass_cost(pair);
  if (by_members < by_vectors) {
    for_each_member(pair, [&](Index slot) {
      double sum = 0;
      for (std::size_t r = 0; r < rows.size(); ++r) sum += weights[r] * rows[r][slot];
      sums[slot] += sum;
    });
    return by_members;
  }
  std::fill_n(response_.begin(), extent, 0);
  ops_.sum_rows(rows.data(), weights, rows.size(), 0, extent, response_.data());
  for_each_member(pair, [&](Index slot) { sums[slot] += response_[slot]; });
  return by_vectors;
}

std::size_t Variables::find_unapplied(Pair pair, Index* found) const {
  const VariablePlane arrays = plane(pair);
  if (is_single()) return ops_.find_unequal(arrays.values, arrays.applied, memory_.extent(), found);
  std::size_t count = 0;
  for_each_member(pair, [&](Index slot) {
    found[count] = slot;
    count += arrays.values[slot] != arrays.applied[slot] ? 1 : 0;
  });
  return count;
}

// The members are the memory's samples, or none if these variables are not in use.
void Variables::transfer(Archive& archive, std::size_t classes, bool in_use) {
  if (archive.is_reading()) {
    classes_ = classes;
    members_.clear();
    std::ranges::fill(starts_, 0);
    for (const Indices slots : {memory_.held(), memory_.leaving()}) {
      for (const Index slot : in_use&& archive.ok() ? slots : Indices()) join_class(slot);
    }
  }
  clear_empty_slots();
  archive.array(bounds_);
  for (std::size_t number = 0; number < reserved_planes_; ++number) {
    const VariablePlane plane = plane_at(number);
    for (double* array : {plane.values, plane.applied, plane.sums, plane.rise, plane.fall}) {
      archive.array(std::span(array, memory_.slots()));
    }
  }
}

}  // namespace margent
