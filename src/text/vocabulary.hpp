// Numbers distinct tokens in the order in which they come.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/index.hpp"

namespace margent {

/// A hash table with open addressing, whose tokens lie end to end.
class Vocabulary {
 public:
  static constexpr Index absent = UINT32_MAX;

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// Valid until the next `add`.
  [[nodiscard]] std::string_view token(Index number) const {
    return {&letters_[starts_[number]], starts_[number + 1] - starts_[number]};
  }

  /// The token's number, or `absent`.
  [[nodiscard]] Index find(std::string_view token) const;
  /// The token's number, which is the next one if it is new. Throws `DataError` past `max_columns`.
  Index add(std::string_view token);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Index number = absent;
  };

  /// The slot that holds the token, or the free one where it belongs.
  [[nodiscard]] std::size_t slot_for(std::string_view wanted, std::uint32_t hash) const;
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(16);  ///< A power of two, and at most half full.
  std::string letters_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace margent
