// Reads a table row by row. It reads no further ahead than it must, so that it can follow a live
// pipe.
#pragma once

#include "table_layout.hpp"

namespace margent::cli {

/// Errors are `DataError`s without the file or the line.
class CsvReader {
 public:
  CsvReader(Lines& lines, const TableArguments& arguments);

  [[nodiscard]] const TableLayout& layout() const { return layout_; }

  /// At least `layout().columns` cells, valid until the next call, or none at the end.
  CellViews next();

 private:
  Lines& lines_;
  TableLayout layout_;
  CellSplitter splitter_;
};

}  // namespace margent::cli
