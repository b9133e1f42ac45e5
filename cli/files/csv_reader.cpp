#include "csv_reader.hpp"

#include <fmt/format.h>

#include "margent/error.hpp"

namespace margent::cli {

CsvReader::CsvReader(Lines& lines, const TableArguments& arguments)
    : lines_(lines),
      layout_(find_layout(lines, arguments, std::array{arguments.target.value_or("")}, true)),
      splitter_(layout_.delimiter) {
  for (std::size_t line = 0; line < layout_.lines_before_rows; ++line) lines.next();
}

CellViews CsvReader::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    const std::size_t first = lines_.number();
    if (split_row(splitter_, *line, [&] { return lines_.next(); }) != RowEnd::whole) {
      throw DataError(open_quote_message(fmt::format("in line {}", first)));
    }
    if (!layout_.is_row(splitter_.cells())) continue;
    // A short row may have been cut off, and a stream cannot take back what it has learned.
    layout_.check_width(splitter_.cells(), 0);
    return splitter_.cells();
  }
  return {};
}

}  // namespace margent::cli
