#include "table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "cell_values.hpp"
#include "input.hpp"
#include "margent/table.hpp"

namespace margent::cli {
namespace {

/// The header must be among this many rows with content.
constexpr std::size_t most_rows_to_header = 50;

/// 0, 1, 2, ..., as pandas names columns that have no names, or years in a row.
bool counts_up(const SampleRow& row) {
  constexpr std::size_t fewest = 3;
  constexpr int first_year = 1900;
  constexpr int last_year = 2100;
  const std::size_t at = std::ranges::find(row.looks, CellLook::value) - row.looks.begin();
  if (row.values < fewest || at + row.values > row.cells.size()) return false;
  const int start = parse<int>(row.cells[at]).value_or(-1);
  if (start != 0 && (start < first_year || start > last_year)) return false;
  for (std::size_t i = 0; i < row.values; ++i) {
    if (row.cells[at + i] != std::to_string(start + i)) return false;
  }
  return true;
}

/// A header has words where the rows below it have numbers.
class HeaderFinder {
 public:
  HeaderFinder(const TableSample& sample, std::span<const std::string> names)
      : rows_(sample.rows), width_(sample.width), is_numeric_(sample.width) {
    for (const std::string& name : names) names_.insert(folded(name));
    names_.erase("");
    const std::span<const SampleRow> lower = rows_.subspan(rows_.size() / 2);
    for (std::size_t column = 0; column < width_; ++column) {
      const auto count = [&](CellLook look) {
        return std::ranges::count(lower, look, [&](const auto& row) { return row.look(column); });
      };
      const auto values = count(CellLook::value);
      is_numeric_[column] = values > 0 && values >= count(CellLook::word);
      numeric_ += is_numeric_[column] ? 1 : 0;
      used_ += count(CellLook::empty) < std::ssize(lower) ? 1 : 0;
    }
  }

  [[nodiscard]] std::optional<std::size_t> header() const {
    if (width_ == 1) return lone_name();
    std::optional<std::size_t> best;
    bool is_past_data = false;
    for (std::size_t at = 0; at < std::min(rows_.size(), most_rows_to_header); ++at) {
      if (is_past_data ? starts_anew(at) : may_be_header(at)) {
        const bool wins_ties = best && is_comment(rows_[*best].cells[0]);
        if (!best || rank(at) > rank(*best) || (wins_ties && rank(at) == rank(*best))) best = at;
      }
      is_past_data |= is_data(rows_[at]);
    }
    return best;
  }

  /// In a table with no header: the first row that is no title.
  [[nodiscard]] std::size_t first_row() const {
    const auto found = std::ranges::find_if(rows_, [&](const SampleRow& row) {
      return !is_comment(row.cells[0]) &&
             (is_data(row) || (row.cells.size() == width_ && (row.filled > 1 || row.words == 0)));
    });
    return found == rows_.end() ? 0 : found - rows_.begin();
  }

  /// How many of the names that are looked for it has. Numbers count only if all are there.
  [[nodiscard]] std::size_t names_in(const SampleRow& row) const {
    std::unordered_set<std::string> found;
    bool has_word = false;
    for (std::size_t i = 0; i < row.cells.size() && !names_.empty(); ++i) {
      std::string name = folded(row.cells[i]);
      if (!names_.contains(name)) continue;
      found.insert(std::move(name));
      has_word |= row.looks[i] != CellLook::value;
    }
    return has_word || (found.size() > 1 && found.size() == names_.size()) ? found.size() : 0;
  }

  /// Such as ",kg,cm": short words above numbers, and nothing above text.
  [[nodiscard]] bool is_units(std::size_t at) const {
    constexpr std::size_t longest = 16;
    if (width_ == 1 || at + 1 >= rows_.size() || rows_[at].values > 0) return false;
    const SampleRow& row = rows_[at];
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      if (cell.empty() || cell == "-" || cell[0] == '(' || cell[0] == '[') continue;
      if (i >= width_ || !is_numeric_[i] || cell.size() > longest || is_missing(cell)) return false;
    }
    return above_numbers(row, CellLook::word) + above_numbers(row, CellLook::missing) > 0;
  }

