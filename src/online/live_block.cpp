#include "online/live_block.hpp"

namespace margent {

LiveBlock::LiveBlock(std::size_t slots, std::size_t capacity, RowStore& rows)
    : rows_(rows), capacity_(capacity), places_(slots, no_slot), is_wanted_(slots) {
  const std::size_t stride = spread_stride<double>(capacity);
  std::fill_n(gram_.reserve(capacity * stride), capacity * stride, 0);
  block_.gram = {gram_.data(), stride};
  block_.reserve(capacity);
  for (auto* list : {&slots_, &entrants_, &stayers_}) list->reserve(capacity);
}

void LiveBlock::choose_entrants(Indices wanted, const Work& work) {
  std::uint64_t allowance = work.left() / 3;
  const std::uint64_t gathering = 2 * cost::scattered * std::min(capacity_, wanted.size());
  entrants_.clear();
  cut_short_ = false;
  std::size_t size = 0;
  for (const Index slot : wanted) {
    if (is_wanted_[slot] != 0 || size == capacity_) continue;
    if (places_[slot] == no_slot) {
      const std::uint64_t price = gathering + rows_.cost_of(slot);
      if (price > allowance && size >= 2) {
        cut_short_ = true;
        continue;
      }
      allowance -= std::min(allowance, price);
      entrants_.push_back(slot);
    }
    is_wanted_[slot] = 1;
    ++size;
  }
}

void LiveBlock::move_last_to(std::size_t place) {
  const std::size_t last = slots_.size() - 1;
  slots_[place] = slots_[last];
  places_[slots_[place]] = static_cast<Index>(place);
  slots_.pop_back();
  double* row = block_.gram.row(place);
  std::copy_n(block_.gram.row(last), last, row);
  row[place] = block_.gram.row(last)[last];
  for (std::size_t other = 0; other < last; ++other) block_.gram.row(other)[place] = row[other];
}

void LiveBlock::gather(std::size_t place, const double* row) {
  double* own = block_.gram.row(place);
  for (std::size_t other = 0; other < slots_.size(); ++other) own[other] = row[slots_[other]];
}

void LiveBlock::assign(Indices wanted, Work& work) {
  choose_entrants(wanted, work);
  // Entrants take the places of those that go. Any places that remain are closed from the end.
  std::size_t placed = 0;
  const auto place_entrant = [&](std::size_t place) {
    slots_[place] = entrants_[placed++];
    places_[slots_[place]] = static_cast<Index>(place);
  };
  const auto stays = [&](Index slot) { return slot != no_slot && is_wanted_[slot] != 0; };
  std::size_t moves = 0;
  stayers_.clear();
  for (std::size_t place = 0; place < slots_.size(); ++place) {
    if (!stays(slots_[place])) {
      remove(slots_[place]);
      if (placed < entrants_.size()) {
        place_entrant(place);
        continue;
      }
      for (; slots_.size() > place && !stays(slots_.back()); slots_.pop_back()) {
        remove(slots_.back());
      }
      if (slots_.size() == place) break;
      move_last_to(place);
      ++moves;
    }
    stayers_.push_back(static_cast<Index>(place));
  }
  while (placed < entrants_.size()) {
    slots_.push_back(no_slot);
    place_entrant(slots_.size() - 1);
  }

  // Rows that must be computed could otherwise displace stored ones that were counted as free.
  for (const Index slot : entrants_) {
    if (rows_.cost_of(slot) == 0) rows_.get(slot, work);
  }
  for (const Index slot : entrants_) {
    const std::size_t place = places_[slot];
    gather(place, rows_.get(slot, work));
    const double* own = block_.gram.row(place);
    for (const Index other : stayers_) block_.gram.row(other)[place] = own[other];
  }
  for (const Index slot : slots_) is_wanted_[slot] = 0;
  block_.resize(slots_.size());
  work.spend(cost::scattered * (entrants_.size() * (slots_.size() + stayers_.size()) +
                                moves * slots_.size() + 2 * wanted.size()));
}

void LiveBlock::remove(Index slot) {
  if (slot == no_slot || places_[slot] == no_slot) return;
  slots_[std::exchange(places_[slot], no_slot)] = no_slot;
}

void LiveBlock::clear() {
  std::ranges::fill(places_, no_slot);
  slots_.clear();
}

void LiveBlock::transfer(Archive& archive, double* scratch) {
  archive.list(slots_, capacity_);
  if (!archive.is_reading()) return;
  std::ranges::fill(places_, no_slot);
  for (std::size_t place = 0; place < slots_.size(); ++place) {
    const Index slot = slots_[place];
    if (slot == no_slot) continue;
    if (!archive.require(slot < places_.size() && places_[slot] == no_slot)) return;
    places_[slot] = static_cast<Index>(place);
    rows_.compute(slot, scratch);
    for (std::size_t other = 0; other < slots_.size(); ++other) {
      if (slots_[other] < places_.size()) block_.gram.row(place)[other] = scratch[slots_[other]];
    }
  }
}

}  // namespace margent
