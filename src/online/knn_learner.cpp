#include "online/knn_learner.hpp"

#include <ranges>

namespace margent {

KnnLearner::KnnLearner(const OnlineOptions& options, const ScalerOptions& scaling,
                       const Shape& shape, const PortableOps& ops)
    : options_(options),
      memory_(options.window, 0, options.max_age, shape),
      scaler_(scaling, shape.dense),
      metric_(scaling.likeness, shape.dense, scaler_.first_factor(), ops),
      distances_(memory_.slots()),
      zeros_(memory_.slots()),
      found_(memory_.slots()) {
  if (options.budget && *options.budget < options.window) newest_.emplace(memory_, *options.budget);
  nearest_.reserve(std::min(options.neighbors, options.window));
  reshape(shape);
}

void KnnLearner::reshape(const Shape& shape) {
  memory_.reshape(shape);
  scaler_.widen(shape.dense);
  metric_.widen(shape.dense, scaler_.first_factor());
  wanted_ = metric_.scales;
  if (newest_) newest_->reshape(shape);
  votes_.resize(shape.classes);
}

void KnnLearner::release_leaving() {
  while (!memory_.leaving().empty()) {
    if (newest_) newest_->remove(memory_.leaving().back());
    memory_.release();
  }
}

void KnnLearner::shorten(std::size_t window) {
  memory_.shorten(window);
  release_leaving();
}

void KnnLearner::advance(double now, Work& /*work*/) {
  memory_.expire(now_ = now);
  release_leaving();
}

void KnnLearner::turn_back(double from, double to) { memory_.redate(from, now_ = to); }

void KnnLearner::learn(const Record& record, const Point& x, Work& work) {
  if (!memory_.make_way(record.date, now_)) return;
  release_leaving();
  memory_.insert(record, x);
  if (!options_.scale) return;
  scaler_.observe(x, work);
  if (!scaler_.proposes(metric_.scales, wanted_, work)) return;
  std::swap(metric_.scales, wanted_);
  ++epochs_;
}

void KnnLearner::forget(SampleId id) {
  if (const std::optional<Index> slot = memory_.slot_of(id)) memory_.dismiss(*slot);
  release_leaving();
}

void KnnLearner::work(Work& work, bool /*pace_epochs*/) {
  const Indices held = memory_.held();
  if (newest_) newest_->assign(held.last(std::min(held.size(), *options_.budget)), work);
}

void KnnLearner::consider(Index slot, double distance) {
  const Neighbor candidate{distance, memory_.record(slot).id, slot};
  if (nearest_.size() == options_.neighbors) {
    if (!(candidate < nearest_.front())) return;
    std::pop_heap(nearest_.begin(), nearest_.end());
    nearest_.pop_back();
  }
  nearest_.push_back(candidate);
  std::push_heap(nearest_.begin(), nearest_.end());
  if (nearest_.size() == options_.neighbors) reach_ = nearest_.front().distance;
}

// Recent samples are the likeliest to be near. After them, one vector pass rules out most others.
KnnLearner::Neighborhood KnnLearner::find_nearest(const Point& x) {
  constexpr std::size_t recent = 255;
  const Points& points = newest_ ? newest_->points() : memory_.points();
  metric_.distance_row(x, points, newest_ ? points.slots() : memory_.extent(), distances_.data());
  const Indices held = memory_.held();
  const Indices first = held.last(std::min(held.size(), newest_ ? *options_.budget : recent));
  nearest_.clear();
  reach_ = HUGE_VAL;
  for (const Index slot : std::views::reverse(first)) {
    const double distance =
        std::exchange(distances_[newest_ ? newest_->place_of(slot) : slot], HUGE_VAL);
    if (distance <= reach_) consider(slot, distance);
  }
  const Index nearest_recent = std::min_element(nearest_.begin(), nearest_.end())->slot;

  if (!newest_ && first.size() < held.size()) {
    memory_.fill_free(distances_.data(), HUGE_VAL);
    const std::size_t count = metric_.ops().find_above(distances_.data(), zeros_.data(), -1,
                                                       -std::nextafter(reach_, HUGE_VAL),
                                                       memory_.extent(), found_.data());
    for (const Index slot : Indices(found_).first(count)) {
      if (distances_[slot] <= reach_) consider(slot, distances_[slot]);
    }
  }
  std::sort_heap(nearest_.begin(), nearest_.end());
  return {nearest_, nearest_recent};
}

double KnnLearner::weight_of(const Neighbor& neighbor) const {
  if (!options_.half_life) return 1;
  return metric_.ops().exp2((memory_.record(neighbor.slot).date - youngest_) / *options_.half_life);
}

void KnnLearner::vote(const Point& x) {
  find_nearest(x);
  youngest_ = -HUGE_VAL;
  for (const Neighbor& neighbor : nearest_) {
    youngest_ = std::max(youngest_, memory_.record(neighbor.slot).date);
  }
  std::ranges::fill(votes_, 0);
  for (const Neighbor& neighbor : nearest_) {
    votes_[memory_.record(neighbor.slot).group] += weight_of(neighbor);
  }
}

void KnnLearner::account(const Point& x, Index group, std::optional<Index> rival,
                         const Ledger& ledger) {
  vote(x);
  const double total = std::reduce(votes_.begin(), votes_.end());
  for (const Neighbor& neighbor : nearest_) {
    const Record& record = memory_.record(neighbor.slot);
    if (record.group != group && record.group != rival) continue;
    ledger.add(record, weight_of(neighbor) / total, record.group == group ? 1 : -1,
               std::sqrt(neighbor.distance));
  }
}

std::size_t KnnLearner::elect(const Point& x, Indices groups) {
  vote(x);
  Index winner = memory_.record(nearest_.front().slot).group;
  for (const Neighbor& neighbor : nearest_) {
    const Index group = memory_.record(neighbor.slot).group;
    if (votes_[group] > votes_[winner]) winner = group;
  }
  return std::ranges::find(groups, winner) - groups.begin();
}

void KnnLearner::score(const Point& x, Indices groups, std::span<double> scores) {
  const std::size_t winner = elect(x, groups);
  double total = 0;
  for (const Index group : groups) total += votes_[group];
  for (std::size_t i = 0; i < groups.size(); ++i) scores[i] = votes_[groups[i]] / total;
  // One last bit makes the scores agree with the prediction on a tied vote.
  if (std::ranges::count(scores, scores[winner]) > 1) {
    scores[winner] = std::nextafter(scores[winner], 1.0);
  }
  oppose_if_two(scores);
}

void KnnLearner::transfer(Archive& archive, const Shape& shape, std::size_t classes) {
  archive(now_, epochs_);
  memory_.transfer(archive, shape, classes);
  archive.require(memory_.leaving().empty());
  scaler_.transfer(archive);
  metric_.transfer(archive);
  if (!newest_ || !archive.ok()) return;
  newest_->transfer(archive);
  Work spare(0);
  if (archive.ok()) work(spare, false);
}

}  // namespace margent
