// ISO 8601 dates, to seconds and back.
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "margent/cells.hpp"
#include "margent/libsvm_file.hpp"
#include "table/values.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

/// Takes one of `before`, if there are any, and then up to `most` digits. -1 if it finds neither.
[[gnu::always_inline]] inline int take_field(std::string_view& text, std::string_view before,
                                             std::size_t most = 2) {
  const std::size_t first = before.empty() ? 0 : 1;
  // `before` has at most two signs.
  if (text.empty() || (first > 0 && text[0] != before.front() && text[0] != before.back())) {
    return -1;
  }
  int value = 0;
  std::size_t at = first;
  for (; at < std::min(text.size(), first + most) && text[at] >= '0' && text[at] <= '9'; ++at) {
    value = 10 * value + (text[at] - '0');
  }
  if (at == first) return -1;
  text.remove_prefix(at);
  return value;
}

/// Takes the time of day, which is 0 if there is none.
std::optional<double> take_time(std::string_view& text) {
  const int hour = take_field(text, " T");
  if (hour < 0) return 0;
  const int minute = take_field(text, ":");
  const int second = std::max(0, take_field(text, ":"));
  if (hour > 23 || minute < 0 || minute > 59 || second > 60) return {};
  const std::string_view fraction =
      text.substr(0, text.starts_with('.') ? text.find_first_not_of("0123456789", 1) : 0);
  text.remove_prefix(fraction.size());
  return 3600 * hour + 60 * minute + second +
         (fraction.empty() ? 0 : parse_number(fraction).value_or(0));
}

/// The zone's offset from UTC in seconds, if `text` is a zone or empty.
std::optional<double> zone_offset(std::string_view text) {
  if (text.empty() || text == "Z") return 0;
  const std::string whole(text);
  std::tm zone{};
  if (strptime(whole.c_str(), " %z", &zone) != whole.c_str() + whole.size()) return {};
  return static_cast<double>(zone.tm_gmtoff);
}

}  // namespace

std::optional<double> parse_date(std::string_view cell) {
  using namespace std::chrono;
  if (cell.size() < 8 || (cell[4] != '-' && cell[4] != '/')) return {};
  const std::string_view separator = cell.substr(4, 1);
  const int years = take_field(cell, "", 4);
  if (years < 0 || cell.data() != separator.data()) return {};
  const int months = take_field(cell, separator);
  const int days = take_field(cell, separator);
  if (months < 0 || days < 0) return {};
  const year_month_day date = year(years) / months / days;
  if (!date.ok()) return {};
  const double midnight =
      static_cast<double>(sys_days(date).time_since_epoch().count()) * seconds_per_day;
  if (cell.empty()) return midnight;
  const std::optional<double> time = take_time(cell);
  const std::optional<double> offset = zone_offset(cell);
  if (!time || !offset) return {};
  return midnight - *offset + *time;
}

std::string date_text(double seconds) {
  using namespace std::chrono;
  if (!(seconds >= -62167219200.0 && seconds < 253402300800.0)) {  // The years 0 to 9999.
    return shortest_text(seconds);
  }
  const double whole = std::floor(seconds);
  const sys_time<microseconds> moment(std::chrono::seconds(std::llround(whole)) +
                                      microseconds(std::llround((seconds - whole) * 1e6)));
  const year_month_day date(floor<days>(moment));
  const hh_mm_ss time(moment - floor<days>(moment));
  std::array<char, 80> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%04d-%02u-%02u %02d:%02d:%02d.%06d",
                static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), static_cast<int>(time.hours().count()),
                static_cast<int>(time.minutes().count()), static_cast<int>(time.seconds().count()),
                static_cast<int>(time.subseconds().count()));
  const std::string_view text = buffer.data();
  if (time.subseconds().count() != 0) {
    return std::string(text.substr(0, text.find_last_not_of('0') + 1));
  }
  return std::string(text.substr(0, time.to_duration().count() == 0 ? 10 : 19));
}

}  // namespace margent
