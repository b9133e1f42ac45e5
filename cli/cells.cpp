#include "cells.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "margent/error.hpp"
#include "margent/libsvm_file.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view minus_sign = "\xE2\x88\x92";

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string_view without_sign(std::string_view cell) {
  for (const std::string_view sign : {"-"sv, "+"sv, minus_sign}) {
    if (cell.starts_with(sign)) return cell.substr(sign.size());
  }
  return cell;
}

/// Whether the digits are in threes, apart from the first few, with `separator` between.
bool is_grouped(std::string_view whole, char separator) {
  if (whole.size() < 5 || whole.size() % 4 == 0 || whole[0] == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole.size() - i) % 4 == 0 ? whole[i] != separator : !is_digit(whole[i])) return false;
  }
  return true;
}

std::optional<double> read_with(char mark, std::string_view cell) {
  if (mark == '.') {
    if (const std::optional<double> plain = parse_number(cell)) return plain;
  }
  std::string digits(without_sign(cell));
  const bool negative = digits.size() < cell.size() && cell[0] != '+';
  const char other = other_mark(mark);
  const std::size_t whole = std::min(digits.find(mark), digits.size());
  if (digits.find(other, whole) != std::string::npos || digits != without_sign(digits)) return {};
  if (std::string_view(digits).substr(0, whole).contains(other) &&
      !is_grouped(std::string_view(digits).substr(0, whole), other)) {
    return {};
  }
  std::erase(digits, other);
  std::ranges::replace(digits, mark, '.');
  const std::optional<double> size = parse_number(digits);
  return size && negative ? -*size : size;
}

/// The zone's offset from UTC in seconds, if `text` is a zone or empty.
std::optional<long> zone_offset(const char* text) {
  std::tm zone{};
  const char* end = *text == '\0' ? text : strptime(text, " %z", &zone);
  return end != nullptr && *end == '\0' ? std::optional(zone.tm_gmtoff) : std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  // The last two are a byte-order mark, and what ends a DOS file.
  constexpr std::array blanks{" "sv, "\t"sv, "\xC2\xA0"sv, "\xEF\xBB\xBF"sv, "\x1A"sv};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_missing(std::string_view cell) {
  constexpr std::array words{""sv, "?"sv, "na"sv, "n/a"sv, "#n/a"sv, "nan"sv, "null"sv};
  return cell.size() <= 4 && std::ranges::find(words, folded(cell)) != words.end();
}

std::optional<bool> parse_flag(std::string_view cell) {
  const std::string word = folded(cell.substr(0, 6));
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::optional<double> parse_date(std::string_view cell) {
  if (cell.size() < 10 || (cell[4] != '-' && cell[4] != '/')) return {};
  std::string text(cell);
  std::replace(text.begin(), text.begin() + 10, '/', '-');
  if (text.size() > 10 && text[10] == 'T') text[10] = ' ';
  for (const char* format : {"%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    std::tm parts{};
    const char* rest = strptime(text.c_str(), format, &parts);
    if (rest == nullptr) continue;
    const char* zone = rest;
    if (*zone == '.') zone = std::find_if_not(zone + 1, text.c_str() + text.size(), is_digit);
    const std::optional<long> offset = zone_offset(zone);
    const int day = parts.tm_mday;
    const std::time_t seconds = timegm(&parts);
    if (!offset || parts.tm_mday != day) return {};  // Such as the 30th of February.
    return static_cast<double>(seconds - *offset) + parse_number({rest, zone}).value_or(0);
  }
  return {};
}

bool looks_numeric(std::string_view cell) {
  return read_with('.', cell) || read_with(',', cell) || parse_date(cell);
}

void NumberReader::observe(std::string_view cell) {
  if (mark_ != 0 || cell.find_first_of(".,") == std::string_view::npos) return;
  const bool with_point = read_with('.', cell).has_value();
  if (with_point == read_with(',', cell).has_value()) return;
  mark_ = with_point ? '.' : ',';
  if (assumed_ != 0 && assumed_ != mark_) {
    throw DataError(fmt::format(
        "{} has the decimal mark '{}', and earlier numbers were read with '{}'; pass --decimal",
        in_quotes(cell), mark_, assumed_));
  }
}

std::optional<double> NumberReader::read(std::string_view cell) {
  observe(cell);
  if (mark_ != 0) return read_with(mark_, cell);
  const std::size_t place = cell.find_first_of(".,");
  const char guess = place == std::string_view::npos ? '.' : cell[place];
  const std::optional<double> value = read_with(guess, cell);
  if (!value || place == std::string_view::npos) return value;
  if ((guess == ',' && !commas_are_usual_) || assumed_ == other_mark(guess)) {
    throw DataError(
        fmt::format("{} may have decimals or thousands; pass --decimal point or --decimal comma",
                    in_quotes(cell)));
  }
  assumed_ = guess;
  return value;
}

}  // namespace margent::cli
