#include "margent/prequential.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/message.hpp"

namespace margent {
namespace {

constexpr double shortest = 0.01;
constexpr double bins_per_doubling = 36;
constexpr std::size_t bin_count = 40 * 36;

}  // namespace

void LatencyHistogram::add(double microseconds) {
  bins_.resize(bin_count);
  const double bin =
      std::ceil(std::log2(std::max(1.0, microseconds / shortest)) * bins_per_doubling);
  ++bins_[std::min(bin_count - 1, static_cast<std::size_t>(bin))];
  ++count_;
  total_ += microseconds;
  largest_ = std::max(largest_, microseconds);
}

double LatencyHistogram::quantile(double share) const {
  std::uint64_t below = 0;
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    below += bins_[bin];
    if (static_cast<double>(below) >= share * static_cast<double>(count_)) {
      return std::min(largest_, shortest * std::exp2(static_cast<double>(bin) / bins_per_doubling));
    }
  }
  return largest_;
}

void Prequential::Errors::add(const Errors& other) {
  hits += other.hits;
  squares += other.squares;
  sizes += other.sizes;
}

void Prequential::Tally::add(const Tally& other) {
  rows += other.rows;
  model.add(other.model);
  no_change.add(other.no_change);
}

Prequential::Errors Prequential::errors_of(std::optional<double> prediction, double y) {
  const double error = prediction.value_or(0) - y;
  return {prediction == y ? 1.0 : 0.0, error * error, std::abs(error)};
}

PrequentialScores Prequential::scores_of(const Tally& tally) {
  const double rows = std::max(1.0, static_cast<double>(tally.rows));
  const auto score = [&](const Errors& errors) {
    return StreamScore{errors.hits / rows, std::sqrt(errors.squares / rows), errors.sizes / rows};
  };
  return {tally.rows, score(tally.model), score(tally.no_change)};
}

Prequential::Prequential(OnlineLearner& learner, const PrequentialOptions& options)
    : learner_(learner), options_(options) {
  if (options.rolling < 1 || options.rolling > max_window) {
    throw OptionError(message("the rolling score must cover from 1 to ", max_window, " rows, got ",
                              options.rolling));
  }
  recent_.resize(options.rolling);
}

std::optional<double> Prequential::add(const Row& x, std::optional<double> y,
                                       std::optional<double> date) {
  if (y) learner_.check(x, *y, date);
  if (!y && date) learner_.predict(x);  // A bad sample must not move the clock.
  const std::optional<double> last_label = options_.last_label;
  if (y && options_.delay > 0) {
    Waiting sample{{{x.values.begin(), x.values.end()}, {}}, *y, date, seen_ + options_.delay};
    for (std::size_t entry = 0; entry < x.values.size(); ++entry) {
      sample.x.columns.push_back(static_cast<std::int32_t>(x.column(entry)));
    }
    waiting_.push_back(std::move(sample));
  }

  const auto start = std::chrono::steady_clock::now();
  if (date) learner_.advance(*date);
  const std::optional<double> prediction =
      y ? learner_.predict_before_label(x) : learner_.predict(x);
  if (y && options_.delay == 0) {
    learner_.learn(x, *y, date);
    options_.last_label = y;
  }
  if (!waiting_.empty() && waiting_.front().due <= seen_) learn_next();
  latency_.add(
      std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());

  ++seen_;
  if (!y) return prediction;
  const Tally result{1, errors_of(prediction, *y), errors_of(last_label, *y)};
  recent_[overall_.rows % recent_.size()] = result;
  overall_.add(result);
  return prediction;
}

bool Prequential::learn_next() {
  if (waiting_.empty()) return false;
  const Waiting sample = std::move(waiting_.front());
  waiting_.pop_front();
  learner_.learn({sample.x.values, sample.x.columns.data(), false}, sample.y, sample.date);
  options_.last_label = sample.y;
  return true;
}

void Prequential::finish() {
  while (!waiting_.empty()) learn_next();
}

PrequentialScores Prequential::recent() const {
  Tally tally;
  for (const Tally& result : recent_) tally.add(result);
  return scores_of(tally);
}

}  // namespace margent
