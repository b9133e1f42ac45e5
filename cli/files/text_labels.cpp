#include "text_labels.hpp"

#include <cctype>
#include <cmath>
#include <unordered_map>

#include "cell_values.hpp"
#include "labels.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

/// The same for names that differ only in Unicode's forms, in case, or by a closing full stop.
std::vector<std::string> likeness_of(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  // As one word, in which no lone letter or sign is lost.
  std::string word = "xx";
  for (const unsigned char c : name) {
    word += c < 0x80 && std::isalnum(c) == 0 ? fmt::format("x{:x}", c) : std::string(1, c);
  }
  return tokens_of(word);
}

/// For each class, the first row that has its commonest spelling.
std::vector<std::size_t> find_spellings(std::span<const std::string> cells) {
  std::unordered_map<std::string_view, std::size_t> counts;
  for (const std::string& cell : cells) ++counts[cell];
  std::unordered_map<std::string, std::size_t> places;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const auto [place, is_new] = places.try_emplace(label_key(cells[row]), rows.size());
    if (is_new) rows.push_back(row);
    if (counts[cells[row]] > counts[cells[rows[place->second]]]) rows[place->second] = row;
  }
  return rows;
}

/// `rows` has a row of each class.
void warn_of_odd_classes(const SampleFile& samples, std::span<const std::size_t> rows) {
  constexpr std::size_t fewest_to_judge = 10;
  const std::vector<std::string>& cells = samples.labels;
  if (2 * rows.size() > cells.size() && rows.size() >= fewest_to_judge) {
    return warn(fmt::format("{}: {} rows have {} different labels, such as {}; check --target",
                            samples.name, cells.size(), rows.size(), in_quotes(cells[0])));
  }
  if (2 * rows.size() < cells.size() && std::ranges::count(samples.y, samples.y[0]) == 1) {
    warn(fmt::format("{}: no other row has the class {}; if this is a header, pass --header",
                     samples.place_of(0), in_quotes(cells[0])));
  }
  std::map<std::vector<std::string>, std::size_t> seen;
  for (const std::size_t row : rows) {
    const auto [other, is_new] = seen.emplace(likeness_of(cells[row]), row);
    if (is_new) continue;
    return warn(fmt::format("{}: {} is spelled unlike {} in line {}, so they are two classes",
                            samples.place_of(row), in_quotes(cells[row]),
                            in_quotes(cells[other->second]), samples.lines[other->second]));
  }
}

}  // namespace

void read_quantities(const TableArguments& table, SampleFile& samples) {
  ValueReader numbers(table.habits(), false);
  std::size_t row = 0;
  try {
    for (; row < samples.labels.size(); ++row) numbers.observe(samples.labels[row]);
    for (row = 0; row < samples.labels.size(); ++row) {
      const std::optional<double> number = numbers.number(samples.labels[row]);
      if (!number || !std::isfinite(*number)) {
        throw DataError("the target must be a finite number, got " +
                        in_quotes(samples.labels[row]));
      }
      samples.y.push_back(*number);
    }
  } catch (const DataError& error) {
    throw DataError(row, error.what());
  }
}

std::vector<std::string> read_classes(SampleFile& samples) {
  const std::vector<std::string>& cells = samples.labels;
  if (std::all_of(cells.begin(), cells.end(),
                  [](const auto& cell) { return parse_number(cell); })) {
    for (const std::string& cell : cells) samples.y.push_back(*parse_number(cell));
    return {};
  }
  const std::vector<std::size_t> rows = find_spellings(cells);
  std::vector<std::string> names(rows.size());
  for (std::size_t c = 0; c < rows.size(); ++c) names[c] = cells[rows[c]];
  std::ranges::sort(names);
  const ClassFinder classes(names);
  for (const std::string& cell : cells) samples.y.push_back(*classes.find(cell));
  warn_of_odd_classes(samples, rows);
  return names;
}

}  // namespace margent::cli
