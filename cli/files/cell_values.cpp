#include "cell_values.hpp"

#include <cmath>

#include "margent/error.hpp"
#include "margent/libsvm_file.hpp"
#include "output.hpp"

namespace margent::cli {

double settled(CellKind kind, double value, unsigned habit) {
  if (kind == CellKind::doubtful_date) {
    return habit == clue::day_first ? value : with_day_and_month_swapped(value);
  }
  const bool has_decimals = (kind == CellKind::doubtful_point) == (habit == clue::point);
  return has_decimals ? value : std::round(value * 1000);
}

std::string doubt_about(CellKind kind, std::string_view cell) {
  return in_quotes(cell) +
         (kind == CellKind::doubtful_date
              ? " may have the day or the month first; pass --dates dmy or --dates mdy"
              : " may have decimals or thousands; pass --decimal point or --decimal comma");
}

void ValueReader::observe(std::string_view cell) {
  if (is_settled()) return;
  const unsigned mark = value_of(cell).clues & clue::marks;
  habits_ |= mark;
  if (mark != 0 && assumed_ != 0 && assumed_ != mark) {
    throw DataError(fmt::format(
        "{} has the decimal mark '{}', and earlier numbers were read with '{}'; pass --decimal",
        in_quotes(cell), mark == clue::point ? '.' : ',', mark == clue::point ? ',' : '.'));
  }
}

std::optional<double> ValueReader::number(std::string_view cell) {
  observe(cell);
  const CellValue found = value_of(cell, habits_ & clue::marks);
  if (found.kind == CellKind::word) return cell.contains('.') ? std::nullopt : parse_number(cell);
  if (found.kind >= CellKind::date) return std::nullopt;
  if (found.kind < CellKind::doubtful_point) return found.value;
  const unsigned guess = found.kind == CellKind::doubtful_point ? clue::point : clue::comma;
  if ((guess == clue::comma && !commas_are_usual_) || (assumed_ != 0 && assumed_ != guess)) {
    throw DataError(doubt_about(found.kind, cell));
  }
  assumed_ = guess;
  return found.value;
}

std::optional<double> ValueReader::date(std::string_view cell) {
  const CellValue found = date_value_of(cell);
  if ((habits_ & clue::orders) == 0) habits_ |= found.clues;
  if (found.kind == CellKind::word) return std::nullopt;
  if (found.kind == CellKind::date) return found.value;
  if ((habits_ & clue::orders) == 0) throw DataError(doubt_about(found.kind, cell));
  return settled(found.kind, found.value, habits_ & clue::orders);
}

}  // namespace margent::cli
