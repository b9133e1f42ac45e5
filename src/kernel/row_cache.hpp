// Keeps kernel rows of one length in a fixed amount of memory.
#pragma once

#include <cstdint>
#include <vector>

#include "compute/blocks.hpp"

namespace margent {

template <class T>
class RowCache {
 public:
  /// Forgets everything. Rows will have `columns` elements, and be named by a number below that.
  void reset(std::size_t columns, std::size_t capacity) {
    stride_ = spread_stride<T>(columns);
    capacity_ = capacity;
    memory_.reserve(capacity * stride_);
    slot_of_.assign(columns, none);
    slots_.clear();
    hand_ = 0;
    overflowed_ = false;
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// Whether a row has had to make way since the last reset.
  [[nodiscard]] bool overflowed() const { return overflowed_; }
  [[nodiscard]] T* row(Index name) const { return memory_.data() + slot_of_[name] * stride_; }

  /// Gives each of these rows a place, and returns those that the caller must now fill. There may
  /// be at most `capacity()` of them.
  std::vector<Index> admit(Indices names) {
    ++now_;
    for (const Index name : names) {
      if (slot_of_[name] != none) slots_[slot_of_[name]].used = now_;
    }
    std::vector<Index> missing;
    for (const Index name : names) {
      if (slot_of_[name] != none) continue;
      slot_of_[name] = free_slot();
      slots_[slot_of_[name]] = {name, now_};
      missing.push_back(name);
    }
    return missing;
  }

 private:
  static constexpr Index none = UINT32_MAX;

  struct Slot {
    Index name;
    std::uint64_t used;
  };

  /// A new slot, or else the next in turn that is not wanted now.
  Index free_slot() {
    if (slots_.size() < capacity_) {
      slots_.emplace_back();
      return static_cast<Index>(slots_.size() - 1);
    }
    overflowed_ = true;
    while (slots_[hand_].used == now_) hand_ = (hand_ + 1) % capacity_;
    slot_of_[slots_[hand_].name] = none;
    return static_cast<Index>(hand_);
  }

  Buffer<T> memory_;
  std::size_t stride_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Index> slot_of_;
  std::vector<Slot> slots_;
  std::size_t hand_ = 0;
  std::uint64_t now_ = 0;
  bool overflowed_ = false;
};

}  // namespace margent
