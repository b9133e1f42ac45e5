// Marks settings by calling the library's ordinary fits.
#include "margent/linear.hpp"
#include "tuning/examiner.hpp"

namespace margent {
namespace {

class PlainExaminer final : public Examiner {
 public:
  PlainExaminer(const Exam& exam, const LinearOptions* linear, Executor& executor)
      : exam_(exam), linear_(linear), executor_(executor), inner_(executor.execution()) {
    inner_.on_progress = [&executor](const Progress& /*progress*/) {
      executor.checkpoint();
      return true;
    };
  }

  void examine(std::span<const Chain> chains, Indices folds) override {
    for (const Chain& chain : chains) {
      for (const Index fold : folds) follow(chain, fold);
    }
  }

 private:
  /// The rows that a fold leaves out have weight 0.
  void follow(const Chain& chain, Index fold) {
    const MatrixView x = exam_.features(fold);
    const std::vector<double> weights = exam_.weights(fold);
    const TrainingData data{x, exam_.y(), weights};
    const Matrix test = Matrix::copy_rows(x, exam_.folds()[fold].test);
    const std::vector<double> trained = gather(exam_.y(), exam_.folds()[fold].train);
    const bool has_one_class =
        !exam_.labels().empty() && std::ranges::min(trained) == std::ranges::max(trained);
    LinearModel linear;
    SvmModel svm;
    for (Candidate* candidate : chain) {
      executor_.checkpoint();
      const double time_left = deadline_of(exam_) - executor_.seconds();
      if (time_left <= 0) return;
      Answers answers;
      if (has_one_class) {
        answers = exam_.blind_answers(fold);
      } else if (linear_ != nullptr) {
        LinearOptions options = *linear_;
        options.c = candidate->c;
        linear = fit_linear(data, options, inner_, {.model = linear ? &linear : nullptr});
        answers = answers_of(linear, test.view());
      } else {
        SvmOptions options = with_setting(exam_.options().svm, *candidate);
        options.probability = false;
        options.time_limit = exam_.options().time_limit ? std::optional(time_left) : std::nullopt;
        svm = fit_svm(data, options, inner_, svm ? &svm : nullptr);
        if (svm.parts().summary.reason == StopReason::time_limit) return;
        answers = answers_of(svm, test.view());
      }
      candidate->marks[fold] = exam_.mark(fold, answers);
      executor_.finish_problem();
    }
  }

  template <class Learner>
  [[nodiscard]] Answers answers_of(const Learner& learner, const MatrixView& test) const {
    if (exam_.scoring() == Scoring::roc_auc) return {{}, learner.decision_values(test, inner_)};
    return {learner.predict(test, inner_)};
  }

  const Exam& exam_;
  const LinearOptions* linear_;
  Executor& executor_;
  Execution inner_;
};

}  // namespace

std::unique_ptr<Examiner> plain_examiner(const Exam& exam, const LinearOptions* linear,
                                         Executor& executor) {
  return std::make_unique<PlainExaminer>(exam, linear, executor);
}

}  // namespace margent
