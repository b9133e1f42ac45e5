#include "table_sample.hpp"

#include <algorithm>
#include <map>

#include "cell_values.hpp"
#include "decoders.hpp"
#include "margent/error.hpp"

namespace margent::cli {
namespace {

constexpr std::size_t most_sample_lines = 100;
/// Of a wide table, a few rows say enough.
constexpr std::size_t most_sample_bytes = 1 << 18;
constexpr std::size_t fewest_sample_lines = 10;

/// The rows that start in these lines. The last may run on past them.
TableSample split_sample(Lines& lines, std::size_t begin, std::size_t end, char delimiter) {
  constexpr std::size_t most_lines_past_end = 100;
  TableSample sample{delimiter};
  CellSplitter splitter(delimiter);
  std::map<std::size_t, std::size_t> widths;
  bool is_apart = false;
  for (std::size_t at = begin; at < end;) {
    SampleRow row{.begin = at, .is_apart = is_apart};
    bool is_whole = splitter.feed(*lines.peek(at++));
    while (!is_whole && !splitter.has_fault() && at < end + most_lines_past_end && lines.peek(at)) {
      is_whole = splitter.feed(*lines.peek(at++));
    }
    row.cells = splitter.copies();
    if (!is_whole) row.cells.emplace_back("\"");  // Whoever reads the rows will report it.
    splitter.reset();
    row.end = at;
    for (const std::string& cell : row.cells) {
      const CellLook look = row.looks.emplace_back(look_of(cell));
      row.filled += look != CellLook::empty ? 1 : 0;
      row.values += look == CellLook::value ? 1 : 0;
      row.words += look == CellLook::word ? 1 : 0;
    }
    is_apart = row.filled == 0 || (row.cells.size() == 1 && is_comment(row.cells[0]));
    if (is_apart) continue;
    const std::size_t width = row.cells.size();
    if (width > 1 && ++widths[width] >= widths[sample.width]) sample.width = width;
    sample.rows.push_back(std::move(row));
  }
  return sample;
}

/// Whether the line is mostly numbers, and surely no title or header.
bool is_first_data(Lines& lines, std::size_t line) {
  return std::ranges::any_of(delimiters, [&](char delimiter) {
    CellSplitter splitter(delimiter);
    if (!splitter.feed(*lines.peek(line)) || is_comment(*lines.peek(line))) return false;
    const std::size_t width = splitter.cells().size();
    const auto count = [&](CellLook look) {
      return std::ranges::count(splitter.cells(), look, look_of);
    };
    const auto values = count(CellLook::value);
    const auto words = count(CellLook::word);
    if (width < 2 || values == 0 || values < words) return false;
    for (std::size_t earlier = 0; words > 0 && earlier < line; ++earlier) {
      splitter.reset();
      if (splitter.feed(*lines.peek(earlier)) && splitter.cells().size() + 1 >= width &&
          splitter.cells().size() >= 2 && count(CellLook::word) > 0) {
        return true;
      }
    }
    return words == 0;
  });
}

std::size_t count_sample_lines(Lines& lines, bool is_live) {
  std::size_t bytes = 0;
  std::size_t line = 0;
  while (line < most_sample_lines && (bytes < most_sample_bytes || line < fewest_sample_lines)) {
    const std::string* text = lines.peek(line);
    if (text == nullptr) break;
    try {
      check_is_text(*text);
    } catch (const DataError&) {
      while (lines.number() <= line) lines.next();
      throw;
    }
    bytes += text->size();
    ++line;
    if (is_live && is_first_data(lines, line - 1)) break;
  }
  return line;
}

/// A row counts if it is split, again if it has the usual width, and again if no cell of words has
/// another delimiter, as "5;2" has where 1,5;2,5 is split at its commas.
std::size_t merit_of(const TableSample& sample) {
  std::size_t merit = 0;
  for (const SampleRow& row : sample.rows) {
    if (row.cells.size() < 2 || is_comment(row.cells[0])) continue;
    bool is_clean = true;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      is_clean &= row.looks[i] != CellLook::word ||
                  row.cells[i].find_first_of(delimiters) == std::string::npos;
    }
    merit += 1 + (row.cells.size() == sample.width ? 1 : 0) + (is_clean ? 1 : 0);
  }
  return merit;
}

/// Whether the few rows that are split are only titles or slips.
bool is_mostly_unsplit(const TableSample& sample) {
  constexpr std::size_t most_notes_for_a_row = 5;
  std::size_t split = 0;
  std::size_t lone = 0;
  std::size_t lone_values = 0;
  for (const SampleRow& row : sample.rows) {
    split += row.cells.size() > 1 ? 1 : 0;
    lone += row.cells.size() == 1 && split > 0 ? 1 : 0;
    lone_values += row.cells.size() == 1 && split > 0 ? row.values : 0;
  }
  return split == 0 || lone_values > split || lone > most_notes_for_a_row * split;
}

/// Whether lines such as 1,5 are one number each. That takes some sign, such as one name above
/// them: alone they are as likely to be pairs.
bool has_lone_decimal_commas(Lines& lines, const TableSample& sample, unsigned habits) {
  if (sample.delimiter != ',' || (habits & clue::point) != 0) return false;
  const auto is_number = [&](const SampleRow& row) {
    return value_of(trimmed(*lines.peek(row.begin)), clue::comma).kind < CellKind::date;
  };
  const auto is_lone = [](const SampleRow& row) { return row.cells.size() == 1; };
  const auto first = std::ranges::find_if(sample.rows, is_number);
  const std::span<const SampleRow> body(first, sample.rows.end());
  if (body.empty() ||
      !std::ranges::all_of(body, [&](const auto& row) { return is_lone(row) || is_number(row); })) {
    return false;
  }
  if ((habits & clue::comma) != 0) return true;
  if (first != sample.rows.begin() && !first->is_apart) return is_lone(first[-1]);
  return std::ranges::any_of(body, [&](const SampleRow& row) {
    return is_lone(row) ? row.values > 0 : row.cells[1].size() > 1 && row.cells[1][0] == '0';
  });
}

/// Excel's first line "sep=;".
std::optional<char> hinted_delimiter(Lines& lines) {
  if (lines.peek(0) == nullptr) return std::nullopt;
  std::string_view line = *lines.peek(0);
  for (const std::string_view start : {utf8_mark, std::string_view("\"")}) {
    if (line.starts_with(start)) line.remove_prefix(start.size());
  }
  const bool is_hint = line.size() > 4 && line.starts_with("sep=") && delimiters.contains(line[4]);
  return is_hint ? std::optional(line[4]) : std::nullopt;
}

}  // namespace

