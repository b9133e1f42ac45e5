// Marks kernel SVMs, with the least work that their common parts allow.
//
// The fits of one gamma and one pair of classes all run on the same rows: those that a fold holds
// out take part with weight 0. So the solver keeps its kernel values from fit to fit, and ends each
// with the decision values of the held-out rows.
#include <ranges>

#include "data/classes.hpp"
#include "kernel/kernel_options.hpp"
#include "kernel/packer.hpp"
#include "kernel/shared_distances.hpp"
#include "svm/formulation.hpp"
#include "svm/pairs.hpp"
#include "tuning/examiner.hpp"
#include "tuning/held_out_votes.hpp"

namespace margent {
namespace {

/// The start for a C that is `ratio` times as large. Coefficients at their bounds will mostly be at
/// the new ones, while free ones will mostly stay. Returns false if none is at its bound, as the
/// solution then stays as it is.
bool start_after(const Solution& earlier, double ratio, Task& task) {
  double all = 0;
  double bounded = 0;
  for (std::size_t i = 0; i < task.rows.size(); ++i) {
    const double size = std::abs(earlier.coefficients[i]);
    all += size;
    bounded += size == earlier.c * task.weights[i] ? size : 0;
  }
  if (bounded == 0) return false;
  const double scale = 3 * bounded > 2 * all ? ratio : 1;
  task.start = earlier.coefficients;
  task.start_sums = earlier.fitted;
  for (double& coefficient : task.start) coefficient *= scale;
  for (double& sum : task.start_sums) sum = scale * (sum - earlier.bias);
  return true;
}

/// The fits that have one kernel matrix: of one gamma, on folds with the same features.
class Sitting {
 public:
  Sitting(const Exam& exam, std::span<const Chain> chains, Indices folds,
          const SharedDistances* distances, Executor& executor)
      : exam_(exam),
        chains_(chains),
        folds_(folds),
        executor_(executor),
        x_(exam.features(folds[0])),
        options_(with_setting(exam.options().svm, *chains[0][0])),
        packer_(x_, exam.rows(), options_.kernel, false, executor),
        source_(make_packed_source(x_, packer_)) {
    if (distances != nullptr) source_ = distances->speed_up(std::move(source_), options_.kernel);
    for (const Chain& chain : chains) candidates_.append_range(chain);
    for (const Index fold : folds) {
      std::vector<double>& weights = weights_.emplace_back(exam.weights(fold));
      if (exam.labels().empty()) continue;
      find_classes(exam.y(), weights, options_.class_weights, options_.balance_classes,
                   exam.labels());
    }
  }

  void run(const SolverLimits& limits, std::size_t threads) {
    if (exam_.labels().size() > 2) return run_pairs(limits, threads);
    Task task{exam_.rows(), gather(exam_.y(), exam_.rows()), {}, {}};
    if (!exam_.labels().empty()) {
      for (double& target : task.targets) target = target == exam_.labels()[0] ? -1 : 1;
    }
    DualSolver solver(*source_, executor_);
    solve_all(task, limits, solver, [&](std::size_t f, std::size_t k, const Solution& solution) {
      mark(f, k, answers_in(solution, folds_[f]));
    });
  }

 private:
  /// Calls `use(place in folds_, place in candidates_, solution)` for each fit that has time.
  template <class Use>
  void solve_all(Task& task, const SolverLimits& limits, DualSolver& solver, Use use) const {
    for (std::size_t f = 0; f < folds_.size(); ++f) {
      task.weights = gather(weights_[f], task.rows);
      const std::optional<Solution> foregone = without_contest(task);
      std::size_t k = 0;
      for (const Chain& chain : chains_) {
        task.start.clear();
        task.start_sums.clear();
        std::optional<Solution> solution = foregone;
        for (const Candidate* candidate : chain) {
          if (executor_.seconds() > limits.deadline) return;
          if (!solution || start_after(*solution, candidate->c / solution->c, task)) {
            solution = solve_task(task, with_setting(options_, *candidate), limits, solver);
          }
          if (solution->summary.reason == StopReason::time_limit) return;
          use(f, k++, *solution);
        }
      }
    }
  }

