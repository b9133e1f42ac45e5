// Copies of a few of the memory's samples, side by side, for predictions within a budget.
#pragma once

#include <vector>

#include "online/row_store.hpp"

namespace margent {

class KeptPoints {
 public:
  KeptPoints(const Memory& memory, std::size_t capacity);

  [[nodiscard]] const Points& points() const { return points_; }
  /// The sample at each place, or `no_slot`.
  [[nodiscard]] Indices slots() const { return slots_; }
  /// `no_slot` if the sample is not kept.
  [[nodiscard]] Index place_of(Index slot) const { return places_[slot]; }

  void remove(Index slot);
  /// Becomes these samples. Those that stay do not move.
  void assign(Indices wanted, Work& work);
  void clear();

  void reshape(const Shape& shape);
  void transfer(Archive& archive);

 private:
  void put(Index place, Index slot);

  const Memory& memory_;
  Points points_;
  std::vector<Index> slots_;
  std::vector<Index> places_;
  std::vector<std::uint8_t> stays_;
  Point point_;
};

}  // namespace margent
