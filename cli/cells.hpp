// What the text in a table's cell means: a number, a date, or nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace margent::cli {

/// Without the spaces around it, no-break ones included.
std::string_view trimmed(std::string_view text);
/// With A to Z in lower case.
std::string folded(std::string_view text);

/// Empty, or a usual way of writing that there is no value.
bool is_missing(std::string_view cell);

/// true or false, in any letter case.
std::optional<bool> parse_flag(std::string_view cell);

/// Seconds since 1970 for an ISO 8601 date, with or without a time. With no zone it is UTC.
std::optional<double> parse_date(std::string_view cell);

/// Whether it is written like a number or a date, whatever its decimal mark.
bool looks_numeric(std::string_view cell);

/// Reads the numbers of one file, which has one decimal mark. The other mark may group thousands.
class NumberReader {
 public:
  /// `mark` is '.' or ',', or 0 to go by the first number that settles it. Until then 1.234 has a
  /// decimal point, and so has 1,234 a decimal comma if `commas_are_usual`.
  NumberReader(char mark, bool commas_are_usual)
      : mark_(mark), commas_are_usual_(commas_are_usual) {}

  /// Takes note of what the cell says about the mark. Throws `DataError` if that is not what
  /// earlier numbers were read with.
  void observe(std::string_view cell);
  [[nodiscard]] bool is_settled() const { return mark_ != 0; }

  /// Nothing if it is not a number. Throws `DataError` if it could be either of two.
  std::optional<double> read(std::string_view cell);

 private:
  char mark_;
  bool commas_are_usual_;
  char assumed_ = 0;
};

}  // namespace margent::cli
