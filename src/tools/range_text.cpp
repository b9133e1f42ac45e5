// The text of a range file, and its ranges as a model's scaling step.
#include <map>

#include "data/model_checks.hpp"
#include "margent/range_file.hpp"
#include "tools/text_file.hpp"

namespace margent {
namespace {

void check_interval(const Interval& interval, std::string_view what, bool may_be_a_point) {
  if (interval.lowest < interval.highest ||
      (may_be_a_point && interval.lowest == interval.highest)) {
    return;
  }
  throw DataError(
      message(what, " must rise, got ", interval.lowest, " and then ", interval.highest));
}

Interval read_interval(TextFile& file, std::string_view what, bool may_be_a_point) {
  const Interval interval{file.number(what), file.number(what)};
  check_interval(interval, what, may_be_a_point);
  return interval;
}

Interval read_interval_line(TextFile& file, std::string_view what, bool may_be_a_point) {
  file.require_line(what);
  return read_interval(file, what, may_be_a_point);
}

void append_interval(std::string& text, const Interval& interval) {
  text.append(spaced(std::array{interval.lowest, interval.highest}), 1) += '\n';
}

/// Both forms list each feature that the other leaves out, so a few bytes could ask for gigabytes.
void check_listable(std::size_t columns, std::size_t listed) {
  constexpr std::size_t most_unlisted = 20'000'000;
  if (columns > listed + most_unlisted) {
    throw DataError(message("a range file cannot be converted with more than ", most_unlisted,
                            " features that are not scaled"));
  }
}

}  // namespace

void Ranges::validate() const {
  if (!rises(indices) || features.size() != indices.size()) {
    throw DataError("ranges need rising indices, and an interval for each");
  }
  check_interval(limits, "the limits", false);
  for (const Interval& feature : features) check_interval(feature, "a feature's range", false);
  if (!target_limits) return;
  check_interval(*target_limits, "the labels' limits", false);
  check_interval(targets, "the labels' range", true);
}

Ranges parse_ranges(std::string_view text) {
  return TextFile::read(text, [](TextFile& file) {
    Ranges ranges;
    file.require_line("the line 'x'");
    std::string_view section = file.word();
    if (section == "y") {
      ranges.target_limits = read_interval_line(file, "the labels' limits", false);
      ranges.targets = read_interval_line(file, "the labels' range", true);
      file.require_line("the line 'x'");
      section = file.word();
    }
    if (section != "x") {
      throw DataError(message("a range file has the line 'x' here, got ", in_quotes(section)));
    }
    ranges.limits = read_interval_line(file, "the limits", false);
    std::map<Index, Interval> features;
    while (file.next_line()) {
      const auto index = static_cast<Index>(file.count("the index", max_columns - 1));
      if (!features.emplace(index, read_interval(file, "the range", true)).second) {
        throw DataError(message("feature index ", index, " is repeated"));
      }
    }
    for (const auto& [index, range] : features) {
      if (range.lowest == range.highest) continue;
      ranges.indices.push_back(index);
      ranges.features.push_back(range);
    }
    return ranges;
  });
}

std::string to_text(const Ranges& ranges) {
  ranges.validate();
  std::string text;
  if (ranges.target_limits) {
    append_interval(text += "y\n", *ranges.target_limits);
    append_interval(text, ranges.targets);
  }
  append_interval(text += "x\n", ranges.limits);
  for (std::size_t i = 0; i < ranges.indices.size(); ++i) {
    append_interval(text += std::to_string(ranges.indices[i]) + ' ', ranges.features[i]);
  }
  return text;
}

Scaling to_scaling(const Ranges& ranges, std::size_t columns, int first_index) {
  ranges.validate();
  check_listable(columns, ranges.indices.size());
  // An infinite divisor drops a feature.
  Scaling scaling{ScalingType::minmax,
                  columns,
                  first_indices(columns),
                  std::vector<double>(columns),
                  std::vector(columns, HUGE_VAL),
                  true};
  for (std::size_t i = 0; i < ranges.indices.size(); ++i) {
    const std::size_t column = std::size_t{ranges.indices[i]} - first_index;
    if (column >= columns) {
      throw DataError(message("there is a range for index ", ranges.indices[i],
                              ", which the model does not take"));
    }
    const Interval& range = ranges.features[i];
    scaling.divisors[column] =
        (range.highest - range.lowest) / (ranges.limits.highest - ranges.limits.lowest);
    scaling.shifts[column] = range.lowest - ranges.limits.lowest * scaling.divisors[column];
  }
  return scaling;
}

Ranges to_ranges(const Scaling& scaling, int first_index) {
  scaling.validate();
  check_listable(scaling.columns, scaling.features.size());
  Ranges ranges;
  ranges.limits = {0, 1};
  for (Index column = 0, next = 0; column < scaling.columns; ++column) {
    Interval range = ranges.limits;
    if (next < scaling.features.size() && scaling.features[next] == column) {
      range = {scaling.shifts[next], scaling.shifts[next] + scaling.divisors[next]};
      ++next;
    }
    if (std::isinf(range.highest) || range.lowest == range.highest) continue;
    ranges.indices.push_back(column + first_index);
    ranges.features.push_back(range);
  }
  return ranges;
}

}  // namespace margent
