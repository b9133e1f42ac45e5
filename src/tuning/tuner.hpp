// The whole search, for a caller that decides where the fits take place.
#pragma once

#include <functional>
#include <memory>

#include "tuning/examiner.hpp"

namespace margent {

/// With half as many rows again, the first and widest part of a search is done on only this many.
inline constexpr std::size_t scouting_rows = 4000;

/// The examiner that suits the exam's kernel. `gammas` is how many it can expect.
std::unique_ptr<Examiner> svm_examiner(const Exam& exam, std::size_t gammas, Executor& executor);

/// Stands for that function. It is given the exam itself, or its sample of `scouting_rows`.
using SvmExaminers = std::function<decltype(svm_examiner)>;

Tuning run_tuner(const Exam& exam, const SvmExaminers& examiners, Executor& executor);

}  // namespace margent
