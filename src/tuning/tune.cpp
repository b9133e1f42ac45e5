// Searches the SVMs and the linear models, and chooses between the best of each.
#include "base/message.hpp"
#include "margent/metrics.hpp"
#include "tuning/search.hpp"
#include "tuning/tuner.hpp"

namespace margent {
namespace {

void check_values(std::string_view name, const std::vector<double>& values, bool applies,
                  bool may_be_zero = false) {
  if (!applies && !values.empty()) {
    throw OptionError(message("this model has no ", name, " to search"));
  }
  for (const double value : values) {
    (may_be_zero ? require_not_negative : require_positive)(name, value);
  }
}

/// The search spreads out from the points, first in long strides.
void explore(Search& search, const std::vector<GridPoint>& points) {
  search.race(points);
  search.climb(2, 8);
  search.climb(1, 2);
}

class Tuner {
 public:
  Tuner(const Exam& exam, const SvmExaminers& examiners, Executor& executor)
      : exam_(exam), options_(exam.options()), examiners_(examiners), executor_(executor) {}

  Tuning run() {
    // The linear models are quick, so under a time limit they go first.
    std::vector<Trial> linear_trials;
    if (options_.linear) {
      result_.best_linear = search_linear();
      linear_trials = std::exchange(result_.trials, {});
    }
    if (!options_.only_linear) result_.best_svm = search_svms();
    if (result_.best_linear) *result_.best_linear += result_.trials.size();
    for (Trial& trial : linear_trials) trial.linear = true;
    result_.trials.append_range(linear_trials);
    choose();
    return std::move(result_);
  }

 private:
  std::size_t search_linear() {
    const Space space = linear_space(exam_);
    Search search(exam_, space, plain_examiner(exam_, &*options_.linear, executor_), executor_);
    options_.exhaustive ? search.try_all(space.starts()) : explore(search, space.starts());
    return record(search, space.middle());
  }

  std::size_t search_svms() {
    const Space space = svm_space(exam_, executor_);
    const auto search_on = [&](const Exam& exam) {
      return Search(exam, space, examiners_(exam, space.axes[2].values.size(), executor_),
                    executor_);
    };
    GridPoint likeliest = space.middle();
    const bool scouts = !options_.exhaustive && 2 * exam_.rows().size() > 3 * scouting_rows;
    if (scouts) {
      const Exam sample = exam_.sample(scouting_rows);
      Search scout = search_on(sample);
      scout.race(space.starts());
      scout.climb(2, 8);
      likeliest = scout.best().value_or(likeliest);
    }
    Search search = search_on(exam_);
    if (options_.exhaustive) {
      search.try_all(space.starts());
    } else if (scouts) {
      explore(search, {likeliest});
    } else {
      search.try_all(
          {likeliest});  // So that one setting has all its marks, however short the time.
      explore(search, space.starts());
    }
    return record(search, likeliest);
  }

  /// Returns the place of the best trial. If none has a score, it is one of `fallback`.
  std::size_t record(const Search& search, const GridPoint& fallback) {
    const std::optional<GridPoint> best = search.best();
    if (!best) result_.trials.push_back(trial_of(search.setting_at(fallback)));
    std::size_t place = 0;
    for (const auto& [point, candidate] : search.candidates()) {
      if (!candidate.marks[0]) continue;
      if (point == best) place = result_.trials.size();
      result_.trials.push_back(trial_of(candidate));
    }
    return place;
  }

  [[nodiscard]] bool prefers_linear() const {
    if (!result_.best_svm || !result_.best_linear) return result_.best_linear.has_value();
    const Trial& svm = result_.trials[*result_.best_svm];
    const Trial& linear = result_.trials[*result_.best_linear];
    // Short of time, they are compared on the folds that both have. Unseen, the SVM is the better
    // bet.
    const std::size_t common = std::min(svm.scores.size(), linear.scores.size());
    return common > 0 && mean_of(std::span(linear.scores).first(common)) >=
                             mean_of(std::span(svm.scores).first(common)) - svm.standard_error;
  }

  void choose() {
    result_.best = prefers_linear() ? *result_.best_linear : *result_.best_svm;
    const Trial& best = result_.trials[result_.best];
    result_.svm = options_.svm;
    if (best.linear) {
      result_.linear = options_.linear;
      result_.linear->c = best.c;
    } else {
      result_.svm = with_setting(options_.svm, {best.c, best.gamma, best.epsilon});
    }
    result_.scoring = exam_.scoring();
    result_.folds = exam_.folds().size();
    std::vector<double> blind(result_.folds);
    for (std::size_t fold = 0; fold < result_.folds; ++fold) {
      blind[fold] = exam_.mark(fold, exam_.blind_answers(fold)).score;
    }
    result_.baseline = mean_of(blind);
    result_.seconds = executor_.seconds();
    result_.out_of_time = result_.seconds > deadline_of(exam_);
  }

  const Exam& exam_;
  const TuningOptions& options_;
  const SvmExaminers& examiners_;
  Executor& executor_;
  Tuning result_;
};

}  // namespace

// The logistic loss is smooth, so quick over a range of C, and gives probabilities. A regression's
// loss is the one that the score rewards.
LinearOptions linear_rival(const SvmOptions& svm, std::optional<Scoring> scoring) {
  const char* name = is_classifier(svm.type)                       ? "logistic"
                     : scoring == Scoring::neg_mean_absolute_error ? "linear-svr"
                                                                   : "ridge";
  auto linear = std::get<LinearOptions>(linear_method_named(name).value());
  linear.class_weights = svm.class_weights;
  linear.balance_classes = svm.balance_classes;
  return linear;
}

void TuningOptions::validate() const {
  svm.validate();
  if (svm.type != SvmType::c_svc && svm.type != SvmType::epsilon_svr) {
    throw OptionError(message("tuning needs the model svc or svr, got ", name_of(svm.type)));
  }
  if (only_linear && !linear) throw OptionError("only_linear needs a linear model");
  if (linear) linear->validate();
  if (linear && is_classifier(*linear) != is_classifier(svm.type)) {
    throw OptionError(
        "the SVM and the linear model must both classify, or both predict a quantity");
  }
  check_values("C", cs, true);
  check_values("gamma", gammas, !only_linear && uses_gamma(svm.kernel.type));
  check_values("epsilon", epsilons, !only_linear && is_regressor(svm.type), true);
  if (scoring && is_for_classes(*scoring) != is_classifier(svm.type)) {
    throw OptionError(message("the scoring ", name_of(*scoring), " is not for a ",
                              is_classifier(svm.type) ? "classifier" : "regression"));
  }
  if (time_limit) require_positive("the time limit", *time_limit);
}

std::unique_ptr<Examiner> svm_examiner(const Exam& exam, std::size_t gammas, Executor& executor) {
  return uses_gamma(exam.options().svm.kernel.type) ? kernel_examiner(exam, gammas, executor)
                                                    : plain_examiner(exam, nullptr, executor);
}

Tuning run_tuner(const Exam& exam, const SvmExaminers& examiners, Executor& executor) {
  return Tuner(exam, examiners, executor).run();
}

Tuning tune(const TrainingData& data, const TuningOptions& options, const Execution& execution,
            const Preparation& prepare) {
  options.validate();
  Executor executor(execution);
  const Exam exam(data, options, prepare, executor);
  return run_tuner(exam, svm_examiner, executor);
}

}  // namespace margent
