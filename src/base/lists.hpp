// Lists of (key, value) entries, stored end to end.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "base/index.hpp"

namespace margent {

template <class T>
struct Lists {
  struct Entry {
    Index key;
    T value;
  };
  std::vector<std::size_t> starts;  ///< List i is entries[starts[i]] up to entries[starts[i + 1]].
  std::vector<Entry> entries;

  /// Call before adding the first entry.
  void clear() {
    starts.assign(1, 0);
    entries.clear();
  }
  void end_list() { starts.push_back(entries.size()); }

  /// Becomes one list for each of the `keys` keys of `other`, keyed by the numbers of its lists.
  void invert(const Lists& other, std::size_t keys) {
    starts.assign(keys + 2, 0);
    for (const Entry& entry : other.entries) ++starts[entry.key + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    entries.resize(other.entries.size());
    for (Index list = 0; list + 1 < other.starts.size(); ++list) {
      for (std::size_t i = other.starts[list]; i < other.starts[list + 1]; ++i) {
        entries[starts[other.entries[i].key + 1]++] = {list, other.entries[i].value};
      }
    }
    starts.pop_back();
  }
};

}  // namespace margent
