#include "table_arguments.hpp"

#include <fmt/format.h>

#include "cell_values.hpp"
#include "margent/error.hpp"

namespace margent::cli {

std::optional<char> TableArguments::delimiter_sign() const {
  constexpr std::array<std::pair<std::string_view, char>, 4> names{
      {{"tab", '\t'}, {"comma", ','}, {"semicolon", ';'}, {"bar", '|'}}};
  if (!delimiter) return std::nullopt;
  for (const auto& [name, sign] : names) {
    if (*delimiter == name || *delimiter == std::string(1, sign)) return sign;
  }
  throw OptionError(
      fmt::format("--delimiter must be tab, comma, semicolon or bar, got '{}'", *delimiter));
}

unsigned TableArguments::habits() const {
  const bool has_point = decimal == "point" || decimal == ".";
  if (decimal && !has_point && decimal != "comma" && decimal != ",") {
    throw OptionError(fmt::format("--decimal must be point or comma, got '{}'", *decimal));
  }
  if (dates && dates != "dmy" && dates != "mdy") {
    throw OptionError(fmt::format("--dates must be dmy or mdy, got '{}'", *dates));
  }
  const unsigned mark = has_point ? clue::point : clue::comma;
  const unsigned order = dates == "dmy" ? clue::day_first : clue::month_first;
  return (decimal ? mark : 0) | (dates ? order : 0);
}

}  // namespace margent::cli
