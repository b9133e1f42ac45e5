// A column's cells while its type is still open. Each is a double and a kind, and a word's double
// is its number in a pool. That is all it takes to make the column text after all, so a file is
// read once, however late its first word comes.
#pragma once

#include <limits>

#include "margent/line_blocks.hpp"
#include "margent/table.hpp"
#include "plain_cells.hpp"
#include "text_pool.hpp"

namespace margent::cli {

enum class Reading {
  skip,     ///< In a chunk the column has no rows. In a whole table its cells are missing.
  infer,    ///< Numbers or dates if all its cells are, and otherwise text.
  text,     ///< Text, with any numbers and dates written plainly.
  verbatim  ///< Text that is only trimmed.
};

/// What settles a doubtful cell, as bits of `clue`. The column's own clues come after `given`.
struct Habits {
  unsigned given = 0;       ///< By options.
  unsigned shown = 0;       ///< By the file's columns of numbers and dates.
  unsigned remembered = 0;  ///< From the table that the model was trained on.
  bool commas_are_usual = false;
};

class ColumnCells {
 public:
  ColumnCells(Reading reading, unsigned mark) : reading_(reading), mark_(mark) {}

  /// Throws `DataError` if it is not text in UTF-8.
  void add(std::string_view cell) {
    CellValue found;
    if (cell.empty()) {
      values_.push_back(std::numeric_limits<double>::quiet_NaN());
    } else if (reading_ != Reading::verbatim && cell[0] <= '9' &&
               (read_plain_date(cell, found) || read_plain_number(cell, mark_, found))) {
      push(found);
    } else {
      push(look_up(cell));
    }
  }

  /// Moves the cells of `later` to the end of these.
  void take_from(ColumnCells& later);
  void reserve(std::size_t rows) { reserve_to_fill(values_, rows); }
  void clear();

  /// What it has shown so far, unless it is mostly words.
  [[nodiscard]] unsigned clues() const { return 2 * words_ <= values_.size() ? clues_ : 0; }
  /// The habits by which doubtful cells have been read.
  [[nodiscard]] unsigned assumed() const { return assumed_; }

  /// Gives up the cells, and remembers their clues for the next. Throws `DataError`, in which
  /// `label` names the column.
  Column finish(const std::string& label, const Habits& habits);

 private:
  struct Census;

  void push(CellValue cell) {
    if (cell.kind != CellKind::number) {
      if (kinds_.size() < values_.size()) kinds_.resize(values_.size());
      kinds_.push_back(cell.kind);
      kinds_seen_ |= 1U << std::to_underlying(cell.kind);
    }
    values_.push_back(cell.value);
    clues_ |= cell.clues;
    words_ += cell.kind == CellKind::word ? 1 : 0;
  }
  const CellValue& look_up(std::string_view cell);

  [[nodiscard]] Census take_census() const;
  [[nodiscard]] unsigned habit_among(unsigned pair, const Habits& habits) const;
  void settle(CellKind kind, const Habits& habits, const std::string& label, bool must);
  void check_units(const std::string& label, const Census& census) const;
  Column take_text();

  Reading reading_;
  unsigned mark_;
  std::vector<double> values_;
  /// It stops short where all the rest are numbers or empty.
  std::vector<CellKind> kinds_;
  /// The words, and in a block any other cell that is slow to read, with what each means.
  TextPool pool_;
  std::vector<CellValue> meanings_;
  std::size_t words_ = 0;
  unsigned kinds_seen_ = 0;  ///< A bit for each of those in `kinds_`.
  unsigned clues_ = 0;
  unsigned assumed_ = 0;
};

}  // namespace margent::cli
