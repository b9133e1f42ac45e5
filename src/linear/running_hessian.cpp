#include "linear/running_hessian.hpp"

namespace margent {

std::vector<Index> RunningHessian::changed_positions() const {
  std::vector<Index> changed(held_.size());
  std::size_t count = 0;
  for (const double sign : {1, -1}) {
    count += design_.ops().find_above(losses_.curvatures().data(), held_.data(), sign, 0,
                                      held_.size(), changed.data() + count);
  }
  changed.resize(count);
  return changed;
}

// What is taken out leaves its rounding error behind, so a sum that has shrunk much starts afresh.
double RunningHessian::share_to_update(const Curvature& curvature) const {
  const std::size_t bent = curvature.rows().size();
  if (!sum_ || summed_ > 20 * bent) return 1;
  return std::min(1.0, static_cast<double>(changed_positions().size()) / static_cast<double>(bent));
}

Square RunningHessian::update(const Curvature& curvature, Indices coordinates,
                              Precision precision) {
  const Vector& now = losses_.curvatures();
  if (precision != precision_ || share_to_update(curvature) == 1) {
    sum_.reset();
    sum_.emplace(curvature.matrix(coordinates, precision));
    summed_ = curvature.rows().size();
  } else {
    const std::vector<Index> changed = changed_positions();
    const Indices columns =
        coordinates.first(coordinates.size() - (coordinates.back() == design_.width() ? 1 : 0));
    for (const double sign : {1, -1}) {
      std::vector<Index> rows;
      Vector weights;
      for (const Index i : changed) {
        if (sign * (now[i] - held_[i]) < 0) continue;
        rows.push_back(losses_.task().rows[i]);
        weights.push_back(sign * (now[i] - held_[i]));
      }
      if (!rows.empty()) sum_->add(gram_of(design_, rows, weights, columns, precision), sign);
    }
    summed_ += changed.size();
  }
  precision_ = precision;
  held_ = now;
  Square copy(sum_->size(), design_.executor());
  copy.add(*sum_);
  return copy;
}

}  // namespace margent
