// What the text in a table's cell means, and when two spellings are one name.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace margent {

/// Without the spaces around it, no-break and ideographic ones included.
std::string_view trimmed(std::string_view text);

/// Trimmed, with single spaces inside, in one Unicode form and in one letter case. With
/// MARGENT_UNICODE=OFF, or in text that is not UTF-8, only A to Z have a case.
std::string folded(std::string_view text);

/// Empty, or a usual way of writing that there is no value. The cell must be trimmed, as below.
bool is_missing(std::string_view cell);
/// The same, or what stands for no value only among numbers: a dash, "none", "#DIV/0!" and such.
bool is_missing_number(std::string_view cell);

/// true or false, in any letter case.
std::optional<bool> parse_flag(std::string_view cell);

inline constexpr double seconds_per_day = 86400;

/// Seconds since 1970 for an ISO 8601 date, with or without a time. With no zone it is UTC.
std::optional<double> parse_date(std::string_view cell);
/// The reverse, with no time at midnight.
std::string date_text(double seconds);

/// Labels with one key are one class, for a reader that cannot see them all first. "Cat" is surely
/// "cat", and "1.0" is "1", but "A" and "a", or "Co" and "CO", may well be two classes.
std::string label_key(std::string_view name);

/// Finds names however they are spelled: as they stand, or else but for spaces and Unicode's forms,
/// or else but for letter case. Numbers and dates match by value, and true and false match 1 and 0.
class NameIndex {
 public:
  NameIndex() = default;
  /// Each name has its place in the list.
  explicit NameIndex(std::span<const std::string> names);

  void add(std::string_view name, std::size_t place);

  /// Nothing if no name matches, or if those of several places match equally well.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

 private:
  std::unordered_map<std::string, std::size_t> places_[3];  ///< From the strictest key.
};

}  // namespace margent