CellLook look_of(std::string_view cell) {
  if (cell.empty()) return CellLook::empty;
  if (looks_numeric(cell) || parse_flag(cell)) return CellLook::value;
  return is_missing_number(cell) ? CellLook::missing : CellLook::word;
}

bool is_comment(std::string_view text) { return text.starts_with("# ") || text.starts_with("##"); }

TableSample sample_table(Lines& lines, const TableArguments& arguments, bool is_live) {
  const std::size_t end = count_sample_lines(lines, is_live);
  const std::optional<char> hint = hinted_delimiter(lines);
  const std::size_t begin = hint ? 1 : 0;
  if (const std::optional<char> known = arguments.delimiter ? arguments.delimiter_sign() : hint) {
    return split_sample(lines, begin, end, *known);
  }
  TableSample best;
  for (const char delimiter : delimiters) {
    bool occurs = false;
    for (std::size_t at = begin; at < end; ++at) occurs |= lines.peek(at)->contains(delimiter);
    if (!occurs) continue;
    TableSample sample = split_sample(lines, begin, end, delimiter);
    if (merit_of(sample) > merit_of(best)) best = std::move(sample);
  }
  if (has_lone_decimal_commas(lines, best, arguments.habits())) {
    return split_sample(lines, begin, end, ';');
  }
  return is_mostly_unsplit(best) ? split_sample(lines, begin, end, 0) : best;
}

}  // namespace margent::cli
