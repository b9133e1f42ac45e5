#include "grid.hpp"

namespace margent::cli {
namespace {

constexpr std::size_t column_gap = 2;

/// The places that it takes on a terminal, which fmt tells only by how it pads.
std::size_t display_width(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

std::vector<std::size_t> column_widths(const Grid& grid) {
  std::vector<std::size_t> widths;
  for (const auto& row : grid) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  return widths;
}

}  // namespace

std::string short_name(std::string_view name) {
  const std::string quoted = in_quotes(name);
  return quoted.substr(1, quoted.size() - 2);
}

std::string grid_text(const Grid& grid, std::string_view alignment) {
  const std::vector<std::size_t> widths = column_widths(grid);
  std::string text;
  for (const auto& row : grid) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      const bool to_right = alignment[std::min(i, alignment.size() - 1)] == '>';
      text.append(to_right ? padding + row[i] : row[i] + padding).append(column_gap, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

std::size_t grid_width(const Grid& grid) {
  std::size_t total = 0;
  for (const std::size_t width : column_widths(grid)) total += width + column_gap;
  return total - std::min(total, column_gap);
}

Grid grid_of(const Report& objects) {
  return grid_of(objects, [](const Report& value) {
    return value.is_string() ? short_name(value.get<std::string>())
           : value.is_null() ? "-"
                             : list_text(value);
  });
}

Grid grid_of(const Report& objects, std::string (*text_of)(const Report&)) {
  Grid grid(1);
  for (const Report& object : objects) {
    std::vector<std::string>& cells = grid.emplace_back();
    const auto add = [&](const std::string& name, const Report& value) {
      if (grid.size() == 2) grid[0].push_back(text_of(name));
      cells.push_back(text_of(value));
    };
    for (const auto& item : object.items()) {
      if (!item.value().is_object()) add(item.key(), item.value());
      if (item.key() != "kept") continue;
      for (const auto& kept : item.value().items()) add(kept.key(), kept.value());
    }
  }
  return grid;
}

}  // namespace margent::cli
