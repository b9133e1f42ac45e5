// Builds the text of errors, and looks up enumerators by name.
#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "margent/error.hpp"

namespace margent {

/// Hundreds of errors share one function through this, and do not each compile a stream.
struct MessagePart {
  MessagePart(std::string_view text) : value(text) {}
  MessagePart(const std::string& text) : value(text) {}
  MessagePart(const char* text) : value(text) {}
  MessagePart(char letter) : value(letter) {}
  MessagePart(std::floating_point auto number) : value(static_cast<double>(number)) {}
  MessagePart(std::signed_integral auto number) : value(static_cast<std::int64_t>(number)) {}
  MessagePart(std::unsigned_integral auto number) : value(static_cast<std::uint64_t>(number)) {}

  std::variant<std::string_view, char, double, std::int64_t, std::uint64_t> value;
};

std::string message_of(std::initializer_list<MessagePart> parts);

/// The parts, one after another.
template <class... Parts>
std::string message(const Parts&... parts) {
  return message_of({parts...});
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
