// Decides, from the values of some samples and not from how they are stored, how to pack them.
#pragma once

#include <vector>

#include "base/index.hpp"
#include "data/feature_index.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// Gives each feature a slot. Slots below `width` are panel features, and the rest are rare ones.
class FeatureLayout {
 public:
  /// With `centre`, the origin moves to the middle of the samples. A feature with a value beyond
  /// ±`large` goes in the panels however rare it is, if only a few do.
  FeatureLayout(const MatrixView& x, Indices rows, bool centre, double large, Executor& executor);

  [[nodiscard]] std::size_t width() const { return origin_.size(); }
  [[nodiscard]] std::size_t rare_count() const { return rare_count_; }

  /// Whether the slots are simply the features.
  [[nodiscard]] bool is_plain() const { return plain_; }

  /// `FeatureIndex::absent` for a feature that none of the samples has.
  [[nodiscard]] Index slot_of(std::size_t feature) const {
    if (!plain_) return slots_.find(feature);
    return feature < width() ? static_cast<Index>(feature) : FeatureIndex::absent;
  }

  /// For each panel feature, a median or 0. A median keeps |x|² + |y|² - 2x·y from cancelling, as
  /// a mean would, and also turns a feature that is mostly one value into mostly zeros.
  [[nodiscard]] const std::vector<double>& origin() const { return origin_; }

  /// For a typical sample, the number of panel features that differ from the origin.
  [[nodiscard]] double panel_entries() const { return panel_entries_; }
  /// For a typical sample, the number of its rare features.
  [[nodiscard]] double rare_entries() const { return rare_entries_; }

 private:
  void split_by_frequency(const MatrixView& x, Indices rows, double large, Executor& executor);
  void find_origin(const MatrixView& x, Indices probes, bool centre, Executor& executor);

  bool plain_ = true;
  FeatureIndex slots_;
  std::size_t rare_count_ = 0;
  std::vector<double> origin_;
  double panel_entries_ = 0;
  double rare_entries_ = 0;
};

}  // namespace margent
