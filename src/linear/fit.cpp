// Minimises a loss plus a penalty: picks the solver that suits them, and runs it on each task.
#include "base/message.hpp"
#include "linear/best_subset.hpp"
#include "linear/gram.hpp"
#include "linear/least_squares.hpp"
#include "linear/newton.hpp"
#include "linear/norm_bound.hpp"

namespace margent {
namespace {

Regulariser regulariser_of(const LinearOptions& options) {
  return Regulariser::of(options.penalty, options.l1_ratio, options.positive);
}

bool compares_classes(const Training& training, const LinearOptions& options) {
  return training.tasks() > 1 && !options.one_against_rest &&
         (options.loss == Loss::logistic || options.loss == Loss::crammer_singer);
}

std::size_t count_tasks(const Training& training, const LinearOptions& options) {
  return compares_classes(training, options) ? 1 : training.tasks();
}

/// Solves one task for one alpha after another.
class TaskSolver {
 public:
  /// The targets of a regression share `factored`.
  TaskSolver(const Training& training, const LinearOptions& options, std::size_t number,
             std::optional<LeastSquares>& factored)
      : training_(training),
        design_(training.design()),
        options_(options),
        number_(number),
        factored_(factored),
        unit_(regulariser_of(options)),
        loss_(options.loss),
        factors_(factors(training, options)) {
    const double factor = options.c / (options.mean_loss ? training.total_weight() : 1);
    task_ = compares_classes(training, options) ? training.joint_task(factor)
                                                : training.task(number, factor);
    if (!is_classifier(options) && (loss_ != Loss::squared || unit_.has_corners())) {
      offset_ = centre_targets(design_, task_);
    }
    if (loss_ == Loss::crammer_singer && task_.classes == 1) {
      // Two classes have opposite weights, whose difference meets the hinge.
      loss_ = Loss::hinge;
      unit_.l2 /= 2;
    }
  }

  static bool factors(const Training& training, const LinearOptions& options) {
    return options.loss == Loss::squared && options.penalty != Penalty::l0 && !options.positive &&
           LeastSquares::suits(training.design(), training.rows().size());
  }

  void start_from(const LinearStart& start) {
    for (std::size_t k = 0; k < task_.classes; ++k) {
      if (std::optional<Plane> plane = training_.start_for(start, number_ + k)) {
        plane->bias -= offset_;
        design_.set_plane(*plane, newton().weights(), k, padded_outputs(task_.classes));
      }
    }
  }

  void keep_pulls() { keeps_pulls_ = true; }

  std::vector<Fitted> solve(double alpha) {
    std::vector<Fitted> fitted =
        options_.penalty == Penalty::l0 ? choose_features(alpha) : solve_convex(unit_.times(alpha));
    for (Fitted& one : fitted) {
      one.output.alpha = alpha;
      one.output.bias += offset_;
    }
    return fitted;
  }

  std::vector<Fitted> solve_bounded(double bound) {
    if (options_.penalty == Penalty::l0) return solve(0);
    const auto penalty = [&](const std::vector<Fitted>& fitted) {
      double sum = 0;
      for (const Fitted& one : fitted) sum += unit_.value(one.weights);
      return sum;
    };
    const double allowed = options_.penalty == Penalty::l2 ? unit_.l2 * bound * bound / 2 : bound;
    if (loss_ == Loss::squared) {
      if (std::vector<Fitted> unbounded = solve(0); penalty(unbounded) <= allowed) return unbounded;
    }
    return solve_within(allowed, [&](double alpha) { return solve(alpha); }, penalty);
  }

  double first_alpha() {
    newton().solve({.l1 = 1e200}, goal_for({.l1 = 1}));
    if (options_.penalty == Penalty::l0) return newton().objective({});
    const Vector gradient = newton().gradient();
    double largest = 0;
    for (std::size_t c = 0; c < design_.penalised() * padded_outputs(task_.classes); ++c) {
      largest = std::max(largest, options_.positive ? -gradient[c] : std::abs(gradient[c]));
    }
    return largest * (1 + 1e-9) / std::max(unit_.l1, 1e-3);
  }

 private:
  Newton& newton() {
    return newton_ ? *newton_ : newton_.emplace(design_, task_, loss_, options_.epsilon);
  }

  /// Past a corner the duality gap falls only as fast as the error in the weights, not as its
  /// square.
  [[nodiscard]] Goal goal_for(const Regulariser& regulariser) const {
    const bool corners = regulariser.l1 > 0 || has_corners(loss_);
    // The search under a bound compares solutions, so each needs more digits.
    const double tol = options_.tol * (options_.bound ? 1e-3 : 1);
    return {corners ? std::max(tol / 100, 1e-12) : std::max(tol * tol, 1e-20),
            options_.max_iterations, options_.seed, enough_slope()};
  }

