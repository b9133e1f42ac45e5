// Finds where a table's header and rows are, and tells its rows from the other lines among them.
#pragma once

#include "table_sample.hpp"

namespace margent::cli {

/// A quote that is never closed would otherwise take in all that follows.
inline constexpr std::size_t most_lines_in_a_row = 1000;
inline constexpr std::size_t most_bytes_in_several_lines = std::size_t{16} << 20U;

/// Errors are `DataError`s without the file or the line.
struct TableLayout {
  char delimiter = 0;
  std::size_t columns = 0;
  /// Empty if there is none. It may go on past `columns`, with empty names.
  Cells header = {};
  std::size_t header_line = 0;
  /// Whether the header has numbers, and nothing but a word among them shows that it is one.
  bool header_is_doubtful = false;
  std::optional<std::size_t> units_line = {};
  std::size_t lines_before_rows = 0;

  /// Whether the cells are not empty, a comment, or the header again, as where files were joined.
  [[nodiscard]] bool is_row(CellViews cells) const;
  /// Throws if the row has cells to spare, or lacks more than `most_lacking`.
  void check_width(CellViews cells, std::size_t most_lacking) const;
};

/// A row that has some of `names` is the header. It takes no line, unless it throws.
TableLayout find_layout(Lines& lines, const TableArguments& arguments,
                        std::span<const std::string> names, bool is_live);

std::string open_quote_message(std::string_view where = "here");

enum class RowEnd { whole, out_of_lines, bad_quote };

/// Feeds the splitter `line`, and as many more as its quotes take.
template <class NextLine>
RowEnd split_row(CellSplitter& splitter, std::string_view line, NextLine next_line) {
  splitter.reset();
  for (std::size_t count = 1, bytes = 0; !splitter.feed(line); ++count) {
    bytes += line.size();
    if (splitter.has_fault() || count == most_lines_in_a_row ||
        bytes > most_bytes_in_several_lines) {
      return RowEnd::bad_quote;
    }
    const std::optional<std::string_view> next = next_line();
    if (!next) return RowEnd::out_of_lines;
    line = *next;
  }
  return RowEnd::whole;
}

}  // namespace margent::cli