 private:
  [[nodiscard]] std::size_t above_numbers(const SampleRow& row, CellLook look) const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < std::min(width_, row.looks.size()); ++i) {
      count += is_numeric_[i] && row.looks[i] == look ? 1 : 0;
    }
    return count;
  }

  [[nodiscard]] bool is_full(const SampleRow& row) const { return 2 * row.filled > used_; }

  [[nodiscard]] bool is_data(const SampleRow& row) const {
    return is_full(row) && above_numbers(row, CellLook::value) > 0 &&
           above_numbers(row, CellLook::word) == 0 && !is_comment(row.cells[0]);
  }

  [[nodiscard]] bool may_be_header(std::size_t at) const {
    const SampleRow& row = rows_[at];
    if (row.cells.size() < 2 || (row.filled < 2 && row.filled + 1 < width_)) return false;
    if (names_in(row) > 0) return true;
    const bool is_last = at + 1 == rows_.size();
    // A row that is too narrow is a title, unless the data follows at once.
    if (row.cells.size() + 1 < width_ && (row.values > 0 || is_last || rows_[at + 1].is_apart)) {
      return false;
    }
    if (numeric_ == 0) return at == first_full_row() && !recurs(at);
    return above_numbers(row, CellLook::word) > 0 || (at == first_row() && counts_up(row));
  }

  /// Details of an export, such as "Year,2024", look like data, but a header then sets itself off.
  [[nodiscard]] bool starts_anew(std::size_t at) const {
    const SampleRow& row = rows_[at];
    const bool is_set_off = row.is_apart || rows_[at - 1].filled < row.filled;
    return is_set_off && row.values == 0 && above_numbers(row, CellLook::word) == numeric_ &&
           at + 1 < rows_.size() && is_data(rows_[at + 1]) &&
           (row.is_apart || numeric_ > 1 || names_in(row) > 0);
  }

  [[nodiscard]] std::size_t first_full_row() const {
    const auto is_start = [&](const SampleRow& row) {
      const bool is_title = &row != &rows_.back() && (&row)[1].is_apart && &row == rows_.data();
      return is_full(row) && row.cells.size() > 1 && !is_comment(row.cells[0]) &&
             (!is_title || row.filled >= (&row)[1].filled);
    };
    return std::ranges::find_if(rows_, is_start) - rows_.begin();
  }

  /// Whether most of its cells come again below, as categories do and names do not.
  [[nodiscard]] bool recurs(std::size_t at) const {
    const Cells& top = rows_[at].cells;
    std::size_t count = 0;
    for (std::size_t i = 0; i < top.size(); ++i) {
      const auto has_it = [&](const SampleRow& row) {
        return i < row.cells.size() && row.cells[i] == top[i] && row.cells != top;
      };
      count += !top[i].empty() && std::ranges::any_of(rows_.subspan(at + 1), has_it) ? 1 : 0;
    }
    return 2 * count > rows_[at].filled;
  }

  [[nodiscard]] std::tuple<std::size_t, std::size_t> rank(std::size_t at) const {
    const SampleRow& row = rows_[at];
    // A column of row numbers has no name.
    const std::size_t unnamed = row.cells[0].empty() ? 1 : 0;
    return {names_in(row), 2 * (row.filled + unnamed) + row.words + unnamed};
  }

  /// Only an empty line tells a title and a name from a name and a bad value.
  [[nodiscard]] std::optional<std::size_t> lone_name() const {
    std::optional<std::size_t> name;
    for (std::size_t at = 0; at < rows_.size() && rows_[at].values == 0; ++at) {
      if (names_in(rows_[at]) > 0) return at;
      const bool may_follow_title = numeric_ > 0 || at == 1;
      if (rows_[at].words > 0 && (at == 0 || (rows_[at].is_apart && may_follow_title))) name = at;
    }
    return name;
  }

  std::span<const SampleRow> rows_;
  std::size_t width_;
  std::unordered_set<std::string> names_;
  std::vector<bool> is_numeric_;
  std::size_t numeric_ = 0;
  std::size_t used_ = 0;
};

