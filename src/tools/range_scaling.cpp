// Finds the ranges of a LIBSVM file, and writes it scaled, as svm-scale does.
#include "base/executor.hpp"
#include "data/feature_index.hpp"
#include "margent/range_file.hpp"
#include "pipeline/survey.hpp"
#include "tools/text_file.hpp"

namespace margent {
namespace {

/// The ends map exactly.
double mapped(double value, const Interval& range, const Interval& limits) {
  if (value == range.lowest) return limits.lowest;
  if (value == range.highest) return limits.highest;
  return limits.lowest +
         (limits.highest - limits.lowest) * (value - range.lowest) / (range.highest - range.lowest);
}

/// Writes rows as text. What the zeros become is the same in each row, so it is worked out once.
class RowScaler {
 public:
  RowScaler(const LibsvmData& samples, const Ranges& ranges)
      : samples_(samples), ranges_(ranges), slots_(ranges.indices) {
    for (Index slot = 0; slot < ranges.indices.size(); ++slot) {
      if (append_feature(zeros_, slot, 0) > 0) zero_starts_.push_back(zeros_.size());
      zeros_before_.push_back(static_cast<Index>(zero_starts_.size() - 1));
    }
  }

  [[nodiscard]] std::size_t bytes_per_row() const {
    return 4 + zeros_.size() + 12 * samples_.x.values().size() / samples_.x.rows();
  }

  /// Returns the number of features written.
  std::size_t append_row(std::string& text, std::size_t number) const {
    const double y = samples_.y[number];
    if (!std::isnan(y)) {
      append_number(text,
                    ranges_.target_limits ? mapped(y, ranges_.targets, *ranges_.target_limits) : y,
                    std::chars_format::general, 17);
      text += ' ';
    }
    std::size_t written = 0;
    std::size_t next = 0;
    const auto append_zeros_before = [&](std::size_t slot) {
      const auto [first, last] = std::pair(zeros_before_[next], zeros_before_[slot]);
      if (first < last) {
        text.append(zeros_, zero_starts_[first], zero_starts_[last] - zero_starts_[first]);
      }
      written += last - first;
    };
    RowBuffer unused;  // A matrix's own rows are read in place.
    const Row row = samples_.x.view().row(number, unused);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      const Index slot = slots_.find(row.column(entry) + samples_.first_index);
      if (slot == FeatureIndex::absent) continue;
      append_zeros_before(slot);
      written += append_feature(text, slot, row.values[entry]);
      next = slot + 1;
    }
    append_zeros_before(ranges_.indices.size());
    text += '\n';
    return written;
  }

 private:
  std::size_t append_feature(std::string& text, Index slot, double value) const {
    const double scaled = mapped(value, ranges_.features[slot], ranges_.limits);
    if (scaled == 0) return 0;
    append_number(text, ranges_.indices[slot]);
    text += ':';
    append_number(text, scaled, std::chars_format::general, 6);
    text += ' ';
    return 1;
  }

  const LibsvmData& samples_;
  const Ranges& ranges_;
  FeatureIndex slots_;
  std::string zeros_;                        ///< The text of a row of zeros.
  std::vector<std::size_t> zero_starts_{0};  ///< Of each feature in that text.
  std::vector<Index> zeros_before_{0};       ///< For each range: how many of those come before it.
};

/// Before anything is written, so that a failure leaves no half of a file.
void check_scalable(const LibsvmData& samples, const Ranges& ranges) {
  ranges.validate();
  if (samples.row_with_zero && samples.first_index != 0) {
    throw OptionError("samples with an index 0 must be read from 0");
  }
  if (!ranges.target_limits) return;
  for (std::size_t row = 0; row < samples.y.size(); ++row) {
    if (std::isinf(mapped(samples.y[row], ranges.targets, *ranges.target_limits))) {
      throw DataError(row, message("the label ", samples.y[row],
                                   " cannot be scaled, since the labels' range is the one value ",
                                   ranges.targets.lowest));
    }
  }
}

}  // namespace

Ranges find_ranges(const LibsvmData& samples) {
  Ranges ranges;
  ranges.targets = {HUGE_VAL, -HUGE_VAL};
  for (const double y : samples.y) {
    ranges.targets = {std::fmin(ranges.targets.lowest, y), std::fmax(ranges.targets.highest, y)};
  }
  const Survey survey = survey_features(samples.x.view(), {});
  for (std::size_t i = 0; i < survey.features.size(); ++i) {
    const Statistics& feature = survey.statistics[i];
    if (feature.lowest == feature.highest) continue;
    ranges.indices.push_back(survey.features[i] + samples.first_index);
    ranges.features.push_back({feature.lowest, feature.highest});
  }
  return ranges;
}

std::size_t write_scaled(const LibsvmData& samples, const Ranges& ranges,
                         const std::function<void(std::string_view)>& write,
                         const Execution& execution) {
  constexpr std::size_t piece_bytes = 1 << 17;
  check_scalable(samples, ranges);
  const std::size_t rows = samples.x.rows();
  if (rows == 0) return 0;
  const RowScaler scaler(samples, ranges);
  const std::size_t piece_rows = divide_up(piece_bytes, scaler.bytes_per_row());
  const std::size_t pieces = divide_up(rows, piece_rows);
  Executor executor(execution);
  const std::size_t threads =
      executor.threads_for(20.0 * static_cast<double>(rows * scaler.bytes_per_row()));

  // While one batch is being made, its first task writes the batch before.
  std::vector<std::string> making(4 * threads);
  std::vector<std::string> made(making.size());
  std::atomic<std::size_t> written = 0;
  for (std::size_t first = 0; first < pieces + making.size(); first += making.size()) {
    executor.for_each(making.size() + 1, threads, [&](std::size_t task) {
      if (task == 0) {
        for (const std::string& text : made) write(text);
        return;
      }
      std::string text = std::move(making[task - 1]);
      text.clear();
      const std::size_t begin = (first + task - 1) * piece_rows;
      std::size_t count = 0;
      for (std::size_t row = begin; row < std::min(rows, begin + piece_rows); ++row) {
        count += scaler.append_row(text, row);
      }
      written += count;
      making[task - 1] = std::move(text);
    });
    made.swap(making);
  }
  return written;
}

}  // namespace margent
