// The order of a classifier's machines.
#pragma once

#include <cstddef>

namespace margent {

constexpr std::size_t pair_count(std::size_t classes) { return classes * (classes - 1) / 2; }

/// Calls `visit(machine, first class, second class)`.
template <class Visit>
void for_each_pair(std::size_t classes, Visit visit) {
  std::size_t machine = 0;
  for (std::size_t first = 0; first < classes; ++first) {
    for (std::size_t second = first + 1; second < classes; ++second) {
      visit(machine++, first, second);
    }
  }
}

}  // namespace margent
