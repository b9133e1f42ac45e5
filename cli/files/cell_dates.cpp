// Reads dates with the day, the month and the year in any usual order.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>

#include "cell_values.hpp"

namespace margent::cli {
namespace {

namespace chrono = std::chrono;

/// A number or a month's name, and the signs after it.
struct DatePart {
  int number = 0;
  std::size_t digits = 0;  ///< 0 for a name.
  std::string_view gap;
};

constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                  "may",       "june",     "july",     "august",
                                                  "september", "october",  "november", "december"};

int month_named(std::string_view word) {
  if (word.size() < 3) return 0;
  const auto* month = std::ranges::find_if(months, [&](std::string_view name) {
    return std::ranges::equal(word, name.substr(0, word.size()), {},
                              [](char c) { return c | ' '; });
  });
  return month == months.end() ? 0 : static_cast<int>(month - months.begin()) + 1;
}

std::string_view take_run(std::string_view& text, bool (*belongs)(char)) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(run.size());
  return run;
}

std::optional<DatePart> take_part(std::string_view& text) {
  DatePart part;
  const std::string_view digits = take_run(text, [](char c) { return c >= '0' && c <= '9'; });
  part.digits = digits.size();
  if (digits.empty()) {
    part.number =
        month_named(take_run(text, [](char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }));
  } else {
    std::from_chars(digits.data(), digits.data() + digits.size(), part.number);
  }
  if (part.digits > 4 || part.digits == 3 || (digits.empty() && part.number == 0)) return {};
  for (const std::string_view unit : {"年", "月", "日", "년", "월", "일"}) {
    if (text.empty() || static_cast<signed char>(text[0]) > 0) break;
    if (text.starts_with(unit)) text.remove_prefix(unit.size());
  }
  part.gap = take_run(
      text, [](char c) { return c == '/' || c == '-' || c == '.' || c == ',' || c == ' '; });
  return part;
}

/// `time` is empty, or like 9:05, 09:05:30+01:00 or 9:05 PM.
std::optional<double> seconds_at(int year, int month, int day, std::string_view time) {
  const chrono::year_month_day date = chrono::year(year) / month / day;
  if (month > 12 || day > 31 || !date.ok()) return std::nullopt;
  const auto days = static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
  if (time.empty()) return days * seconds_per_day;
  int hour = 0;
  const char* rest = std::from_chars(time.data(), time.data() + time.size(), hour).ptr;
  time.remove_prefix(rest - time.data());
  if (!time.starts_with(':')) return std::nullopt;
  const bool is_afternoon = time.ends_with("PM") || time.ends_with("pm");
  if (is_afternoon || time.ends_with("AM") || time.ends_with("am")) {
    hour = hour % 12 + (is_afternoon ? 12 : 0);
    time = trimmed(time.substr(0, time.size() - 2));
  }
  return parse_date(fmt::format("{:04}-{:02}-{:02} {:02}{}", year, month, day, hour, time));
}

/// Two digits are a year from 1930 to 2029, as in spreadsheets.
int year_of(const DatePart& part) {
  return part.digits == 4 ? part.number : part.number + (part.number < 30 ? 2000 : 1900);
}

CellValue certain_date(std::optional<double> seconds, unsigned clues = 0) {
  return seconds ? CellValue{*seconds, clues, CellKind::date} : CellValue{};
}

}  // namespace

bool may_start_with_month(std::string_view cell) {
  // Every word of a table comes here, so three letters are compared as one number.
  constexpr auto start_of = [](std::string_view word) {
    return (word[0] << 16 | word[1] << 8 | word[2]) | 0x202020;
  };
  static constexpr auto starts = [&] {
    std::array<int, months.size()> all{};
    std::ranges::transform(months, all.begin(), start_of);
    return all;
  }();
  return cell.size() >= 3 && std::ranges::count(starts, start_of(cell)) > 0;
}

CellValue date_value_of(std::string_view cell) {
  if (const std::optional<double> iso = parse_date(cell)) return certain_date(iso);
  std::string_view time = cell;
  std::array<DatePart, 3> parts;
  for (DatePart& part : parts) {
    const std::optional<DatePart> found = take_part(time);
    if (!found) return {};
    part = *found;
  }
  const auto& [first, second, third] = parts;
  if (first.digits == 4) {
    if (first.gap != second.gap || third.digits == 0) return {};
    return certain_date(seconds_at(first.number, second.number, third.number, time));
  }
  if (third.digits < 2 || first.digits + second.digits == 0) return {};
  const auto day_first = seconds_at(year_of(third), second.number, first.number, time);
  const auto month_first = seconds_at(year_of(third), first.number, second.number, time);
  if (first.digits == 0) return certain_date(month_first);
  if (second.digits == 0) return certain_date(day_first);

  // 1.2.10 is a version, and 10-11-12 may be anything.
  const bool has_points = first.gap == "." || first.gap == ". ";
  const bool is_padded = first.digits + second.digits == 4;
  const bool is_usual = first.gap == "/" || (has_points && (third.digits == 4 || is_padded)) ||
                        (first.gap == "-" && third.digits == 4);
  if (!is_usual || first.gap != second.gap) return {};
  if (has_points || day_first == month_first) return certain_date(day_first);
  if (!month_first) return certain_date(day_first, clue::day_first);
  if (!day_first) return certain_date(month_first, clue::month_first);
  // A zone may move the day, and then the one reading does not give the other.
  if (std::abs(with_day_and_month_swapped(*day_first) - *month_first) > 1) return {};
  return {*day_first, 0, CellKind::doubtful_date};
}

double with_day_and_month_swapped(double seconds) {
  const chrono::sys_days day{chrono::days(static_cast<int>(std::floor(seconds / seconds_per_day)))};
  const chrono::year_month_day date(day);
  const chrono::year_month_day swapped(date.year(),
                                       chrono::month(static_cast<unsigned>(date.day())),
                                       chrono::day(static_cast<unsigned>(date.month())));
  if (!swapped.ok()) return seconds;
  return seconds + static_cast<double>((chrono::sys_days(swapped) - day).count()) * seconds_per_day;
}

}  // namespace margent::cli
