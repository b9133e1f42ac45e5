#include "tuning/search.hpp"

#include "data/spread.hpp"
#include "margent/metrics.hpp"

namespace margent {
namespace {

/// A setting is hopeless if it trails the leader by this many standard deviations of the leader's
/// score. Both are marked on the same rows, so their difference varies less than that.
constexpr double hopeless_deviations = 1.5;

/// The mean over the first folds, if the candidate has marks for them all.
std::optional<Mark> early_mark(const Candidate& candidate, std::size_t folds) {
  Mark total;
  for (const std::optional<Mark>& mark : std::span(candidate.marks).first(folds)) {
    if (!mark) return std::nullopt;
    total = {total.score + mark->score, std::hypot(total.noise, mark->noise)};
  }
  return Mark{total.score / static_cast<double>(folds), total.noise / static_cast<double>(folds)};
}

}  // namespace

Trial trial_of(const Candidate& candidate) {
  Trial trial{
      .c = candidate.c, .gamma = candidate.gamma, .epsilon = candidate.epsilon, .mean = NAN};
  for (const std::optional<Mark>& mark : candidate.marks) {
    if (!mark) break;
    trial.scores.push_back(mark->score);
  }
  const std::size_t count = trial.scores.size();
  if (count > 0) trial.mean = mean_of(trial.scores);
  if (count > 1) {
    trial.standard_error =
        standard_deviation(trial.scores) / std::sqrt(static_cast<double>(count - 1));
  }
  return trial;
}

Candidate Search::setting_at(const GridPoint& point) const {
  return {.c = space_.axes[0].values[point[0]],
          .gamma = space_.axes[2].values[point[2]],
          .epsilon = space_.axes[1].values[point[1]],
          .marks = std::vector<std::optional<Mark>>(exam_.folds().size())};
}

void Search::examine(const std::vector<GridPoint>& points, std::size_t first_fold,
                     std::size_t end_fold) {
  if (first_fold == end_fold) return;
  // The likeliest gammas go first, in case time runs out.
  std::map<std::tuple<int, int, int>, Chain> by_kernel;
  for (const GridPoint& point : points) {
    Candidate& candidate = candidates_.try_emplace(point, setting_at(point)).first->second;
    if (candidate.marks[first_fold]) continue;
    by_kernel[{std::abs(point[2] - space_.middle()[2]), point[2], point[1]}].push_back(&candidate);
    executor_.add_problems(end_fold - first_fold);
  }
  std::vector<Chain> chains;
  for (auto& [key, chain] : by_kernel) {
    std::ranges::stable_sort(chain, {}, &Candidate::c);
    chains.push_back(std::move(chain));
  }
  examiner_->examine(chains, Indices(first_indices(end_fold)).subspan(first_fold));
}

void Search::try_all(const std::vector<GridPoint>& points) {
  examine(points, 0, exam_.folds().size());
}

void Search::race(const std::vector<GridPoint>& points) {
  constexpr std::size_t rows_to_judge_by = 600;
  const std::vector<Fold>& folds = exam_.folds();
  const std::size_t heat =
      std::min(divide_up(rows_to_judge_by, folds[0].test.size()), divide_up(2 * folds.size(), 5));
  examine(points, 0, heat);
  Mark leader{-HUGE_VAL, 0};
  for (const auto& [point, candidate] : candidates_) {
    const std::optional<Mark> mark = early_mark(candidate, heat);
    if (mark && mark->score > leader.score) leader = *mark;
  }
  std::vector<GridPoint> hopeful = points;
  std::erase_if(hopeful, [&](const GridPoint& point) {
    const std::optional<Mark> mark = early_mark(candidates_.at(point), heat);
    return !mark || mark->score < leader.score - hopeless_deviations * leader.noise;
  });
  examine(hopeful, heat, folds.size());
}

void Search::climb(int stride, int most_moves) {
  std::optional<GridPoint> here;
  for (int move = 0; move < most_moves && best() != here; ++move) {
    here = best();
    std::vector<GridPoint> fresh = space_.around(*here, stride);
    std::erase_if(fresh, [&](const GridPoint& point) { return candidates_.contains(point); });
    race(fresh);
  }
}

std::optional<GridPoint> Search::best() const {
  std::optional<GridPoint> best;
  Trial leader;
  for (const auto& [point, candidate] : candidates_) {
    Trial trial = trial_of(candidate);
    // Means that differ only by the order of their sums are a tie.
    const bool is_higher = trial.mean > leader.mean + 1e-14 * std::abs(leader.mean);
    if (trial.scores.size() == leader.scores.size() ? is_higher
                                                    : trial.scores.size() > leader.scores.size()) {
      best = point;
      leader = std::move(trial);
    }
  }
  return best;
}

}  // namespace margent