/// Without the last columns that have no name and little in them, as closing delimiters leave.
std::size_t count_columns(const TableLayout& layout, std::span<const SampleRow> body,
                          bool is_live) {
  std::size_t columns = layout.columns;
  for (; columns > 1; --columns) {
    const std::size_t filled = std::ranges::count_if(
        body, [&](const SampleRow& row) { return row.look(columns - 1) != CellLook::empty; });
    const bool is_unused = layout.header.empty()
                               ? filled == 0 && body.size() > 1 && !is_live
                               : layout.header[columns - 1].empty() && 2 * filled <= body.size();
    if (!is_unused) break;
  }
  return columns;
}

bool is_empty_cell(std::string_view cell) { return cell.empty(); }

}  // namespace

TableLayout find_layout(Lines& lines, const TableArguments& arguments,
                        std::span<const std::string> names, bool is_live) {
  const TableSample sample = sample_table(lines, arguments, is_live);
  if (sample.rows.empty()) throw DataError("the input is empty: it ends without a sample");
  const HeaderFinder finder(sample, names);
  const std::optional<std::size_t> header = finder.header();
  std::size_t first = header.value_or(finder.first_row());
  const SampleRow& top = sample.rows[first];
  TableLayout layout{sample.delimiter, sample.width};
  layout.lines_before_rows = top.begin;
  if (arguments.header.value_or(header.has_value()) && top.cells.back() != "\"") {
    layout.header = top.cells;
    layout.columns = top.cells.size();
    layout.header_line = top.begin + 1;
    layout.header_is_doubtful =
        !arguments.header && top.values > 0 && !counts_up(top) && finder.names_in(top) == 0;
    layout.lines_before_rows = top.end;
    if (finder.is_units(++first)) {
      layout.units_line = sample.rows[first].begin + 1;
      layout.lines_before_rows = sample.rows[first++].end;
    }
  }
  if (layout.columns > max_table_columns) {
    while (lines.number() <= top.begin) lines.next();
    throw DataError(
        fmt::format("the table has more than {} columns, which is the limit", max_table_columns));
  }
  layout.columns = count_columns(layout, std::span(sample.rows).subspan(first), is_live);
  return layout;
}

bool TableLayout::is_row(CellViews cells) const {
  if (cells[0].empty() && std::ranges::all_of(cells, is_empty_cell)) return false;
  if (cells[0].starts_with('#')) {
    const bool fits = cells.size() == columns || cells.size() == header.size();
    if (cells.size() == 1 ? !fits || is_comment(cells[0]) : !fits && is_comment(cells[0])) {
      return false;
    }
  }
  return !std::ranges::equal(cells, header);
}

void TableLayout::check_width(CellViews cells, std::size_t most_lacking) const {
  const std::size_t room = std::min(std::max(columns, header.size()), cells.size());
  if (cells.size() + most_lacking >= columns &&
      std::ranges::all_of(cells.subspan(room), is_empty_cell)) {
    return;
  }
  throw DataError(fmt::format(
      "the row has {} cells, and the table has {} columns{}", cells.size(), columns,
      cells.size() < columns
          ? ""
          : "; a cell that has the delimiter must be in quotes, or else pass --delimiter"));
}

std::string open_quote_message(std::string_view where) {
  return fmt::format(
      "a quote opens a cell {}, and is not closed where a cell ends, within {} lines and {} MiB; "
      "inside quotes, write a quote twice",
      where, most_lines_in_a_row, most_bytes_in_several_lines >> 20U);
}

}  // namespace margent::cli
