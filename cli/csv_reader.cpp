#include "csv_reader.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cells.hpp"
#include "margent/error.hpp"

namespace margent::cli {
namespace {

/// The first row of numbers must be among this many lines.
constexpr std::size_t most_leading_lines = 100;
/// A quote that is never closed would otherwise take in all that follows.
constexpr std::size_t most_lines_in_a_row = 1000;

bool is_value(std::string_view cell) { return looks_numeric(cell) || parse_flag(cell).has_value(); }

/// What a line looks like under one delimiter.
struct Sketch {
  std::size_t cells = 0;
  std::size_t filled = 0;
  std::size_t numbers = 0;
  bool counts_up = false;  ///< 0, 1, 2, ..., as pandas names columns that have no names.

  [[nodiscard]] bool is_data() const { return filled >= 2 && 2 * numbers >= filled && !counts_up; }
};

Sketch sketch_of(const std::string* line, char delimiter) {
  if (line == nullptr) return {};
  CellSplitter splitter(delimiter);
  splitter.feed(*line);
  Sketch sketch{splitter.cells().size()};
  std::size_t counted = 0;
  for (const std::string& cell : splitter.cells()) {
    sketch.filled += cell.empty() ? 0 : 1;
    sketch.numbers += is_value(cell) ? 1 : 0;
    counted += cell == std::to_string(counted) ? 1 : 0;
  }
  sketch.counts_up = counted >= 3 && counted == sketch.numbers && counted + 1 >= sketch.filled;
  return sketch;
}

/// The first of the fullest lines before `end` that could head `columns` columns.
std::optional<std::size_t> find_header(Lines& lines, std::size_t end, char delimiter,
                                       std::size_t columns) {
  std::optional<std::size_t> header;
  std::size_t most = 1;
  for (std::size_t line = 0; line < end; ++line) {
    const Sketch sketch = sketch_of(lines.peek(line), delimiter);
    // A delimiter at the end of a line adds a cell.
    if (sketch.cells + 1 >= columns && sketch.filled > most && !sketch.is_data()) {
      header = line;
      most = sketch.filled;
    }
  }
  return header;
}

/// A title such as "Sales, 2024" has numbers too, but the table that follows it is wider.
bool is_title(Lines& lines, std::size_t line, char delimiter, const Sketch& sketch) {
  if (sketch.numbers == sketch.filled || sketch.numbers > 1) return false;
  do {
    ++line;
  } while (line < most_leading_lines && lines.peek(line) && trimmed(*lines.peek(line)).empty());
  return std::ranges::any_of(delimiters, [&](char other) {
    const Sketch next = sketch_of(lines.peek(line), other);
    return next.filled >= 2 && next.numbers == 0 && (other == delimiter || next.cells > 2);
  });
}

/// A header such as "400,410,420,y" is mostly numbers, but it has a word above a number.
bool has_word_above_number(Lines& lines, std::size_t line, char delimiter) {
  CellSplitter upper(delimiter);
  CellSplitter lower(delimiter);
  upper.feed(*lines.peek(line));
  for (std::size_t i = 0; i < upper.cells().size(); ++i) {
    const std::string& cell = upper.cells()[i];
    if (is_value(cell) || is_missing(cell)) continue;
    if (lower.cells().empty() && lines.peek(line + 1)) lower.feed(*lines.peek(line + 1));
    if (i < lower.cells().size() && is_value(lower.cells()[i])) return true;
  }
  return false;
}

/// In a table of one column, the line of its name or else of its first value. Only a blank line
/// tells a title and a name from a name and a bad value.
std::optional<std::size_t> find_lone_column(Lines& lines, std::size_t end) {
  std::optional<std::size_t> name;
  bool is_apart = true;
  for (std::size_t line = 0; line < end; ++line) {
    const Sketch sketch = sketch_of(lines.peek(line), ',');
    if (sketch.numbers > 0) return name.value_or(line);
    if (sketch.filled > 0 && is_apart) name = line;
    is_apart = sketch.filled == 0 || lines.peek(line)->starts_with('#');
  }
  return std::nullopt;
}

}  // namespace

const std::string* Lines::peek(std::size_t ahead) {
  while (ahead_.size() <= ahead) {
    const std::optional<std::string_view> line = reader_.next();
    if (!line) return nullptr;
    ahead_.emplace_back(*line);
  }
  return &ahead_[ahead];
}

std::optional<std::string_view> Lines::next() {
  ++number_;
  if (ahead_.empty()) {
    reading_ = true;
    const std::optional<std::string_view> line = reader_.next();
    reading_ = false;
    return line;
  }
  current_ = std::move(ahead_.front());
  ahead_.pop_front();
  return current_;
}

CellSplitter::CellSplitter(char delimiter, Quotes quotes)
    : parser_(new csv_parser(), [](csv_parser* parser) {
        csv_free(parser);
        delete parser;
      }) {
  csv_init(parser_.get(), CSV_REPALL_NL | (quotes == Quotes::strict ? CSV_STRICT : 0));
  if (quotes == Quotes::none) csv_set_quote(parser_.get(), '\0');
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), 1U << 16U);
}

