// Numbers and dates as people write them, and what each spelling shows of a file's habits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "margent/cells.hpp"

namespace margent::cli {

enum class CellKind : std::uint8_t {
  number,
  percent,         ///< Its value is the fraction.
  doubtful_point,  ///< Such as 1.234. Its value is the one with decimals.
  doubtful_comma,
  date,
  doubtful_date,  ///< Such as 03/04/2025. Its value is the one with the day first.
  /// All else, and numbers whose spelling a double would lose, such as 007.
  word
};

/// Bits. The signs of `unit_signs` follow from `first_unit` on.
namespace clue {
inline constexpr unsigned point = 1;
inline constexpr unsigned comma = 2;
inline constexpr unsigned day_first = 4;
inline constexpr unsigned month_first = 8;
inline constexpr unsigned first_unit = 16;
inline constexpr unsigned marks = point | comma;
inline constexpr unsigned orders = day_first | month_first;
}  // namespace clue

inline constexpr std::array<std::string_view, 12> unit_signs{"%", "$", "£", "¥", "￥", "€",
                                                             "₹", "₩", "₽", "₺", "R$", "元"};

struct CellValue {
  double value = 0;
  unsigned clues = 0;
  CellKind kind = CellKind::word;
};

/// The cell must be trimmed.
CellValue value_of(std::string_view cell, unsigned mark = 0);
/// The part of that which reads dates.
CellValue date_value_of(std::string_view cell);

/// Whether its first three letters are those of a month.
bool may_start_with_month(std::string_view cell);

/// The value of a doubtful cell in a file that has this one habit.
double settled(CellKind kind, double value, unsigned habit);
double with_day_and_month_swapped(double seconds);

/// Whether it is written like a number or a date, whatever its decimal mark.
bool looks_numeric(std::string_view cell);

/// Why a doubtful cell, written so, cannot be read, and the option that settles it.
std::string doubt_about(CellKind kind, std::string_view cell);

/// Reads cells one by one, for a caller that cannot look ahead. A file has one decimal mark, and
/// one order of day and month.
class ValueReader {
 public:
  /// `habits` are the clues that are given. Others go by the first cell that shows them. Until then
  /// 1.234 has a decimal point, and so has 1,234 a decimal comma if `commas_are_usual`.
  ValueReader(unsigned habits, bool commas_are_usual)
      : habits_(habits), commas_are_usual_(commas_are_usual) {}

  /// Takes note of what the cell says about the mark. Throws `DataError` if that is not what
  /// earlier numbers were read with.
  void observe(std::string_view cell);
  [[nodiscard]] bool is_settled() const { return (habits_ & clue::marks) != 0; }

  /// Nothing if it is not one. They throw `DataError` if it could be either of two.
  std::optional<double> number(std::string_view cell);
  std::optional<double> date(std::string_view cell);

 private:
  unsigned habits_;
  bool commas_are_usual_;
  unsigned assumed_ = 0;
};

}  // namespace margent::cli
