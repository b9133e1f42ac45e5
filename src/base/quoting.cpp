// Makes text from a file fit to stand in a message.
#include <algorithm>

#include "margent/error.hpp"

namespace margent {

std::string printable(std::string_view text) {
  std::string safe;
  for (const unsigned char c : text) {
    const bool ends_c1_control = c >= 0x80 && c < 0xA0 && safe.ends_with('\xC2');
    if (ends_c1_control) safe.pop_back();
    safe += c < ' ' || c == 0x7F || ends_c1_control ? '?' : static_cast<char>(c);
  }
  return safe;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::size_t shown = std::min(text.size(), longest);
  // A character is not cut in two.
  while (shown > 0 && shown < text.size() && (text[shown] & 0xC0) == 0x80) --shown;
  return "'" + printable(text.substr(0, shown)) + (shown < text.size() ? "...'" : "'");
}

}  // namespace margent
