// The tokens of ASCII, which needs no Unicode data.
#include "text/tokenizer.hpp"

#include <algorithm>
#include <array>

#include "margent/text.hpp"

namespace margent {
namespace {

/// Small enough for a stretch's tokens to stay in the first-level cache.
constexpr std::size_t stretch_bytes = 4096;

/// Each byte as it stands in a word, or 0 if it is not an ASCII letter, digit or underscore.
constexpr std::array<char, 256> ascii_folds = [] {
  std::array<char, 256> folds{};
  for (char c = 'a'; c <= 'z'; ++c) folds[c] = folds[c - 'a' + 'A'] = c;
  for (char c = '0'; c <= '9'; ++c) folds[c] = c;
  folds['_'] = '_';
  return folds;
}();

}  // namespace

std::size_t Tokenizer::read_stretch(std::string_view text, std::size_t at) {
  filled_ = 0;
  places_.clear();
  const auto byte_at = [&](std::size_t place) { return static_cast<unsigned char>(text[place]); };
  for (const std::size_t stop = std::min(at + stretch_bytes, text.size()); at < stop;) {
    std::size_t end = at;
    while (end < text.size() && ascii_folds[byte_at(end)] != 0) ++end;
    if (end < text.size() && byte_at(end) >= 0x80) {
      at = read_unicode(text, at);
      continue;
    }
    if (const std::size_t length = end - at; length >= 2) {
      char* out = room_for(length);
      for (std::size_t i = 0; i < length; ++i) out[i] = ascii_folds[byte_at(at + i)];
      places_.push_back({filled_, filled_ + length});
      filled_ += length;
    }
    at = end + 1;
  }
  return at;
}

std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  Tokenizer().for_each(text, [&](std::string_view token) { tokens.emplace_back(token); }, [] {});
  return tokens;
}

}  // namespace margent
