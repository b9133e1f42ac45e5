#include "text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "cell_values.hpp"
#include "columns.hpp"
#include "margent/error.hpp"

namespace margent::cli {
namespace {

/// How many lines with content may come before the header.
constexpr std::size_t most_titles = 5;
/// Short rows are padded, so without a limit one long row could make every row long.
constexpr std::size_t most_closing_delimiters = 100;

std::size_t count_filled(std::span<const std::string> cells) {
  return cells.size() - std::ranges::count(cells, "");
}

/// Gives the rows from some line on. Quotes are read as in CSV wherever that makes a whole row.
class RowSplitter {
 public:
  RowSplitter(std::span<const std::string> lines, char delimiter)
      : lines_(lines),
        delimiter_(delimiter),
        quoted_(delimiter),
        literal_(delimiter, Quotes::none) {}

  /// The row that starts at `lines[at]`, and has the cells of `first` if that is not empty. It
  /// moves `at` past the row. Throws a `DataError` with the cause alone.
  Cells read(std::size_t& at, const Cells& first) {
    const bool is_closed = quoted_.feed(lines_[at]);
    Cells cells = quoted_.copies();
    quoted_.reset();
    if (is_closed && fits(cells, first)) {
      ++at;
      return cells;
    }
    if (!is_closed) {
      if (std::optional<Cells> longer = read_several_lines(at, first)) return std::move(*longer);
    }
    // Most programs that write tabs leave quotes as they are. Elsewhere only a pair can be text.
    const bool may_be_text = delimiter_ == '\t' || std::ranges::count(lines_[at], '"') % 2 == 0;
    if (Cells literal = literal_cells(at); may_be_text && fits(literal, first)) {
      ++at;
      return literal;
    }
    if (!is_closed) {
      throw DataError(
          "a quote opens a cell here, and is not closed where the cell should end; inside quotes, "
          "write a quote twice");
    }
    throw DataError(fmt::format(
        "the table has {} columns, and this row has {}; text that has the delimiter or a line "
        "break must be in quotes",
        first.size(), cells.size()));
  }

 private:
  /// Either row may end with delimiters that the other lacks.
  static bool fits(const Cells& cells, const Cells& first) {
    if (first.empty() || count_filled(cells) == 0 || cells.size() == first.size()) return true;
    const std::size_t common = std::min(cells.size(), first.size());
    const Cells& longer = cells.size() > common ? cells : first;
    return common >= 2 && longer.size() - common <= most_closing_delimiters &&
           count_filled(std::span(longer).subspan(common)) == 0;
  }

  Cells literal_cells(std::size_t at) {
    literal_.feed(lines_[at]);
    return literal_.copies();
  }

  /// Whether the lines are whole rows by themselves, between two stray quotes.
  bool are_rows(std::size_t begin, std::size_t end) {
    const std::size_t width = literal_cells(begin).size();
    for (std::size_t at = begin + 1; at < end; ++at) {
      if (!trimmed(lines_[at]).empty() && literal_cells(at).size() != width) return false;
    }
    return width >= 2;
  }

  std::optional<Cells> read_several_lines(std::size_t& at, const Cells& first) {
    CellSplitter splitter(delimiter_);
    std::size_t end = at;
    bool is_closed = false;
    while (!is_closed && end < lines_.size() && !splitter.has_fault() &&
           (first.empty() || splitter.cells().size() <= first.size())) {
      is_closed = splitter.feed(lines_[end++]);
    }
    if (!is_closed || !fits(splitter.copies(), first) ||
        (delimiter_ == '\t' && are_rows(at, end))) {
      return std::nullopt;
    }
    at = end;
    return splitter.copies();
  }

