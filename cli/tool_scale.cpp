// margent svm-scale
#include <cmath>

#include "input.hpp"
#include "margent/range_file.hpp"
#include "output.hpp"
#include "tools.hpp"

namespace margent::cli {
namespace {

Interval checked_limits(std::string_view flags, Interval limits) {
  if (!(limits.lowest < limits.highest) ||
      std::max(-limits.lowest, limits.highest) > max_magnitude) {
    throw OptionError(fmt::format("{} must be finite and rise, got {} and then {}", flags,
                                  limits.lowest, limits.highest));
  }
  return limits;
}

void warn_of_dropped(const Ranges& found, const Ranges& saved, const std::string& path) {
  std::vector<std::uint32_t> dropped;
  std::set_difference(found.indices.begin(), found.indices.end(), saved.indices.begin(),
                      saved.indices.end(), std::back_inserter(dropped));
  if (dropped.empty()) return;
  warn(fmt::format("{} has no range for index {}{}, so it is left out", name_of_input(path),
                   dropped[0],
                   dropped.size() > 1 ? fmt::format(" or {} more", dropped.size() - 1) : ""));
}

void svm_scale(const ToolArguments& arguments) {
  const std::string& data = arguments.files()[0];
  const std::optional<std::string> save = arguments.text('s');
  const std::optional<std::string> restore = arguments.text('r');
  if (save && restore) throw OptionError("-s and -r do not go together");
  if (save && plain_output(*save) == "-") {
    throw OptionError("-s needs a file, as the samples go to standard output");
  }
  if (save) check_output(*save, {data});
  check_one_reads_stdin({data, restore.value_or("")});
  const Interval limits = checked_limits(
      "-l and -u", {arguments.number('l').value_or(-1), arguments.number('u').value_or(1)});
  std::optional<Interval> target_limits;
  if (arguments.has('y')) {
    target_limits = checked_limits("-y", {*arguments.number('y', 0), *arguments.number('y', 1)});
  }
  const std::optional<Ranges> saved = restore ? std::optional(read_ranges(*restore)) : std::nullopt;

  const SampleFile samples = read_samples(data, {.labels_optional = !target_limits});
  const Ranges found = find_ranges(samples);
  Ranges ranges = saved.value_or(found);
  if (saved) warn_of_dropped(found, *saved, *restore);
  if (!saved) ranges.limits = limits;
  const auto differ = [](Interval a, Interval b) {
    return a.lowest != b.lowest || a.highest != b.highest;
  };
  if (((arguments.has('l') || arguments.has('u')) && differ(limits, ranges.limits)) ||
      (target_limits && differ(*target_limits, ranges.target_limits.value_or(*target_limits)))) {
    warn("the limits in the range file apply, and not those given here");
  }
  if (!ranges.target_limits) {
    ranges.target_limits = target_limits;
    ranges.targets = found.targets;
  }
  if (save) write_output(*save, to_text(ranges));
  const std::size_t written = samples.with_locations([&] {
    return write_scaled(samples, ranges, [](std::string_view text) { write_output("-", text); });
  });
  if (const std::size_t before = samples.x.values().size(); written > before + before / 2) {
    warn(
        fmt::format("{} values have become {}, as zeros were shifted. If none is negative, -l 0 "
                    "keeps the zeros",
                    before, written));
  }
}

}  // namespace

Tool svm_scale_tool() {
  return {"svm-scale",
          "Scale each feature to a range, with LIBSVM's flags and range file",
          "DATA",
          {{'l', "X", "What a feature's lowest value becomes [-1]"},
           {'u', "X", "What its highest becomes [1]"},
           {'y', "LOW HIGH", "Scale the labels too"},
           {'s', "FILE", "Save the ranges"},
           {'r', "FILE", "Apply saved ranges, with their limits"}},
          svm_scale};
}

}  // namespace margent::cli
