#include "script.hpp"

#include <algorithm>

namespace margent::test {
namespace {

constexpr std::int64_t grid = 1024;

double on_grid(std::int64_t steps) { return static_cast<double>(steps) / grid; }

}  // namespace

// SplitMix64, of Steele, Lea and Flood.
std::uint64_t Dice::bits() {
  std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
  return mixed ^ (mixed >> 31U);
}

std::int64_t Dice::within(std::int64_t reach) {
  return static_cast<std::int64_t>(below(2 * reach + 1)) - reach;
}

std::vector<double> Dice::point(std::size_t count) {
  std::vector<double> x(count);
  for (double& value : x) value = on_grid(within(grid));
  return x;
}

void play(const Event& event, OnlineLearner& learner) {
  if (event.kind == Event::Kind::forget) return learner.forget(event.id);
  if (event.kind == Event::Kind::advance) return learner.advance(*event.date);
  if (event.x.size() == learner.features()) {
    learner.learn({event.x}, event.y, event.date);
    return;
  }
  RowBuffer row;
  for (std::size_t column = 0; column < event.x.size(); ++column) {
    if (event.x[column] == 0) continue;
    row.values.push_back(event.x[column]);
    row.columns.push_back(static_cast<std::int32_t>(column));
  }
  learner.widen(event.x.size(), row.values.size());
  learner.learn({row.values, row.columns.data(), false}, event.y, event.date);
}

std::vector<double> Script::probe() {
  const bool large = traffic_.unit_phase > 0 && learned_ / traffic_.unit_phase % 2 == 1;
  std::vector<double> x(features_);
  for (std::size_t j = 0; j < traffic_.features; ++j) {
    const std::int64_t unit = large && j + 1 == traffic_.features ? 4 : 1;
    x[j] = on_grid(traffic_.offset * grid + unit * dice_.within(grid));
  }
  // Half of the words are among the latest few, so that samples have some in common.
  for (std::size_t word = 0; features_ > traffic_.features && word < 6; ++word) {
    const std::size_t words = features_ - traffic_.features;
    const std::size_t age = dice_.below(word % 2 == 0 ? words : std::min<std::size_t>(words, 40));
    x[features_ - 1 - age] = static_cast<double>(1 + dice_.below(3));
  }
  return x;
}

/// `signal` is from -grid to grid.
double Script::label_of(std::int64_t signal) {
  if (dice_.chance(traffic_.noise)) signal = dice_.within(grid);
  if (options_.type == OnlineType::svr) return on_grid(signal + signal * signal / grid);
  if (traffic_.class_phase == 0) {
    class_run_ = traffic_.classes;
  } else if (learned_ % traffic_.class_phase == 0) {
    first_class_ = dice_.below(traffic_.classes);
    class_run_ = 1 + dice_.below(std::min<std::size_t>(traffic_.classes, 4));
  }
  const std::size_t place = (signal + grid) * class_run_ / (2 * grid + 1);
  return static_cast<double>(3 * static_cast<int>((first_class_ + place) % traffic_.classes) - 2);
}

Event Script::sample() {
  features_ += traffic_.growth;
  Event event{.x = probe(), .id = learned_};
  const auto steps = static_cast<std::int64_t>(event.x[0] * grid) - traffic_.offset * grid;
  event.y = label_of(std::clamp(steps, -grid, grid));
  if (!held_.empty() && dice_.chance(traffic_.repeats)) {
    const Event& original = held_[dice_.below(held_.size())];
    event.x = original.x;
    event.x.resize(features_);
    if (dice_.chance(50)) event.y = original.y;
  }
  if (traffic_.dated && (!time_ || dice_.chance(90))) {
    const bool late = dice_.chance(33);
    const auto quarters = static_cast<std::int64_t>(dice_.below(late ? 160 : 8));
    event.date = time() + static_cast<double>(late ? -quarters : quarters) / 4;
  }
  ++learned_;
  return event;
}

void Script::move_clock(double time) {
  time_ = std::max(time_.value_or(time), time);
  std::erase_if(held_, [&](const Event& held) {
    return options_.max_age && *time_ - *held.date > *options_.max_age;
  });
}

Event Script::next() {
  if (!held_.empty() && dice_.chance(traffic_.forgets)) {
    const auto victim = held_.begin() + dice_.below(held_.size());
    const SampleId id = victim->id;
    held_.erase(victim);
    return {.kind = Event::Kind::forget, .id = id};
  }
  if (traffic_.dated && dice_.chance(5)) {
    const double date = time() + static_cast<double>(4 + dice_.within(8));
    move_clock(date);
    return {.kind = Event::Kind::advance, .date = date};
  }
  Event event = sample();
  const double date = event.date.value_or(traffic_.dated ? time() : static_cast<double>(event.id));
  const auto later = std::ranges::upper_bound(held_, date, {}, &Event::date);
  held_.insert(later, event)->date = date;
  move_clock(date);
  if (held_.size() > options_.window) held_.erase(held_.begin());
  return event;
}

std::vector<Event> Script::take(std::size_t count) {
  std::vector<Event> events(count);
  for (Event& event : events) event = next();
  return events;
}

}  // namespace margent::test
