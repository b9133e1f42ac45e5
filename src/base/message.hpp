// Builds the text of errors, and looks up enumerators by name.
#pragma once

#include <array>
#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>

#include "margent/error.hpp"

namespace margent {

/// The parts, one after another.
template <class... Parts>
std::string message(const Parts&... parts) {
  std::ostringstream text;
  text.precision(8);
  (text << ... << parts);
  return text.str();
}

/// The enumerator whose value is the position of `name` in `names`.
template <class Enum, std::size_t count>
Enum enumerator_named(std::string_view what, const std::array<std::string_view, count>& names,
                      std::string_view name) {
  std::string choices;
  for (std::size_t i = 0; i < count; ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
    choices.append(i == 0 ? "" : ", ").append(names[i]);
  }
  throw OptionError(message(what, " must be one of ", choices, ", got '", name, "'"));
}

}  // namespace margent
