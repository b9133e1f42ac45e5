// Numbers distinct texts, and keeps them in one buffer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace margent::cli {

class TextPool {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t code) const {
    const std::size_t begin = code == 0 ? 0 : ends_[code - 1];
    return {bytes_.data() + begin, ends_[code] - begin};
  }

  /// The text's number, from 0 in the order of first coming. Past `most_hashed` texts, which are
  /// then surely not categories, each call gives a new number.
  std::uint32_t code_of(std::string_view text) {
    if (size() >= most_hashed) return append(text);
    if (2 * size() >= slots_.size()) grow();
    std::uint32_t& slot = slot_of(text);
    if (slot == 0) slot = append(text) + 1;
    return slot - 1;
  }

  void clear() {
    if (size() > 0) slots_.assign(slots_.size(), 0);
    bytes_.clear();
    ends_.clear();
  }

 private:
  static constexpr std::size_t most_hashed = 1 << 18;

  std::uint32_t append(std::string_view text) {
    bytes_ += text;
    ends_.push_back(bytes_.size());
    return static_cast<std::uint32_t>(size() - 1);
  }

  std::uint32_t& slot_of(std::string_view text) {
    for (std::size_t at = std::hash<std::string_view>()(text);; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || (*this)[slot - 1] == text) return slot;
    }
  }

  void grow() {
    slots_.assign(slots_.empty() ? 16 : 2 * slots_.size(), 0);
    for (std::uint32_t code = 0; code < size(); ++code) slot_of((*this)[code]) = code + 1;
  }

  std::string bytes_;
  std::vector<std::size_t> ends_;
  std::vector<std::uint32_t> slots_;  ///< Codes plus one, in a table of a power of two.
};

}  // namespace margent::cli
