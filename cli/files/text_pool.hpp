// Numbers distinct texts.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <utility>

#include "margent/packed_texts.hpp"

namespace margent::cli {

class TextPool {
 public:
  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t code) const { return texts_[code]; }

  /// The text's number, from 0 in the order of first coming. Once the texts are surely not
  /// categories, each call gives a new number.
  std::uint32_t code_of(std::string_view text) {
    if (!seeks_repeats_) return append(text);
    if (4 * size() >= slots_.size()) grow();
    std::uint32_t& slot = slot_of(text);
    repeats_ += slot != 0 ? 1 : 0;
    if (slot == 0) slot = append(text) + 1;
    seeks_repeats_ = size() < most_hashed;
    return slot - 1;
  }

  [[nodiscard]] bool seeks_repeats() const { return seeks_repeats_; }
  /// Makes room for this many texts in all, which are as long as those so far.
  void expect(std::size_t count) { texts_.reserve(count, (texts_.bytes() / size() + 1) * count); }

  /// For the next block of a column. If hardly a text came twice, they are no longer looked for.
  void clear() {
    constexpr std::size_t enough_to_tell = 256;
    if (size() > enough_to_tell && 16 * repeats_ < size()) seeks_repeats_ = false;
    if (seeks_repeats_ && size() > 0) slots_.assign(slots_.size(), 0);
    repeats_ = 0;
    texts_.clear();
  }

  [[nodiscard]] PackedTexts release() && { return std::move(texts_); }

 private:
  static constexpr std::size_t most_hashed = 1 << 18;

  std::uint32_t append(std::string_view text) {
    texts_.push_back(text);
    return static_cast<std::uint32_t>(size() - 1);
  }

  std::uint32_t& slot_of(std::string_view text) {
    for (std::size_t at = XXH3_64bits(text.data(), text.size());; ++at) {
      std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || texts_[slot - 1] == text) return slot;
    }
  }

  void grow() {
    slots_.assign(slots_.empty() ? 16 : 2 * slots_.size(), 0);
    for (std::uint32_t code = 0; code < size(); ++code) slot_of(texts_[code]) = code + 1;
  }

  PackedTexts texts_;
  std::vector<std::uint32_t> slots_;  ///< Codes plus one, in a table of a power of two.
  std::size_t repeats_ = 0;
  bool seeks_repeats_ = true;
};

}  // namespace margent::cli
