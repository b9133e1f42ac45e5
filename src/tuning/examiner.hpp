// Fits settings to folds, and marks them.
#pragma once

#include <memory>
#include <optional>

#include "tuning/exam.hpp"

namespace margent {

/// One setting, and its marks so far.
struct Candidate {
  double c = 0;
  double gamma = 0;
  double epsilon = 0;
  std::vector<std::optional<Mark>> marks = {};  ///< A place for each fold.
};

/// Candidates that differ only in C, which rises. Each fit starts from the one before it.
using Chain = std::vector<Candidate*>;

class Examiner {
 public:
  virtual ~Examiner() = default;

  /// Marks every candidate on each of the folds, or as many as the time limit allows. Chains of one
  /// gamma are next to each other.
  virtual void examine(std::span<const Chain> chains, Indices folds) = 0;
};

/// For an SVM whose kernel has a gamma. The fits share their kernel values. `gammas` is how many
/// it can expect.
std::unique_ptr<Examiner> kernel_examiner(const Exam& exam, std::size_t gammas, Executor& executor);

/// For the other SVMs, or with `linear` for that model. Each fit is an ordinary one.
std::unique_ptr<Examiner> plain_examiner(const Exam& exam, const LinearOptions* linear,
                                         Executor& executor);

inline double deadline_of(const Exam& exam) { return exam.options().time_limit.value_or(HUGE_VAL); }

inline SvmOptions with_setting(SvmOptions options, const Candidate& candidate) {
  options.c = candidate.c;
  if (uses_gamma(options.kernel.type)) options.kernel.gamma = candidate.gamma;
  if (is_regressor(options.type)) options.epsilon = candidate.epsilon;
  return options;
}

}  // namespace margent
