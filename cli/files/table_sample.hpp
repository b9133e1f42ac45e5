// The first rows of a table, split by the delimiter that suits them best.
#pragma once

#include "cell_splitter.hpp"
#include "lines_ahead.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

enum class CellLook { empty, missing, value, word };

CellLook look_of(std::string_view cell);

/// Whether it starts as comments do, and not as "#N/A" or "#12" does.
bool is_comment(std::string_view text);

/// A row that has content.
struct SampleRow {
  std::size_t begin = 0;  ///< How many lines come before it.
  std::size_t end = 0;
  bool is_apart = false;  ///< From the row before it, by an empty row.
  Cells cells = {};
  std::vector<CellLook> looks = {};
  std::size_t filled = 0;
  std::size_t values = 0;
  std::size_t words = 0;

  [[nodiscard]] CellLook look(std::size_t column) const {
    return column < looks.size() ? looks[column] : CellLook::empty;
  }
};

struct TableSample {
  char delimiter = 0;     ///< 0 if there is one column, and no sign of a delimiter.
  std::size_t width = 1;  ///< The commonest count of cells.
  std::vector<SampleRow> rows = {};
};

/// It only peeks, unless it throws `DataError`. If the input `is_live`, it reads no further than
/// the first row of numbers.
TableSample sample_table(Lines& lines, const TableArguments& arguments, bool is_live);

}  // namespace margent::cli
