#include "online/row_store.hpp"

namespace margent {

RowStore::RowStore(const Memory& memory, const Metric& metric, std::size_t rows)
    : memory_(memory),
      metric_(metric),
      capacity_(std::min(std::max(rows, least_rows + 1), memory.slots())),
      stride_(memory.slots() + 64 / sizeof(double)),
      last_use_(capacity_),
      places_(memory.slots(), no_slot),
      diagonal_(memory.slots()) {
  // Touching the memory now keeps page faults out of the updates.
  std::fill_n(rows_.reserve(capacity_ * stride_), capacity_ * stride_, 0);
  owners_.reserve(capacity_);
  point_.dense.resize(memory.points().width());
}

std::uint64_t RowStore::cost_of(Index slot) const {
  return places_[slot] == no_slot ? Metric::row_cost(memory_.points(), memory_.extent()) : 0;
}

void RowStore::compute(Index slot, double* out) {
  memory_.points().get(slot, point_);
  metric_.kernel_row(point_, memory_.points(), memory_.extent(), out);
}

double* RowStore::take_place(Index slot, Work& work) {
  std::size_t place = slot;
  if (capacity_ < memory_.slots()) {
    const auto oldest = std::ranges::min_element(last_use_);
    place = oldest - last_use_.begin();
    work.spend(cost::scattered * capacity_);
  }
  if (place >= owners_.size()) owners_.resize(place + 1, no_slot);
  if (owners_[place] != no_slot) places_[owners_[place]] = no_slot;
  owners_[place] = slot;
  places_[slot] = static_cast<Index>(place);
  last_use_[place] = ++uses_;
  return row_at(place);
}

const double* RowStore::get(Index slot, Work& work) {
  if (places_[slot] != no_slot) {
    last_use_[places_[slot]] = ++uses_;
    return row_at(places_[slot]);
  }
  work.spend(cost_of(slot));
  double* row = take_place(slot, work);
  compute(slot, row);
  diagonal_[slot] = std::abs(row[slot]);
  return row;
}

void RowStore::add(Index slot, const double* row, Work& work) {
  for (std::size_t place = 0; place < owners_.size(); ++place) {
    if (owners_[place] != no_slot) row_at(place)[slot] = row[owners_[place]];
  }
  std::copy_n(row, memory_.extent(), take_place(slot, work));
  diagonal_[slot] = std::abs(row[slot]);
  work.spend(2 * cost::scattered * owners_.size() + memory_.extent());
}

void RowStore::remove(Index slot) {
  diagonal_[slot] = 0;
  const Index place = std::exchange(places_[slot], no_slot);
  if (place == no_slot) return;
  owners_[place] = no_slot;
  last_use_[place] = 0;
}

void RowStore::clear() {
  owners_.clear();
  std::ranges::fill(last_use_, 0);
  std::ranges::fill(places_, no_slot);
  std::ranges::fill(diagonal_, 0);
}

void RowStore::transfer(Archive& archive) {
  archive.list(owners_, capacity_);
  archive.array(last_use_);
  archive.array(diagonal_);
  archive(uses_);
  if (!archive.is_reading()) return;
  std::ranges::fill(places_, no_slot);
  for (std::size_t place = 0; place < owners_.size(); ++place) {
    const Index slot = owners_[place];
    if (slot == no_slot) continue;
    if (!archive.require(slot < memory_.extent() && places_[slot] == no_slot)) return;
    places_[slot] = static_cast<Index>(place);
    compute(slot, row_at(place));
  }
}

}  // namespace margent
