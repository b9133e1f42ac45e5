// Parses a block of a table's lines into columns, apart from the other blocks.
#pragma once

#include <exception>

#include "column_cells.hpp"
#include "table_layout.hpp"

namespace margent::cli {

/// Some of a table's columns, and the rows that they have so far.
struct TableRows {
  std::vector<std::size_t> places;  ///< In the file, for each of `columns`.
  std::vector<ColumnCells> columns;
  std::vector<std::size_t> lines;
  std::size_t short_rows = 0;
  std::size_t first_short_line = 0;

  /// Moves the rows of `later`, whose lines count from after `lines_before`, to the end of these.
  void take_from(TableRows& later, std::size_t lines_before);
};

/// The lines at the end of a block that only the next can explain.
struct HeldLines {
  std::string_view text = {};
  /// Both count from the start of `text`, and are 0 if there is no such line.
  std::size_t open_quote_line = 0;
  std::size_t footer_line = 0;
  std::string footer = {};  ///< How that line starts.
};

class TableBlock {
 public:
  /// `layout` must outlive this.
  TableBlock(const TableLayout& layout, TableRows no_rows)
      : rows(std::move(no_rows)), layout_(layout), splitter_(layout.delimiter) {}

  /// It takes `text` to start outside quotes, and forgets any earlier result.
  void parse(std::string_view text);

  bool expects_footer = true;

  TableRows rows;
  HeldLines held;
  bool is_blank = true;  ///< Whether it had nothing but delimiters and line ends.
  /// Those before `held`, or before the row that gave `error`.
  std::size_t lines = 0;
  std::exception_ptr error;

 private:
  void parse_rows(std::string_view text);
  void add_row(CellViews cells);

  const TableLayout& layout_;
  CellSplitter splitter_;
};

}  // namespace margent::cli
