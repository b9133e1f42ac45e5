#include "text_labels.hpp"

#include <cmath>
#include <numeric>

#include "labels.hpp"
#include "number_table.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

/// "1.0" and "+1" are the class 1.
std::string class_key(const std::string& cell) {
  const std::optional<double> number = parse_number(cell);
  return number ? number_text(*number + 0.0) : key_of(cell);
}

}  // namespace

ClassFinder::ClassFinder(std::span<const double> labels, std::span<const std::string> names) {
  for (std::size_t c = 0; c < labels.size(); ++c) {
    const std::string name = names.empty() ? number_text(labels[c]) : names[c];
    labels_[name] = labels[c];
    labels_.emplace(class_key(name), labels[c]);
  }
}

std::optional<double> ClassFinder::find(const std::string& cell) const {
  auto found = labels_.find(cell);
  if (found == labels_.end()) found = labels_.find(class_key(cell));
  return found == labels_.end() ? std::nullopt : std::optional(found->second);
}

void read_quantities(const TableArguments& table, SampleFile& samples) {
  NumberReader numbers(mark_named(table.decimal), false);
  std::size_t row = 0;
  try {
    for (; row < samples.labels.size(); ++row) numbers.observe(samples.labels[row]);
    for (row = 0; row < samples.labels.size(); ++row) {
      const std::optional<double> number = numbers.read(samples.labels[row]);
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
  std::unordered_map<std::string, std::size_t> counts;
  std::vector<std::string> names;  // Each as it is first written.
  for (const std::string& cell : cells) {
    if (counts[class_key(cell)]++ == 0) names.push_back(cell);
  }
  if (2 * names.size() < cells.size() && counts[class_key(cells[0])] == 1) {
    warn(fmt::format("{}: no other row has the class {}; if this is a header, pass --header",
                     samples.place_of(0), in_quotes(cells[0])));
  }
  std::sort(names.begin(), names.end());
  std::vector<double> labels(names.size());
  std::iota(labels.begin(), labels.end(), 0);
  const ClassFinder classes(labels, names);
  for (const std::string& cell : cells) samples.y.push_back(*classes.find(cell));
  return names;
}

}  // namespace margent::cli
