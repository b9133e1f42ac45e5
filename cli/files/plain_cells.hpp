// The commonest numbers and dates. Most cells of a large table are these, so they are read inline.
#pragma once

#include <charconv>
#include <cmath>

#include "cell_values.hpp"

namespace margent::cli {

/// Whole numbers of this many digits are exact in double.
inline constexpr std::size_t exact_digits = 15;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::size_t add_digits(const char*& at, const char* end, std::uint64_t& digits) {
  const char* first = at;
  for (; at != end && is_digit(*at); ++at) digits = 10 * digits + (*at - '0');
  return at - first;
}

/// Reads the commonest numbers, such as -12.5, 12,5 and 1e-3, quickly. `mark` is `clue::point` or
/// `clue::comma` if that is known, and otherwise 0.
[[gnu::always_inline]] inline bool read_plain_number(std::string_view cell, unsigned mark,
                                                     CellValue& number) {
  static constexpr auto tens = [] {
    std::array<double, exact_digits + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();
  if (cell.empty()) return false;
  // Signs and lengths vary at random, so they enter by arithmetic and not by branches.
  const auto minus = static_cast<std::int64_t>(cell[0] == '-');
  const char* first = cell.data() + minus;
  const char* end = cell.data() + cell.size();
  const char* at = first;
  std::uint64_t digits = 0;
  const std::size_t whole = add_digits(at, end, digits);
  if (whole == 0 || whole > exact_digits ||
      (whole - 1) * static_cast<std::size_t>(*first == '0') > 0) {
    return false;
  }
  const unsigned found = at == end ? 0 : *at == '.' ? clue::point : *at == ',' ? clue::comma : 0;
  if (found != 0 && mark != 0 && found != mark) return false;
  const std::size_t decimals = found != 0 ? add_digits(++at, end, digits) : 0;
  number.clues = found;
  number.kind = CellKind::number;
  if (at != end || whole + decimals > exact_digits) {
    double value = 0;  // Apart, so that `number` can stay in registers.
    const auto [stop, error] = std::from_chars(first - minus, end, value);
    number.value = value;
    return stop == end && error == std::errc();
  }
  // Both sides are exact, so the quotient is correctly rounded.
  const auto signed_digits = (static_cast<std::int64_t>(digits) ^ -minus) + minus;
  number.value = static_cast<double>(signed_digits) / tens[decimals];
  if (decimals == 3 && whole <= 3 && *first != '0' && mark == 0) {
    number.clues = 0;
    number.kind = found == clue::point ? CellKind::doubtful_point : CellKind::doubtful_comma;
  }
  return true;
}

/// The same for a date such as 2024-01-31, with or without a time.
inline bool read_plain_date(std::string_view cell, CellValue& date) {
  if (cell.size() < 5 || cell[4] != '-') return false;
  date.value = parse_date(cell).value_or(NAN);
  date.kind = CellKind::date;
  return !std::isnan(date.value);
}

}  // namespace margent::cli
