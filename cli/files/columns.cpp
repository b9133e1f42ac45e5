#include "columns.hpp"

#include <map>

#include "input.hpp"
#include "margent/cells.hpp"
#include "output.hpp"

namespace margent::cli {

std::string Columns::name_of(std::size_t column) const {
  return "column " + (has_header() ? in_quotes(header_[column]) : std::to_string(column + 1));
}

std::vector<std::string> Columns::names_of(std::span<const std::size_t> columns) const {
  std::vector<std::string> names;
  for (const std::size_t column : columns) {
    if (has_header()) names.push_back(header_[column]);
  }
  return names;
}

std::optional<std::size_t> Columns::named(const std::string& name) const {
  return headings_.find(name);
}

std::size_t Columns::find(std::string_view flag, const std::string& name) const {
  if (const std::optional<std::size_t> column = named(name)) return *column;
  const std::optional<std::size_t> number = parse<std::size_t>(name);
  if (number && *number >= 1 && *number <= count_) return *number - 1;
  std::string choices =
      has_header() ? "its columns are"
      : number     ? fmt::format("it has {}, numbered from 1", count_)
                   : "it seems to have no header, so give a number from 1, or pass --header";
  for (std::size_t i = 0; i < std::min<std::size_t>(header_.size(), 30); ++i) {
    choices += (i == 0 ? " " : ", ") + in_quotes(header_[i]);
  }
  throw DataError(
      fmt::format("the table has no column {} for {}; {}", in_quotes(name), flag, choices));
}

std::vector<std::size_t> Columns::all_but(std::span<const std::size_t> taken) const {
  std::vector<bool> left_out(count_);
  // A first column with no name numbers the rows, and a last one comes of a closing delimiter.
  if (has_header() && header_.front().empty()) left_out.front() = true;
  for (std::size_t i = header_.size(); i > 0 && header_[i - 1].empty(); --i) left_out[i - 1] = true;
  for (const std::size_t column : taken) left_out[column] = true;
  std::vector<std::size_t> rest;
  for (std::size_t column = 0; column < count_; ++column) {
    if (!left_out[column]) rest.push_back(column);
  }
  return rest;
}

std::vector<std::size_t> Columns::matching(std::span<const std::string> names,
                                           std::span<const std::size_t> among,
                                           std::string_view owner) const {
  // Names that repeat, or are empty, go in order.
  std::multimap<std::string_view, std::size_t> unused;
  for (const std::size_t column : among) unused.emplace(header_[column], column);
  const auto take = [&](std::string_view name) -> std::optional<std::size_t> {
    const auto found = unused.lower_bound(name);
    if (found == unused.end() || found->first != name) return std::nullopt;
    return unused.extract(found).mapped();
  };
  // Exact names go first, so that "x" cannot take the place of "X".
  std::vector<std::optional<std::size_t>> exact;
  exact.reserve(names.size());
  for (const std::string& name : names) exact.push_back(take(name));
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    std::optional<std::size_t> column = exact[columns.size()];
    if (!column) column = named(name).and_then([&](std::size_t at) { return take(header_[at]); });
    if (!column) {
      throw DataError(
          fmt::format("{} has the feature {}, and the table does not", owner, in_quotes(name)));
    }
    columns.push_back(*column);
  }
  return columns;
}

}  // namespace margent::cli
