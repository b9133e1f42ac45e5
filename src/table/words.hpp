// The keys and forms of cells that only the library needs.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace margent {

/// The code points in UTF-8 text.
inline std::size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

/// The shortest text that reads back as the value, with no exponent for a whole number.
std::string shortest_text(double value);

/// The same for spellings that differ in spaces, in Unicode's forms, or in how a value is written.
std::string form_key(std::string_view name);
/// From a `form_key`: the same whatever the letter case, with or without a closing full stop, and
/// for true and 1, and false and 0.
std::string case_key(std::string_view form);

}  // namespace margent