  /// A class that has no weight loses.
  [[nodiscard]] std::optional<Solution> without_contest(const Task& task) const {
    std::array<double, 2> totals{};
    for (std::size_t i = 0; i < task.rows.size(); ++i) {
      totals[task.targets[i] > 0 ? 1 : 0] += task.weights[i];
    }
    if (exam_.labels().empty() || (totals[0] > 0 && totals[1] > 0)) return std::nullopt;
    const double bias = totals[1] > 0 ? 1 : -1;
    return Solution{
        std::vector(task.rows.size(), 0.0), bias, std::vector(task.rows.size(), bias), 1, {}};
  }

  [[nodiscard]] Answers answers_in(const Solution& solution, Index fold) const {
    Answers answers;
    for (const Index row : exam_.folds()[fold].test) {
      const double value =
          solution.fitted[std::ranges::lower_bound(exam_.rows(), row) - exam_.rows().begin()];
      answers.values.push_back(value);
      answers.predictions.push_back(exam_.labels().empty() ? value
                                                           : exam_.labels()[value >= 0 ? 1 : 0]);
    }
    return answers;
  }

  void mark(std::size_t f, std::size_t k, const Answers& answers) const {
    candidates_[k]->marks[folds_[f]] = exam_.mark(folds_[f], answers);
    executor_.finish_problem();
  }

  void run_pairs(const SolverLimits& limits, std::size_t threads) const {
    const std::vector<double>& labels = exam_.labels();
    std::vector<std::vector<Index>> members(labels.size());
    for (const Index row : exam_.rows()) {
      members[std::ranges::lower_bound(labels, exam_.y()[row]) - labels.begin()].push_back(row);
    }
    std::vector<std::array<std::size_t, 2>> pairs;
    for_each_pair(labels.size(), [&](std::size_t /*machine*/, std::size_t first,
                                     std::size_t second) { pairs.push_back({first, second}); });
    // For each fold, each candidate's machines.
    std::vector machines(folds_.size(), std::vector<Machine>(candidates_.size() * pairs.size()));
    executor_.for_each_with<std::optional<DualSolver>>(
        pairs.size(), threads, [&](std::optional<DualSolver>& solver, std::size_t p) {
          if (!solver) solver.emplace(*source_, executor_);
          Task task = contest_between(members[pairs[p][0]], members[pairs[p][1]]);
          solve_all(task, limits, *solver,
                    [&](std::size_t f, std::size_t k, const Solution& solution) {
                      machines[f][k * pairs.size() + p] = machine_of(task, solution);
                    });
        });
    if (executor_.seconds() > limits.deadline) return;
    executor_.for_each(folds_.size(), threads, [&](std::size_t f) {
      std::vector<std::span<const Machine>> models(candidates_.size());
      for (std::size_t k = 0; k < models.size(); ++k) {
        models[k] = piece_of(std::span(machines[f]), k, pairs.size());
      }
      std::vector<std::vector<double>> votes = vote_together(
          x_, exam_.folds()[folds_[f]].test, options_.kernel, labels, models, executor_);
      for (std::size_t k = 0; k < votes.size(); ++k) mark(f, k, {std::move(votes[k])});
    });
  }

