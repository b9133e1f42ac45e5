// Splits a table that has a column of raw text, where any delimiter or quote may be part of the
// text.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cell_splitter.hpp"

namespace margent::cli {

struct TextRow {
  std::size_t line = 0;  ///< Its first, counted from 1.
  Cells cells;
};

/// The lines of a file under one delimiter.
struct TextTable {
  char delimiter = 0;  ///< 0 if there is one column.
  /// All are of one width. They include the header, but not titles or empty rows.
  std::vector<TextRow> rows;
  std::optional<std::size_t> title_line;
  /// Whether the first row has a name that was looked for.
  bool is_named = false;
  /// Why the rows stop before the end of the file, starting with "line N: ". Empty if they do not.
  std::string fault;

  [[nodiscard]] std::size_t width() const { return rows.empty() ? 0 : rows[0].cells.size(); }
};

/// The best reading: one whose header has any of `names`, then one without a fault, then the
/// longest. `delimiter` is the value of --delimiter. If two are equally good, that is a fault.
TextTable find_text_table(std::span<const std::string> lines, std::span<const std::string> names,
                          std::optional<char> delimiter);

/// Whether the first row seems to name the columns.
bool starts_with_header(const TextTable& table);

}  // namespace margent::cli
