// Spreads the fits of a search. The search itself is cheap and repeatable, so it keeps no state: it
// is run again over the marks that have come in, until it asks for one that is missing.
#include <map>
#include <ranges>

#include "distributed/wire.hpp"
#include "margent/distributed.hpp"
#include "tuning/tuner.hpp"

namespace margent {
namespace {

struct Setting {
  double c;
  double gamma;
  double epsilon;
};

/// Chains of one gamma, on some folds.
struct Assignment {
  bool scouts = false;
  std::vector<std::vector<Setting>> chains;
  std::vector<Index> folds;

  auto fields(this auto& self) { return std::tie(self.scouts, self.chains, self.folds); }
};

struct Grade {
  bool scouts = false;
  Setting setting{};
  Index fold = 0;
  Mark mark;

  [[nodiscard]] auto key() const {
    return std::tuple(scouts, setting.c, setting.gamma, setting.epsilon, fold);
  }
  auto fields(this auto& self) { return std::tie(self.scouts, self.setting, self.fold, self.mark); }
};

using Marks = std::map<decltype(Grade().key()), Mark>;

/// Unwinds the search.
struct MarksMissing : std::exception {
  std::vector<std::string> assignments;
};

Setting setting_of(const Candidate& candidate) {
  return {candidate.c, candidate.gamma, candidate.epsilon};
}

class RecordedExaminer final : public Examiner {
 public:
  RecordedExaminer(const Marks& marks, bool scouts, std::size_t workers)
      : marks_(marks), scouts_(scouts), workers_(workers) {}

  void examine(std::span<const Chain> chains, Indices folds) override {
    bool is_complete = true;
    for (Candidate* candidate : std::views::join(chains)) {
      for (const Index fold : folds) {
        const auto found = marks_.find(Grade{scouts_, setting_of(*candidate), fold, {}}.key());
        if (found != marks_.end()) candidate->marks[fold] = found->second;
        is_complete = is_complete && found != marks_.end();
      }
    }
    if (is_complete || workers_ == 0) return;
    MarksMissing missing;
    missing.assignments = assign(chains, folds);
    throw std::move(missing);
  }

 private:
  /// The folds of one gamma share kernel values, so they are parted only to give each worker a few
  /// assignments.
  [[nodiscard]] std::vector<std::string> assign(std::span<const Chain> chains,
                                                Indices folds) const {
    std::vector<Assignment> by_gamma;
    for (const Chain& chain : chains) {
      if (by_gamma.empty() || by_gamma.back().chains[0][0].gamma != chain[0]->gamma) {
        by_gamma.push_back({scouts_, {}, {}});
      }
      std::vector<Setting>& settings = by_gamma.back().chains.emplace_back();
      for (const Candidate* candidate : chain) settings.push_back(setting_of(*candidate));
    }
    const std::size_t together = divide_up(folds.size(), divide_up(3 * workers_, by_gamma.size()));
    std::vector<std::string> assignments;
    for (Assignment& assignment : by_gamma) {
      for (std::size_t piece = 0; piece * together < folds.size(); ++piece) {
        assignment.folds.assign_range(piece_of(folds, piece, together));
        assignments.push_back(wire::encode(assignment));
      }
    }
    return assignments;
  }

  const Marks& marks_;
  bool scouts_;
  std::size_t workers_;
};

}  // namespace

std::variant<Tuning, std::vector<std::string>> resume_search(const TrainingData& data,
                                                             const TuningOptions& options,
                                                             std::span<const std::string> results,
                                                             std::size_t workers,
                                                             const Execution& execution) {
  options.validate();
  Marks marks;
  for (const std::string& result : results) {
    for (const Grade& grade : wire::decode<std::vector<Grade>>(result)) {
      marks[grade.key()] = grade.mark;
    }
  }
  Executor executor(execution);
  const Exam whole(data, options, {}, executor);
  const auto examiners = [&](const Exam& exam, std::size_t /*gammas*/, Executor& /*executor*/) {
    return std::make_unique<RecordedExaminer>(marks, &exam != &whole, workers);
  };
  try {
    return run_tuner(whole, examiners, executor);
  } catch (MarksMissing& missing) {
    return std::move(missing.assignments);
  }
}

std::string do_assignment(const TrainingData& data, const TuningOptions& options,
                          std::string_view assignment, const Execution& execution) {
  options.validate();
  const auto given = wire::decode<Assignment>(assignment);
  Executor executor(execution);
  Exam exam(data, options, {}, executor);
  if (given.scouts) exam = exam.sample(scouting_rows);
  wire::require_whole(!given.folds.empty() && given.folds.back() < exam.folds().size());

  std::vector<Candidate> candidates;
  for (const Setting& setting : std::views::join(given.chains)) {
    candidates.push_back({setting.c, setting.gamma, setting.epsilon});
    candidates.back().marks.resize(exam.folds().size());
  }
  std::vector<Chain> chains;
  Candidate* next = candidates.data();
  for (const std::vector<Setting>& settings : given.chains) {
    std::ranges::generate(chains.emplace_back(settings.size()), [&] { return next++; });
  }
  svm_examiner(exam, 1, executor)->examine(chains, given.folds);

  std::vector<Grade> grades;
  for (const Candidate& candidate : candidates) {
    for (const Index fold : given.folds) {
      const std::optional<Mark>& mark = candidate.marks[fold];
      if (mark) grades.push_back({given.scouts, setting_of(candidate), fold, *mark});
    }
  }
  return wire::encode(grades);
}

}  // namespace margent
