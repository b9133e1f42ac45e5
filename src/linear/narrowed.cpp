#include "linear/narrowed.hpp"

namespace margent {

Narrowed::Narrowed(const MatrixView& x, std::size_t least, Executor& executor) : whole_(x) {
  if (!narrowing_pays(x)) return;
  used_ = used_features(x, first_indices(x.rows()), executor);
  const FeatureIndex index(used_);
  for (Index j = 0; used_.size() < least; ++j) {
    if (index.find(j) == FeatureIndex::absent) used_.push_back(j);
  }
  std::ranges::sort(used_);
  kept_ = keep_columns(x, used_);
}

}  // namespace margent
