// Reads numbers with either decimal mark, groups of thousands, and the signs around them.
#include <algorithm>
#include <charconv>

#include "cell_values.hpp"
#include "margent/libsvm_file.hpp"
#include "plain_cells.hpp"

namespace margent::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view decimal_digits = "0123456789";

/// With ASCII for full-width digits and signs and for the typographic minus, and with a space for
/// each other way of parting thousands.
std::string in_ascii(std::string_view cell) {
  constexpr std::array<std::pair<std::string_view, char>, 6> others{
      {{"−", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2009", ' '}, {"’", ' '}, {"'", ' '}}};
  if (std::ranges::all_of(cell, [](signed char c) { return c > 0 && c != '\''; })) {
    return std::string(cell);
  }
  std::string text;
  while (!cell.empty()) {
    const auto* other = std::ranges::find_if(
        others, [&](const auto& pair) { return cell.starts_with(pair.first); });
    const bool is_wide = cell >= "！"sv && cell < "："sv && cell.size() >= 3;
    text += is_wide                 ? static_cast<char>((cell[2] & 0x3F) + ' ')
            : other != others.end() ? other->second
                                    : cell[0];
    cell.remove_prefix(is_wide ? 3 : other != others.end() ? other->first.size() : 1);
  }
  return text;
}

/// Takes a percent or currency sign off either end, and returns its clue.
unsigned take_unit(std::string_view& text) {
  if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) return 0;
  for (std::size_t i = 0; i < unit_signs.size(); ++i) {
    const bool leads = text.starts_with(unit_signs[i]);
    if (!leads && !text.ends_with(unit_signs[i])) continue;
    text =
        trimmed(text.substr(leads ? unit_signs[i].size() : 0, text.size() - unit_signs[i].size()));
    return clue::first_unit << i;
  }
  return 0;
}

/// Takes the sign off. Returns 0 if there is none.
int take_sign(std::string_view& text) {
  if (text.starts_with('(') && text.ends_with(')')) {  // As accountants write a loss.
    text = text.substr(1, text.size() - 2);
    return -1;
  }
  // Without decimals, 2- is more likely a school mark.
  if (text.ends_with('-') && text.find_first_of(".,") != std::string_view::npos) {
    text.remove_suffix(1);
    return -1;
  }
  const int sign = text.starts_with('-') ? -1 : text.starts_with('+') ? 1 : 0;
  text.remove_prefix(sign != 0 ? 1 : 0);
  return sign;
}

/// Whether `separator` parts the digits into threes, or in the Indian way, as in 12,34,567.
bool is_grouped(std::string_view whole, char separator) {
  const std::size_t first = whole.find_first_not_of(decimal_digits);
  if (first == 0 || first > 3 || whole[0] == '0' || whole.size() < first + 4) return false;
  const auto has_groups_of = [&](std::size_t size) {
    const std::size_t last = whole.size() - 4;
    for (std::size_t i = first; i < whole.size(); ++i) {
      const bool parts = i <= last && (i - first) % (size + 1) == 0;
      if (parts ? whole[i] != separator : !is_digit(whole[i])) return false;
    }
    return first <= size && (last - first) % (size + 1) == 0;
  };
  return has_groups_of(3) || (separator == ',' && has_groups_of(2));
}

/// A number with no sign, if it is one under this decimal mark.
std::optional<double> read_with(char mark, std::string_view text) {
  const char other = mark == '.' ? ',' : '.';
  const std::string_view whole = text.substr(0, text.find(mark));
  if (text.empty() || (!is_digit(text[0]) && text[0] != mark) ||
      text.find_first_of(std::string{other, ' '}, whole.size()) != std::string_view::npos) {
    return std::nullopt;
  }
  const char separator = whole.contains(' ') ? ' ' : other;
  if (whole.contains(separator) && !is_grouped(whole, separator)) return std::nullopt;
  std::string digits(text);
  std::erase(digits, separator);
  std::ranges::replace(digits, mark, '.');
  return parse_number(digits);
}

CellValue number_value_of(std::string_view cell, unsigned mark) {
  const std::string ascii = in_ascii(cell);
  std::string_view text = trimmed(ascii);
  int sign = take_sign(text);
  const unsigned unit = take_unit(text);
  if (sign == 0) sign = take_sign(text);
  const bool is_percent = unit == clue::first_unit;

  const std::optional<double> point = mark != clue::comma ? read_with('.', text) : std::nullopt;
  const std::optional<double> comma = mark != clue::point ? read_with(',', text) : std::nullopt;
  if (!point && !comma) return {};
  CellValue number{point ? *point : *comma, unit, CellKind::number};
  if (!point || !comma) {
    number.clues |= mark != 0 ? 0 : point ? clue::point : clue::comma;
  } else if (*point != *comma) {
    // Dollars, pounds and yen have no decimal comma.
    const bool has_thousands =
        text.contains(',') && unit > clue::first_unit && unit <= clue::first_unit << 4U;
    if (!has_thousands) {
      number.value = std::min(*point, *comma);
      number.kind = text.contains('.') ? CellKind::doubtful_point : CellKind::doubtful_comma;
    }
  }
  if (is_percent) number = {number.value / 100, number.clues, CellKind::percent};
  if (sign < 0) number.value = -number.value;
  return number;
}

bool is_whole(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of(decimal_digits) == std::string_view::npos;
}

}  // namespace

CellValue value_of(std::string_view cell, unsigned mark) {
  constexpr std::size_t longest = 100;
  CellValue value;
  if (read_plain_number(cell, mark, value)) return value;
  const bool starts_as_word =
      !cell.empty() && cell[0] >= 'A' && cell[0] <= 'z' && !cell.starts_with("R$");
  if (starts_as_word) return may_start_with_month(cell) ? date_value_of(cell) : CellValue{};
  const bool has_digit = std::ranges::any_of(cell, is_digit) || cell.contains("\xEF\xBC");
  if (!has_digit || cell.size() > longest || is_whole(cell)) return {};
  value = date_value_of(cell);
  return value.kind != CellKind::word ? value : number_value_of(cell, mark);
}

bool looks_numeric(std::string_view cell) {
  return value_of(cell).kind != CellKind::word || is_whole(cell);
}

}  // namespace margent::cli
