// The ranges that LIBSVM's svm-scale finds, saves and applies.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "margent/libsvm_file.hpp"
#include "margent/scaling.hpp"

namespace margent {

struct Interval {
  double lowest = 0;
  double highest = 0;
};

/// Each range is mapped onto its limits. A feature that has no range is dropped.
struct Ranges {
  Interval limits{-1, 1};
  std::vector<std::uint32_t> indices;  ///< Rising.
  std::vector<Interval> features;      ///< For each of those.

  std::optional<Interval> target_limits;  ///< Unset, the labels stay as they are.
  Interval targets;

  /// Throws `DataError` unless each interval rises, and the lists match.
  void validate() const;
};

/// The ranges of the labels, and of each feature that is not constant. The limits are the defaults.
Ranges find_ranges(const LibsvmData& samples);

/// Throws a `DataError` that names the line.
Ranges parse_ranges(std::string_view text);
std::string to_text(const Ranges& ranges);

/// Gives `write` the scaled samples as text, piece by piece, with svm-scale's six digits. Returns
/// the number of features written.
std::size_t write_scaled(const LibsvmData& samples, const Ranges& ranges,
                         const std::function<void(std::string_view)>& write,
                         const Execution& execution = {});

/// The same mapping of `columns` features, whose first has `first_index`, in the other form.
Scaling to_scaling(const Ranges& ranges, std::size_t columns, int first_index);
Ranges to_ranges(const Scaling& scaling, int first_index);

}  // namespace margent
