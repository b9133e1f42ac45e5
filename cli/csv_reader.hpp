// Reads a table row by row, in constant memory. It finds the delimiter and the header, passes over
// titles and empty rows, and reads no further ahead than it must, so that it can follow a live
// pipe.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "margent/lines.hpp"

struct csv_parser;

namespace margent::cli {

/// Lines, with a look ahead.
class Lines {
 public:
  explicit Lines(ByteSource source) : reader_(std::move(source)) {}

  /// The line that is this many after the next, or null past the end.
  const std::string* peek(std::size_t ahead);
  /// The result is valid until the next call.
  std::optional<std::string_view> next();
  /// Of the line that `next` gave last.
  [[nodiscard]] std::size_t number() const { return number_; }
  /// Whether the source itself gave an error, and not the content of a line.
  [[nodiscard]] bool has_failed() const { return reading_; }

 private:
  LineReader reader_;
  std::deque<std::string> ahead_;
  std::string current_;
  std::size_t number_ = 0;
  bool reading_ = false;
};

using Cells = std::vector<std::string>;

/// The delimiters that are looked for.
inline constexpr std::string_view delimiters = "\t;|,";

enum class Quotes {
  lenient,  ///< One that neither opens nor closes a cell is text.
  strict,   ///< Such a quote is a fault.
  none      ///< All are text.
};

/// Splits lines into trimmed cells.
class CellSplitter {
 public:
  explicit CellSplitter(char delimiter, Quotes quotes = Quotes::lenient);

  /// Returns false if a quoted cell goes on in the next line, or after a fault.
  bool feed(std::string_view line);
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] bool has_fault() const;

 private:
  std::shared_ptr<csv_parser> parser_;
  Cells cells_;
  std::size_t count_ = 0;
  bool complete_ = true;
};

/// Errors are `DataError`s without the file or the line.
class CsvReader {
 public:
  /// Unless `has_header` is given, a first row with few numbers is the header.
  CsvReader(Lines& lines, std::optional<bool> has_header);

  [[nodiscard]] char delimiter() const { return layout_.delimiter; }
  [[nodiscard]] std::size_t columns() const { return layout_.columns; }
  /// Empty if there is none.
  [[nodiscard]] const Cells& header() const { return header_; }

  /// `columns()` cells, valid until the next call, or null at the end.
  const Cells* next();

 private:
  struct Layout {
    char delimiter = ',';
    std::size_t columns = 0;
    std::size_t first_line = 0;  ///< How many come before the header, or else the first row.
    bool has_header = false;
  };

  static Layout find_layout(Lines& lines, std::optional<bool> has_header);
  bool read_record();

  Lines& lines_;
  Layout layout_;
  CellSplitter splitter_;
  Cells header_;
  Cells padded_;
};

}  // namespace margent::cli
