// Reads a table's rows into typed columns, all at once or a chunk at a time, on every core.
#pragma once

#include <memory>

#include "column_cells.hpp"
#include "data_file.hpp"

namespace margent::cli {

/// Rows of a table. The base has `name` and each row's line, for `with_locations`, and the `notes`
/// that a model should keep, so that it reads a later 03/04/2025 or 1.234 as training would have.
struct TableFile : SampleFile {
  Table table = {};
  /// The columns given to `TableReader::keep`, as text that is only trimmed.
  std::vector<Column> kept = {};
};

/// Errors name the file and the line.
class TableReader {
 public:
  /// Reads up to the header, and takes the file's text. The names of --target and of `model`'s
  /// columns help to find the header. Columns in --ignore start as `skip`, and the rest as `infer`.
  explicit TableReader(DataFile& file, const Model* model = nullptr);
  ~TableReader();

  /// The columns, with no rows. Names that repeat or are empty have been told apart.
  [[nodiscard]] const Table& header() const;

  /// Before any rows are read: how to read a column, and which to give in `TableFile::kept` too.
  void set(std::size_t column, Reading reading);
  void keep(std::size_t column);

  /// Leaves out a last row that has the sums of the others, as `read_all` always does.
  void leave_out_sums();

  /// Every row. Throws if there is none.
  TableFile read_all();
  /// The next few megabytes of rows, or false at the end. Throws if the table has no row at all.
  bool next(TableFile& chunk);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace margent::cli