  /// With few weights the exact answer is never dear.
  [[nodiscard]] double enough_slope() const {
    if (options_.enough_slope == 0 || square_fits(design_, design_.size() * task_.classes)) {
      return 0;
    }
    if (!is_classifier(options_) || task_.classes > 1) return options_.enough_slope;
    const auto rows = static_cast<double>(task_.targets.size());
    const auto positives = static_cast<double>(std::ranges::count(task_.targets, 1.0));
    return options_.enough_slope * std::min(positives, rows - positives) / rows;
  }

  std::vector<Fitted> choose_features(double alpha) {
    if (!subset_) subset_.emplace(training_, task_);
    const auto width = static_cast<double>(design_.width());
    return {subset_->solve(
        alpha, static_cast<std::size_t>(std::min(options_.bound.value_or(width), width)))};
  }

  std::vector<Fitted> solve_convex(const Regulariser& regulariser) {
    if (factors_ && regulariser.l1 == 0) {
      if (!factored_) factored_.emplace(design_, task_);
      return {factored_->solve(task_.targets, regulariser.l2)};
    }
    if (loss_ == Loss::squared && !regulariser.has_corners() && regulariser.l2 == 0) {
      // An iteration here is one pass, where Newton's may be hundreds.
      const std::uint64_t passes =
          20 * std::min<std::uint64_t>(options_.max_iterations, UINT32_MAX);
      return {iterate_least_squares(design_, task_, std::max(options_.tol / 100, 1e-14), passes)};
    }
    FitSummary summary = newton().solve(regulariser, goal_for(regulariser));
    const bool tiny = task_.rows.size() * design_.size() <= 2000;
    if (tiny && summary.reason == StopReason::converged && options_.tol <= LinearOptions().tol) {
      polish(regulariser, summary);
    }
    summary.objective /= static_cast<double>(task_.classes);
    std::vector<Fitted> fitted;
    fitted.reserve(task_.classes);
    for (std::size_t k = 0; k < task_.classes; ++k) {
      fitted.emplace_back(design_.plane_of(newton().weights(), k, padded_outputs(task_.classes)),
                          summary);
      if (keeps_pulls_) fitted.back().pulls = pulls_of(k);
    }
    level_biases(fitted);
    return fitted;
  }

  Vector pulls_of(std::size_t k) {
    const double factor = loss_ == options_.loss ? 1 : 2;  // As the penalty was halved.
    Vector pulls(design_.table().rows());
    for (std::size_t i = 0; i < task_.rows.size(); ++i) {
      pulls[task_.rows[i]] = factor * newton().pulls()[i * padded_outputs(task_.classes) + k];
    }
    return pulls;
  }

  /// On a tiny problem the last digits cost microseconds. They are kept if they are an improvement.
  void polish(const Regulariser& regulariser, FitSummary& summary) {
    const Goal goal{has_corners(loss_) || regulariser.l1 > 0 ? 1e-13 : 1e-20, 50, options_.seed};
    if (summary.gap <= goal.gap) return;
    Vector before = newton().weights();
    const FitSummary polished = newton().solve(regulariser, goal);
    if (polished.gap > summary.gap) return newton().weights().swap(before);
    summary.objective = polished.objective;
    summary.gap = polished.gap;
  }

  /// Only the differences between the classes' free intercepts count, so they are made to add to 0.
  void level_biases(std::vector<Fitted>& fitted) const {
    if (fitted.size() == 1 || !design_.intercept().free) return;
    double mean = 0;
    for (const Fitted& one : fitted) mean += one.output.bias / static_cast<double>(fitted.size());
    for (Fitted& one : fitted) one.output.bias -= mean;
  }