  const Exam& exam_;
  std::span<const Chain> chains_;
  Indices folds_;
  Executor& executor_;
  MatrixView x_;
  SvmOptions options_;
  Packer packer_;
  std::unique_ptr<KernelSource> source_;
  std::vector<Candidate*> candidates_;
  std::vector<std::vector<double>> weights_;  ///< For each of `folds_`, with the classes' factors.
};

class KernelExaminer final : public Examiner {
 public:
  KernelExaminer(const Exam& exam, std::size_t gammas, Executor& executor)
      : exam_(exam), executor_(executor) {
    const SvmOptions& options = exam.options().svm;
    double memory = cache_bytes(options.cache_size);
    const std::size_t sets = exam.shares_features() ? 1 : exam.folds().size();
    const double for_distances =
        static_cast<double>(sets) * SharedDistances::bytes_for(exam.rows().size());
    if (gammas > 1 && options.kernel.type == KernelType::rbf && for_distances <= memory / 2) {
      for (std::size_t fold = 0; fold < sets; ++fold) {
        distances_.push_back(SharedDistances::if_dear(exam.features(fold), exam.rows(), executor));
      }
      if (distances_[0]) memory -= for_distances;
    }
    distances_.resize(sets);

    // As in a fit, a problem's memory must not depend on the threads, or its result would.
    limits_ = {.tol = options.tol,
               .shrinking = options.shrinking,
               .cache_bytes = static_cast<std::size_t>(memory / 2),
               .max_iterations = options.max_iterations.value_or(UINT64_MAX),
               .deadline = deadline_of(exam),
               .in_series = true};
    const auto rows = static_cast<double>(largest_problem());
    most_at_once_ = static_cast<std::size_t>(std::clamp(memory / (16 * rows * rows), 2.0, 1e6));
  }

  void examine(std::span<const Chain> chains, Indices folds) override {
    std::vector<std::pair<std::span<const Chain>, Indices>> sittings;
    const auto same_gamma = [](const Chain& a, const Chain& b) {
      return a[0]->gamma == b[0]->gamma;
    };
    for (const auto group : std::views::chunk_by(chains, same_gamma)) {
      const std::size_t together = folds_per_sitting(folds.size(), group.size());
      for (std::size_t piece = 0; piece * together < folds.size(); ++piece) {
        sittings.emplace_back(group, piece_of(folds, piece, together));
      }
    }
    const auto rows = static_cast<double>(exam_.rows().size());
    const std::size_t threads = std::min(most_at_once_, executor_.threads_for(1e5 * rows));
    // Many pairs keep the threads busy, and the machines of one sitting are enough to hold.
    const std::size_t outer = exam_.labels().size() > 4 ? 1 : std::min(threads, sittings.size());
    executor_.for_each(sittings.size(), outer, [&](std::size_t i) {
      if (executor_.seconds() > limits_.deadline) return;
      const auto [own_chains, own_folds] = sittings[i];
      const auto& distances = distances_[exam_.shares_features() ? 0 : own_folds[0]];
      Sitting(exam_, own_chains, own_folds, distances.get(), executor_)
          .run(limits_, std::max<std::size_t>(1, std::min(threads, most_at_once_ / outer)));
    });
  }

 private:
  [[nodiscard]] std::size_t largest_problem() const {
    if (exam_.labels().size() <= 2) return exam_.rows().size();
    std::map<double, std::size_t> sizes;
    std::size_t largest = 0;
    for (const Index row : exam_.rows()) largest = std::max(largest, ++sizes[exam_.y()[row]]);
    return std::min(2 * largest, exam_.rows().size());
  }

  /// With many classes, every fit's coefficients wait for the votes, which bounds the folds.
  [[nodiscard]] std::size_t folds_per_sitting(std::size_t folds, std::size_t chains) const {
    if (!exam_.shares_features()) return 1;
    constexpr std::size_t most_coefficients = 2'000'000;
    const std::size_t per_fold = chains * exam_.rows().size() * exam_.labels().size();
    return exam_.labels().size() <= 2 ? folds
                                      : std::max<std::size_t>(1, most_coefficients / per_fold);
  }

  const Exam& exam_;
  Executor& executor_;
  std::vector<std::unique_ptr<SharedDistances>> distances_;
  SolverLimits limits_;
  std::size_t most_at_once_;
};

}  // namespace

std::unique_ptr<Examiner> kernel_examiner(const Exam& exam, std::size_t gammas,
                                          Executor& executor) {
  return std::make_unique<KernelExaminer>(exam, gammas, executor);
}

}  // namespace margent
