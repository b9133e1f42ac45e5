// Builds the text of errors, and looks up enumerators by name.
#pragma once

#include <array>
#include <cmath>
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

/// Throws an `OptionError` unless the option's `rule` holds.
inline void require(bool holds, std::string_view name, std::string_view rule, double value) {
  if (!holds) throw OptionError(message(name, " must be ", rule, ", got ", value));
}

inline void require_positive(std::string_view name, double value) {
  require(value > 0, name, "positive", value);
  require(std::isfinite(value), name, "finite", value);
}

inline void require_not_negative(std::string_view name, double value) {
  require(value >= 0 && value <= 1e100, name, "finite and not negative", value);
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