  const Training& training_;
  const Design& design_;
  const LinearOptions& options_;
  std::size_t number_;
  std::optional<LeastSquares>& factored_;
  Regulariser unit_;
  Loss loss_;
  bool factors_;
  bool keeps_pulls_ = false;
  LinearTask task_;
  double offset_ = 0;  ///< Taken off the targets.
  std::optional<Newton> newton_;
  std::optional<BestSubset> subset_;
};

/// Runs `work(solver, number)` on each task. Tasks that can share a factorisation take turns on
/// `factored`.
template <class Work>
void for_each_task(const Training& training, const LinearOptions& options,
                   std::optional<LeastSquares>& factored, Work work) {
  Executor& executor = training.executor();
  const std::size_t count = count_tasks(training, options);
  const double pass = static_cast<double>(training.rows().size()) * training.design().row_cycles();
  const bool in_turn =
      count == 1 || (TaskSolver::factors(training, options) && regulariser_of(options).l1 == 0);
  executor.add_problems(count);
  executor.for_each(count,
                    in_turn ? 1 : executor.threads_for(30 * pass * static_cast<double>(count)),
                    [&](std::size_t number) {
                      std::optional<LeastSquares> own;
                      TaskSolver solver(training, options, number, in_turn ? factored : own);
                      work(solver, number);
                      executor.finish_problem();
                    });
}

std::vector<Fitted> joined(std::vector<std::vector<Fitted>> by_task) {
  std::vector<Fitted> all;
  for (std::vector<Fitted>& some : by_task) {
    std::move(some.begin(), some.end(), std::back_inserter(all));
  }
  return all;
}

void check_path(const LinearOptions& options) {
  if (options.penalty == Penalty::none || options.bound || !options.target_alphas.empty()) {
    throw OptionError("a path needs a penalty, with no bound and no alphas for single targets");
  }
}

}  // namespace

LinearParts fit_method(const TrainingData& data, const LinearOptions& options,
                       const Execution& execution, const LinearStart& start, Pulls* pulls) {
  const Training training(data, options, execution);
  if (!options.target_alphas.empty() && options.target_alphas.size() != data.targets) {
    throw OptionError(message("alpha must be one number, or one for each of the ", data.targets,
                              " targets, got ", options.target_alphas.size()));
  }
  std::vector<std::vector<Fitted>> by_task(count_tasks(training, options));
  std::optional<LeastSquares> factored;
  for_each_task(training, options, factored, [&](TaskSolver& solver, std::size_t number) {
    solver.start_from(start);
    if (pulls != nullptr) solver.keep_pulls();
    const double alpha =
        options.target_alphas.empty() ? options.alpha : options.target_alphas[number];
    by_task[number] = options.bound ? solver.solve_bounded(*options.bound)
                                    : solver.solve(options.penalty == Penalty::none ? 0 : alpha);
  });
  LinearParts parts = training.assemble(joined(std::move(by_task)), pulls);
  if (factored && options.penalty == Penalty::none) {
    parts.rank = factored->inverse().rank();
    parts.factor = factored->inverse().factor();
  }
  return parts;
}

std::vector<LinearModel> fit_linear_path(const TrainingData& data, const LinearOptions& options,
                                         std::span<const double> alphas,
                                         const Execution& execution) {
  check_path(options);
  std::vector<LinearOptions> settings(alphas.size(), options);
  for (std::size_t a = 0; a < alphas.size(); ++a) {
    settings[a].alpha = alphas[a];
    settings[a].validate();
  }
  const Training training(data, options, execution);
  std::vector by_alpha(alphas.size(),
                       std::vector<std::vector<Fitted>>(count_tasks(training, options)));
  std::optional<LeastSquares> factored;
  for_each_task(training, options, factored, [&](TaskSolver& solver, std::size_t number) {
    for (std::size_t a = 0; a < alphas.size(); ++a) by_alpha[a][number] = solver.solve(alphas[a]);
  });
  std::vector<LinearModel> models;
  for (std::size_t a = 0; a < alphas.size(); ++a) {
    LinearParts parts = training.assemble(joined(std::move(by_alpha[a])));
    parts.method = settings[a];
    models.emplace_back(std::move(parts));
  }
  return models;
}

std::vector<double> path_alphas(const TrainingData& data, const LinearOptions& options,
                                std::size_t count, double range, const Execution& execution) {
  constexpr std::size_t most_alphas = 100'000;
  check_path(options);
  require(count >= 1 && count <= most_alphas, "the number of alphas", "from 1 to 100000",
          static_cast<double>(count));
  require(range > 0 && range <= 1, "the range of a path", "above 0 and at most 1", range);
  const Training training(data, options, execution);
  Vector firsts(count_tasks(training, options));
  std::optional<LeastSquares> factored;
  for_each_task(training, options, factored, [&](TaskSolver& solver, std::size_t number) {
    firsts[number] = solver.first_alpha();
  });
  Vector alphas(count, std::max(*std::ranges::max_element(firsts), 1e-100));
  for (std::size_t a = 1; a < count; ++a) {
    alphas[a] *= std::pow(range, static_cast<double>(a) / static_cast<double>(count - 1));
  }
  return alphas;
}

}  // namespace margent