  std::span<const std::string> lines_;
  char delimiter_;
  CellSplitter quoted_;
  CellSplitter literal_;
};

/// Where the table starts: at a line with one of the names, or else the first that has two cells.
/// A line with one filled cell is a title only if the next line is a header, which is seen later.
std::optional<std::size_t> find_start(std::span<const std::string> lines,
                                      std::span<const std::string> names, TextTable& table) {
  std::optional<std::size_t> start;
  std::optional<std::size_t> first;
  std::size_t titles = 0;
  for (std::size_t at = 0; at < lines.size() && titles <= most_titles; ++at) {
    CellSplitter splitter(table.delimiter);
    const bool is_closed = splitter.feed(lines[at]);
    const Cells cells = splitter.copies();
    if (is_closed && count_filled(cells) == 0) continue;
    first = first.value_or(at);
    const Columns columns(cells, cells.size());
    table.is_named = (cells.size() >= 2 || table.delimiter == 0) &&
                     std::any_of(names.begin(), names.end(),
                                 [&](const std::string& name) { return columns.named(name); });
    if (table.is_named) return at;
    if (table.delimiter == 0) return std::nullopt;
    if (!start && (cells.size() >= 2 || !is_closed)) start = at;
    ++titles;
  }
  if (start && start != first) table.title_line = *first + 1;
  return start;
}

void drop_empty_last_columns(std::vector<TextRow>& rows) {
  std::size_t width = 2;
  for (const TextRow& row : rows) {
    for (std::size_t column = width; column < row.cells.size(); ++column) {
      if (!row.cells[column].empty()) width = column + 1;
    }
  }
  for (TextRow& row : rows) row.cells.resize(std::min(width, row.cells.size()));
}

TextTable split_table(std::span<const std::string> lines, std::span<const std::string> names,
                      char delimiter) {
  TextTable table;
  table.delimiter = delimiter;
  RowSplitter splitter(lines, delimiter);
  Cells first;
  for (std::size_t at = find_start(lines, names, table).value_or(lines.size());
       at < lines.size();) {
    TextRow row{at + 1, {}};
    try {
      row.cells = splitter.read(at, first);
    } catch (const DataError& error) {
      table.fault = fmt::format("line {}: {}", row.line, error.what());
      break;
    }
    if (count_filled(row.cells) == 0) continue;
    if (first.empty()) first = row.cells;
    if (first.size() < 2 && delimiter != 0) return {};
    row.cells.resize(first.size());
    table.rows.push_back(std::move(row));
  }
  drop_empty_last_columns(table.rows);
  // A title may have been padded to the table's width.
  if (!table.is_named && table.rows.size() > 2 && count_filled(table.rows[0].cells) == 1) {
    TextTable rest = table;
    rest.rows.erase(rest.rows.begin());
    if (starts_with_header(rest)) return rest;
  }
  return table;
}

/// How a column's first cell compares with those below it.
struct ColumnTop {
  bool recurs = false;
  bool heads_numbers = true;
  bool stands_out = false;
};

ColumnTop look_at_top(const std::string& top, std::span<const Cells* const> below,
                      std::size_t column) {
  std::unordered_set<std::string_view> distinct;
  std::size_t cells = 0;
  std::size_t bytes = 0;
  ColumnTop result;
  for (const Cells* row : below) {
    const std::string& cell = (*row)[column];
    if (is_missing(cell)) continue;
    result.recurs |= cell.size() == top.size() && folded(cell) == folded(top);
    result.heads_numbers = result.heads_numbers && looks_numeric(cell);
    distinct.insert(cell);
    ++cells;
    bytes += cell.size();
  }
  result.heads_numbers &= cells > 0;
  result.stands_out = cells > 0 && (2 * distinct.size() <= cells || bytes > 2 * cells * top.size());
  return result;
}

}  // namespace

TextTable find_text_table(std::span<const std::string> lines, std::span<const std::string> names,
                          std::optional<char> delimiter) {
  if (delimiter) return split_table(lines, names, *delimiter);
  const auto merit = [](const TextTable& table) {
    const bool is_whole = table.fault.empty() && !table.rows.empty();
    // A tab is so rare in text that it needs to part only a few rows.
    const bool has_tabs = table.delimiter == '\t' && (is_whole || table.rows.size() >= 3);
    return std::tuple(table.is_named, has_tabs, is_whole, table.rows.size(), !table.fault.empty());
  };
  TextTable best = split_table(lines, names, 0);
  bool is_tied = false;
  for (const char candidate : delimiters) {
    TextTable table = split_table(lines, names, candidate);
    is_tied = merit(table) == merit(best) || (is_tied && merit(table) < merit(best));
    if (merit(table) > merit(best)) best = std::move(table);
  }
  if (is_tied && best.fault.empty() && !best.rows.empty()) {
    best.fault =
        fmt::format("line {}: two delimiters fit every row; pass --delimiter", best.rows[0].line);
  }
  return best;
}

bool starts_with_header(const TextTable& table) {
  constexpr std::size_t longest_name = 32;
  constexpr std::ptrdiff_t most_spaces = 2;
  const Cells& top = table.rows.at(0).cells;
  std::vector<const Cells*> below;
  for (const TextRow& row : table.rows) {
    if (row.cells != top) below.push_back(&row.cells);
  }
  bool counts_up = true;  // As pandas names columns that have no names.
  bool is_like_names = true;
  bool stands_out = false;
  for (std::size_t column = 0; column < top.size(); ++column) {
    const std::string& cell = top[column];
    counts_up &= cell == std::to_string(column);
    const ColumnTop found = look_at_top(cell, below, column);
    const bool is_word = !is_missing(cell) && !looks_numeric(cell);
    if (is_word && found.heads_numbers) return true;
    is_like_names &= (is_word || (column == 0 && top.size() > 2 && cell.empty())) &&
                     !found.recurs && cell.size() <= longest_name &&
                     std::ranges::count(cell, ' ') <= most_spaces;
    stands_out |= found.stands_out;
  }
  return counts_up || (is_like_names && stands_out);
}

}  // namespace margent::cli
