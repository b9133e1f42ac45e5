// Splits lines into trimmed cells, which are views of the line wherever they can be.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace margent::cli {

using Cells = std::vector<std::string>;
using CellViews = std::span<const std::string_view>;

/// The delimiters that are looked for, with the rarest in text first.
inline constexpr std::string_view delimiters = "\t;|,";

enum class Quotes {
  csv,  ///< As in RFC 4180, but one that neither opens nor closes a cell is text.
  none  ///< All are text.
};

/// Past `max_table_columns` cells, one more takes the rest of the line.
class CellSplitter {
 public:
  explicit CellSplitter(char delimiter, Quotes quotes = Quotes::csv)
      : delimiter_(delimiter), quotes_(quotes) {}

  /// Returns false if a quoted cell goes on in the next line, or after a fault.
  bool feed(std::string_view line);
  /// Forgets a row that is not complete.
  void reset() { is_open_ = has_fault_ = false; }

  /// Valid until the next call, and while the last line lives.
  [[nodiscard]] CellViews cells() const { return cells_; }
  [[nodiscard]] Cells copies() const { return {cells_.begin(), cells_.end()}; }
  /// Whether a cell of several lines has met a quote that cannot be its end.
  [[nodiscard]] bool has_fault() const { return has_fault_; }

 private:
  /// Adds the cells that end before the next quote, and returns where the one after them begins.
  std::size_t take_plain(std::string_view line, std::size_t begin);
  /// Each adds the cell, and returns where it ends.
  std::size_t take_quoted(std::string_view line, std::size_t begin);
  std::size_t take_with_stray_quotes(std::string_view line, std::size_t begin, std::size_t stray);
  /// Copies what points into the line, which will be gone when the row goes on.
  void hold_open(std::string_view start);
  std::string& new_copy();

  char delimiter_;
  Quotes quotes_;
  std::vector<std::string_view> cells_;
  std::deque<std::string> copies_;
  std::size_t copies_used_ = 0;
  std::size_t cells_held_ = 0;
  bool is_open_ = false;  ///< The last copy in use is then the cell so far.
  bool has_fault_ = false;
};

}  // namespace margent::cli
