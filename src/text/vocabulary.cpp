#include "text/vocabulary.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/message.hpp"
#include "margent/matrix.hpp"

namespace margent {
namespace {

std::uint32_t hash_of(std::string_view token) {
  // An address differs from run to run, so that no text can be written to collide. No result
  // depends on the hash.
  const auto seed = reinterpret_cast<std::uintptr_t>(&Vocabulary::absent);
  return static_cast<std::uint32_t>(XXH3_64bits_withSeed(token.data(), token.size(), seed));
}

}  // namespace

std::size_t Vocabulary::slot_for(std::string_view wanted, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Slot slot = slots_[at];
    if (slot.number == absent || (slot.hash == hash && token(slot.number) == wanted)) return at;
  }
}

Index Vocabulary::find(std::string_view token) const {
  return slots_[slot_for(token, hash_of(token))].number;
}

Index Vocabulary::add(std::string_view token) {
  const std::uint32_t hash = hash_of(token);
  Slot& slot = slots_[slot_for(token, hash)];
  if (slot.number != absent) return slot.number;
  if (size() == max_columns) {
    throw DataError(message("the text has more than ", max_columns, " different tokens"));
  }
  const auto number = static_cast<Index>(size());
  slot = {hash, number};
  starts_.push_back(letters_.append(token).size());
  if (2 * size() > slots_.size()) grow();
  return number;
}

void Vocabulary::grow() {
  std::vector<Slot> earlier(2 * slots_.size());
  earlier.swap(slots_);
  for (const Slot& slot : earlier) {
    if (slot.number != absent) slots_[slot_for(token(slot.number), slot.hash)] = slot;
  }
}

}  // namespace margent