bool CellSplitter::feed(std::string_view line) {
  if (std::exchange(complete_, false)) count_ = 0;
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    CellSplitter& splitter = *static_cast<CellSplitter*>(self);
    if (splitter.count_ == splitter.cells_.size()) splitter.cells_.emplace_back();
    splitter.cells_[splitter.count_++] = trimmed({static_cast<const char*>(text), size});
  };
  const auto on_row = [](int /*end*/, void* self) {
    static_cast<CellSplitter*>(self)->complete_ = true;
  };
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  for (const std::string_view part : {line, std::string_view("\n")}) {
    if (csv_parse(parser_.get(), part.data(), part.size(), on_cell, on_row, this) != part.size()) {
      if (has_fault()) return false;
      throw std::bad_alloc();
    }
  }
  cells_.resize(count_);
  return complete_;
}

bool CellSplitter::has_fault() const { return csv_error(parser_.get()) == CSV_EPARSE; }

CsvReader::Layout CsvReader::find_layout(Lines& lines, std::optional<bool> has_header) {
  std::size_t line = 0;
  for (; line < most_leading_lines && lines.peek(line) != nullptr; ++line) {
    if (lines.peek(line)->contains('\0')) {
      throw DataError("this is binary data, and not a table or a LIBSVM file");
    }
    for (const char delimiter : delimiters) {
      Sketch sketch = sketch_of(lines.peek(line), delimiter);
      sketch.counts_up &= line == 0 && !has_header;
      if (!sketch.is_data() || lines.peek(line)->starts_with('#')) continue;
      if (const auto header = find_header(lines, line, delimiter, sketch.cells)) {
        return {delimiter, sketch_of(lines.peek(*header), delimiter).cells, *header,
                has_header.value_or(true)};
      }
      if (is_title(lines, line, delimiter, sketch)) break;
      return {delimiter, sketch.cells, line,
              has_header ? *has_header : has_word_above_number(lines, line, delimiter)};
    }
  }
  // No row is mostly numbers. The widest reading gives the most useful errors.
  Layout widest;
  for (const char delimiter : delimiters) {
    const std::optional<std::size_t> header = find_header(lines, line, delimiter, 0);
    const std::size_t columns = header ? sketch_of(lines.peek(*header), delimiter).cells : 0;
    if (columns > widest.columns) widest = {delimiter, columns, *header, has_header.value_or(true)};
  }
  if (widest.columns > 0) return widest;
  if (const std::optional<std::size_t> first = find_lone_column(lines, line)) {
    return {',', 1, *first, has_header.value_or(sketch_of(lines.peek(*first), ',').numbers == 0)};
  }
  throw DataError(
      "this is neither a table with commas, semicolons or tabs between its cells, nor a LIBSVM "
      "file");
}

CsvReader::CsvReader(Lines& lines, std::optional<bool> has_header)
    : lines_(lines), layout_(find_layout(lines, has_header)), splitter_(layout_.delimiter) {
  for (std::size_t line = 0; line < layout_.first_line; ++line) lines.next();
  if (!layout_.has_header) return;
  read_record();
  header_ = splitter_.cells();
  layout_.columns = header_.size();
}

bool CsvReader::read_record() {
  const std::size_t first = lines_.number() + 1;
  while (const std::optional<std::string_view> line = lines_.next()) {
    if (splitter_.feed(*line)) return true;
    if (lines_.number() - first > most_lines_in_a_row) break;
  }
  if (lines_.number() == first) return false;
  splitter_ = CellSplitter(layout_.delimiter);
  throw DataError(fmt::format("a quote that opens in line {} is not closed", first));
}

const Cells* CsvReader::next() {
  const auto is_empty = [](const std::string& cell) { return cell.empty(); };
  while (read_record()) {
    const Cells& cells = splitter_.cells();
    // The header comes again where files were joined.
    if (std::ranges::all_of(cells, is_empty) || cells == header_) continue;
    if (cells.size() == columns()) return &cells;
    if (cells[0].starts_with('#')) continue;
    // Either the header or the row may end with a delimiter that the other lacks.
    const Cells& longer = cells.size() > columns() ? cells : header_;
    const std::size_t common = std::min(cells.size(), columns());
    if (longer.empty() || !std::all_of(longer.begin() + common, longer.end(), is_empty)) {
      throw DataError(fmt::format("the row has {} cells, and the table has {} columns",
                                  cells.size(), columns()));
    }
    padded_ = cells;
    padded_.resize(columns());
    return &padded_;
  }
  return nullptr;
}

}  // namespace margent::cli
