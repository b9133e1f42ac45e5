#include "online/linear_voter.hpp"

namespace margent {

void LinearVoter::reshape(const Shape& shape) {
  // Features of the tail beyond this many weights share them.
  constexpr std::size_t most_weights = 1U << 21U;
  const std::size_t rows = 1 + std::min(shape.features, shape.dense + most_weights / shape.classes);
  const std::size_t classes = scores_.size();
  if (shape.classes != classes) {
    std::vector<double> wider(rows_ * shape.classes);
    for (std::size_t row = 0; row < rows_; ++row) {
      std::copy_n(&weights_[row * classes], classes, &wider[row * shape.classes]);
    }
    weights_ = std::move(wider);
  }
  weights_.resize(rows * shape.classes);
  scores_.resize(shape.classes);
  rows_ = rows;
}

template <class Visit>
void LinearVoter::for_each_feature(const Point& x, const Scales& scales, Visit visit) {
  // One wild value must not undo all that was learned.
  constexpr double largest = 100;
  const auto take = [&](std::size_t feature, double value) {
    const std::size_t row = 1 + (feature + 1 < rows_ ? feature : feature % (rows_ - 1));
    visit(&weights_[row * scores_.size()], std::clamp(value, -largest, largest));
  };
  for (std::size_t feature = 0; feature < x.dense.size(); ++feature) {
    take(feature, (x.dense[feature] - scales.shifts[feature]) * scales.factors[feature]);
  }
  for (const auto& [feature, value] : x.tail) take(feature, value * scales.tail_factor);
  visit(weights_.data(), 1.0);
}

double LinearVoter::score(const Point& x, const Scales& scales) {
  std::ranges::fill(scores_, 0);
  double length = 0;
  for_each_feature(x, scales, [&](const double* weights, double value) {
    for (std::size_t group = 0; group < scores_.size(); ++group) {
      scores_[group] += weights[group] * value;
    }
    length += value * value;
  });
  return length;
}

Index LinearVoter::best_but(Index excluded, Indices groups) const {
  Index best = excluded;
  for (const Index group : groups) {
    if (group != excluded && (best == excluded || scores_[group] > scores_[best])) best = group;
  }
  return best;
}

void LinearVoter::margins(const Point& x, const Scales& scales, Indices groups,
                          std::span<double> out) {
  score(x, scales);
  const Index best = best_but(UINT32_MAX, groups);
  for (const Index group : groups) out[group] = scores_[group] - scores_[best];
  out[best] = scores_[best] - scores_[best_but(best, groups)];
}

void LinearVoter::learn(const Point& x, const Scales& scales, Indices groups, Index truth) {
  const double length = score(x, scales);
  const Index rival = best_but(truth, groups);
  const double step = std::min(boldness_, 1 - (scores_[truth] - scores_[rival])) / (2 * length);
  if (rival == truth || !(step > 0)) return;
  for_each_feature(x, scales, [&](double* weights, double value) {
    weights[truth] += step * value;
    weights[rival] -= step * value;
  });
}

}  // namespace margent
