#include "online/kept_points.hpp"

namespace margent {

KeptPoints::KeptPoints(const Memory& memory, std::size_t capacity)
    : memory_(memory),
      points_(capacity, memory.points().width()),
      slots_(capacity, no_slot),
      places_(memory.slots(), no_slot),
      stays_(capacity) {
  point_.dense.resize(points_.width());
}

void KeptPoints::put(Index place, Index slot) {
  memory_.points().get(slot, point_);
  points_.set(place, point_);
  slots_[place] = slot;
  places_[slot] = place;
}

void KeptPoints::remove(Index slot) {
  if (slot == no_slot || places_[slot] == no_slot) return;
  const Index place = std::exchange(places_[slot], no_slot);
  points_.clear(place);
  slots_[place] = no_slot;
}

void KeptPoints::assign(Indices wanted, Work& work) {
  for (const Index slot : wanted) {
    if (places_[slot] != no_slot) stays_[places_[slot]] = 1;
  }
  for (std::size_t place = 0; place < slots_.size(); ++place) {
    if (std::exchange(stays_[place], 0) == 0) remove(slots_[place]);
  }
  Index place = 0;
  for (const Index slot : wanted) {
    if (places_[slot] != no_slot) continue;
    while (slots_[place] != no_slot) ++place;
    put(place, slot);
    work.spend(3 * cost::scattered * points_.width());
  }
  work.spend(3 * cost::scattered * slots_.size());
}

void KeptPoints::clear() {
  for (const Index slot : slots_) remove(slot);
}

void KeptPoints::reshape(const Shape& shape) {
  if (shape.dense != points_.width()) points_.widen(shape.dense);
  point_.dense.resize(shape.dense);
}

void KeptPoints::transfer(Archive& archive) {
  if (archive.is_reading()) clear();
  for (Index place = 0; place < slots_.size(); ++place) {
    Index slot = slots_[place];
    archive(slot);
    if (archive.is_reading() && slot != no_slot &&
        archive.require(slot < memory_.extent() && places_[slot] == no_slot)) {
      put(place, slot);
    }
  }
}

}  // namespace margent
