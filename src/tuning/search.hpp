// Chooses which settings of one family of models to try, and on how many folds.
#pragma once

#include <map>

#include "tuning/examiner.hpp"
#include "tuning/space.hpp"

namespace margent {

class Search {
 public:
  /// The exam and the space must outlive the search.
  Search(const Exam& exam, const Space& space, std::unique_ptr<Examiner> examiner,
         Executor& executor)
      : exam_(exam), space_(space), examiner_(std::move(examiner)), executor_(executor) {}

  /// Marks the points on every fold.
  void try_all(const std::vector<GridPoint>& points);
  /// Marks them on a few folds, and on the others only if they could still win.
  void race(const std::vector<GridPoint>& points);
  /// Races the neighbours of the best point, for as long as one of them does better.
  void climb(int stride, int most_moves);

  /// Of those with the most marks, the first with the highest mean.
  [[nodiscard]] std::optional<GridPoint> best() const;
  [[nodiscard]] Candidate setting_at(const GridPoint& point) const;
  [[nodiscard]] const std::map<GridPoint, Candidate>& candidates() const { return candidates_; }

 private:
  void examine(const std::vector<GridPoint>& points, std::size_t first_fold, std::size_t end_fold);

  const Exam& exam_;
  const Space& space_;
  std::unique_ptr<Examiner> examiner_;
  Executor& executor_;
  std::map<GridPoint, Candidate> candidates_;
};

/// Its scores, up to the first fold that it has no mark for.
Trial trial_of(const Candidate& candidate);

}  // namespace margent
