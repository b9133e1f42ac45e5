#include "table_block.hpp"

#include <algorithm>

#include "margent/line_blocks.hpp"

namespace margent::cli {
namespace {

/// A short row is filled with missing cells, so without a limit a small file could fill memory.
constexpr std::size_t most_lacking_cells = 100;
/// Totals and notes are looked for this near to the end of a block, which may be the file's.
constexpr std::size_t footer_bytes = 4096;

std::string_view first_filled(CellViews cells) {
  return *std::ranges::find_if_not(cells, &std::string_view::empty);
}

bool has_label(std::string_view cell, std::initializer_list<std::string_view> labels) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::contains(labels, folded(cell));
}

/// Whether the row would be a totals row or a note, if no data came after it.
bool may_be_footer(CellViews cells, std::size_t columns, bool is_apart) {
  const std::string_view first = first_filled(cells);
  if (columns < 2 || look_of(first) != CellLook::word) return false;
  const auto words = std::ranges::count(cells, CellLook::word, look_of);
  const auto values = std::ranges::count(cells, CellLook::value, look_of);
  if (values == 0) {
    const bool is_sentence =
        first.contains(':') || first.starts_with('*') || std::ranges::count(first, ' ') >= 3;
    if (cells.size() < columns) return words == 1 || is_apart || is_sentence;
    if (words == 1 && (is_apart || (is_sentence && columns > 2))) return true;
  }
  if (words > 1) return false;
  // The second kind are also the names of categories.
  return has_label(first,
                   {"total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal",
                    "somme", "suma", "итого", "всего", "合计", "总计", "合計", "總計", "합계"}) ||
         ((is_apart || std::ranges::count(cells, "") > 1) &&
          has_label(first, {"average", "mean", "median", "min", "max", "count", "平均"}));
}

}  // namespace

void TableRows::take_from(TableRows& later, std::size_t lines_before) {
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].take_from(later.columns[i]);
  for (const std::size_t line : later.lines) lines.push_back(lines_before + line);
  if (short_rows == 0) first_short_line = lines_before + later.first_short_line;
  short_rows += later.short_rows;
  later.lines.clear();
}

void TableBlock::parse(std::string_view text) {
  for (ColumnCells& column : rows.columns) column.clear();
  rows.lines.clear();
  rows.short_rows = lines = 0;
  held = {};
  error = nullptr;
  try {
    parse_rows(text);
  } catch (...) {
    error = std::current_exception();
  }
}

void TableBlock::parse_rows(std::string_view text) {
  TextLines source(text);
  const auto next_line = [&] {
    return source.empty() ? std::nullopt : std::optional(source.take());
  };
  const std::size_t content =
      text.find_last_not_of(std::string{layout_.delimiter, '\n', '\r', ' '}) + 1;
  is_blank = content == 0;
  const std::size_t near_end = text.size() - content + footer_bytes;
  TextLines after_data = source;
  std::size_t doubted_from = 0;  // Footers before this line have turned out to be rows.
  while (!source.empty()) {
    lines = source.number();
    const RowEnd end = split_row(splitter_, source.take(), next_line);
    if (end == RowEnd::bad_quote) throw DataError(open_quote_message());
    if (end == RowEnd::out_of_lines) {
      held.open_quote_line = lines + 1 - after_data.number();
      break;
    }
    const CellViews cells = splitter_.cells();
    const bool is_near_end =
        expects_footer && source.rest().size() < near_end && lines >= doubted_from;
    if (!layout_.is_row(cells)) {
      if (source.rest().size() >= footer_bytes && held.footer_line == 0) after_data = source;
    } else if (is_near_end && may_be_footer(cells, layout_.columns, lines > after_data.number())) {
      if (held.footer_line > 0) continue;
      held.footer_line = lines + 1 - after_data.number();
      held.footer = first_filled(cells);
    } else if (held.footer_line > 0) {
      held.footer_line = 0;
      doubted_from = source.number();
      source = after_data;
    } else {
      add_row(cells);
      after_data = source;
    }
  }
  lines = after_data.number();
  held.text = after_data.rest();
}

void TableBlock::add_row(CellViews cells) {
  if (cells.size() != layout_.columns) layout_.check_width(cells, most_lacking_cells);
  if (cells.size() < layout_.columns && rows.short_rows++ == 0) rows.first_short_line = lines + 1;
  for (std::size_t i = 0; i < rows.places.size(); ++i) {
    const std::size_t place = rows.places[i];
    rows.columns[i].add(place < cells.size() ? cells[place] : std::string_view());
  }
  rows.lines.push_back(lines + 1);
}

}  // namespace margent::cli
