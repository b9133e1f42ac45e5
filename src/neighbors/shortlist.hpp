// Keeps the few least of the values that it is offered.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "base/index.hpp"

namespace margent {

class Shortlist {
 public:
  /// A value and its row. Of equal values, the earlier row counts as less.
  using Entry = std::pair<double, Index>;

  void reset(std::size_t places) { heap_.assign(places, {HUGE_VAL, UINT32_MAX}); }

  /// What an entry must be less than to get in.
  [[nodiscard]] const Entry& bar() const { return heap_.front(); }

  void offer(const Entry& entry) {
    if (!(entry < bar())) return;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < heap_.size(); child = 2 * hole + 1) {
      child += child + 1 < heap_.size() && heap_[child] < heap_[child + 1] ? 1 : 0;
      if (!(entry < heap_[child])) break;
      heap_[hole] = heap_[child];
      hole = child;
    }
    heap_[hole] = entry;
  }

  /// The least first. Call `reset` before offering more.
  std::span<Entry> finish() {
    std::ranges::sort(heap_);
    return heap_;
  }

 private:
  std::vector<Entry> heap_;
};

}  // namespace margent
