// Numbers the features that are in use, so that nothing has to grow with the largest index.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/executor.hpp"
#include "base/index.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// Whether arrays with an element for each feature would dwarf the data.
inline bool is_mostly_unused(const MatrixView& x) {
  return x.is_sparse() && x.columns() > 2 * x.entries() + 65'536;
}

/// Whether a fit is quicker without the unused features, even if its result has them all.
inline bool narrowing_pays(const MatrixView& x) {
  return x.is_sparse() && x.columns() > x.entries() + 4096;
}

/// Rows over the features `used` of `x`, as a matrix over all. It is sparse, with an entry for each
/// of those in every row, if `x` is mostly unused. `used` is empty if it has all.
Matrix widened(std::vector<double> values, std::size_t rows, Indices used, const MatrixView& x);

/// How many values each of those rows holds, if `used` features of `x` are in use.
inline std::size_t widened_width(std::size_t used, const MatrixView& x) {
  return is_mostly_unused(x) ? used : x.columns();
}

/// The features that are not zero in at least one of `rows`, in rising order.
std::vector<Index> used_features(const MatrixView& x, Indices rows, Executor& executor);

/// Finds a feature's position in a list of features.
class FeatureIndex {
 public:
  static constexpr Index absent = UINT32_MAX;

  FeatureIndex() = default;
  explicit FeatureIndex(Indices features);

  [[nodiscard]] Index find(std::size_t feature) const {
    if (feature < table_.size()) return table_[feature];
    const auto found = beyond_table_.find(static_cast<Index>(feature));
    return found == beyond_table_.end() ? absent : found->second;
  }

 private:
  std::vector<Index> table_;
  std::unordered_map<Index, Index> beyond_table_;
};

}  // namespace margent
