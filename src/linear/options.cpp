// The range of each option of the linear models, and the usual settings by name.
#include "base/message.hpp"
#include "data/classes.hpp"
#include "kernel/kernel_options.hpp"
#include "margent/linear_options.hpp"

namespace margent {
namespace {

void refuse_if(bool wrong, std::string_view complaint) {
  if (wrong) throw OptionError(std::string(complaint));
}

template <class Options>
void check_common(const Options& options) {
  require_not_negative("alpha", options.alpha);
  require(options.max_iterations > 0, "max_iter", "positive", 0);
  check_class_weights(options.class_weights);
  refuse_if(!is_classifier(options) && (options.balance_classes || !options.class_weights.empty()),
            "class weights need a classifier");
}

void check_ratio(double l1_ratio) {
  require(l1_ratio >= 0 && l1_ratio <= 1, "l1_ratio", "from 0 to 1", l1_ratio);
}

std::string_view name_of_problem(const LinearOptions& options) {
  if (options.loss == Loss::logistic) return "logistic";
  if (is_classifier(options)) return "linear-svc";
  if (options.loss != Loss::squared) return "linear-svr";
  constexpr std::array by_penalty{"least-squares", "ridge", "lasso", "elastic-net", "best-subset"};
  return by_penalty.at(static_cast<std::size_t>(options.penalty));
}

}  // namespace

void LinearOptions::validate() const {
  check_common(*this);
  check_ratio(l1_ratio);
  require(c > 0 && c <= 1e100, "C", "positive and at most 1e100", c);
  require_not_negative("epsilon", epsilon);
  require_not_negative("tol", tol);
  require_not_negative("enough_slope", enough_slope);
  for (const double own : target_alphas) require_not_negative("alpha", own);
  if (intercept_scaling) require_positive("intercept_scaling", *intercept_scaling);
  if (bound) require_positive("bound", *bound);
  if (bound && penalty == Penalty::l0) {
    require(*bound == std::floor(*bound), "the number of features", "whole", *bound);
  }

  const bool tube = loss == Loss::epsilon_insensitive || loss == Loss::squared_epsilon_insensitive;
  refuse_if(epsilon > 0 && !tube, "epsilon needs an epsilon-insensitive loss");
  refuse_if(one_against_rest && loss != Loss::logistic,
            "one_against_rest is for the logistic loss");
  refuse_if(bound && penalty == Penalty::none, "a bound needs a penalty to name its norm");
  refuse_if(!target_alphas.empty() && (is_classifier(*this) || bound),
            "an alpha for each target needs a regression with no bound");
  refuse_if(penalty == Penalty::l0 && (loss != Loss::squared || positive),
            "the l0 penalty needs the squared loss, and weights of either sign");
  refuse_if(fit_intercept && intercept_scaling && (positive || bound || penalty == Penalty::l0),
            "intercept_scaling does not go with positive weights, a bound or the l0 penalty");
}

void StepwiseOptions::validate() const {
  check_common(*this);
  check_ratio(l1_ratio);
  check_kernel(kernel);
  if (eta) require_positive("eta", *eta);
  if (tol) require_not_negative("tol", *tol);
  require_positive("cache_size", cache_size);
  require(patience > 0, "the patience", "positive", 0);
  if (validation_share) {
    require(*validation_share > 0 && *validation_share < 1, "the held-out share", "between 0 and 1",
            *validation_share);
  }

  refuse_if(kernel.type != KernelType::linear && form != Form::dual,
            "a kernel needs the dual form");
  refuse_if(rule != Rule::pla && (form == Form::dual || record || novikoff),
            "the dual form, a record and Novikoff's bound are for PLA");
  refuse_if(novikoff && kernel.type == KernelType::sigmoid,
            "Novikoff's bound does not hold for the sigmoid kernel");
  refuse_if(rule == Rule::pla && tol, "PLA stops at a pass with no mistake, and takes no tol");
  refuse_if(rule != Rule::pla && variant != Variant::plain &&
                (rule != Rule::lms || variant != Variant::normalized),
            message(name_of(rule), " has no ", name_of(variant), " variant"));
  refuse_if(rule != Rule::perceptron && (penalty != Penalty::none || validation_share),
            "a penalty and a held-out share are for the perceptron rule");
  refuse_if(penalty == Penalty::l0, "the l0 penalty needs the squared loss");
  refuse_if(validation_share && !tol, "a held-out share needs a tol");
}

void LayerOptions::validate() const {
  check_common(*this);
  require_not_negative("tol", tol);
}

std::optional<LinearMethod> linear_method_named(std::string_view name) {
  const auto regression = [](Penalty penalty, bool mean_loss) {
    return LinearOptions{.loss = Loss::squared,
                         .penalty = penalty,
                         .mean_loss = mean_loss,
                         .tol = penalty == Penalty::none ? 1e-6 : 1e-4};
  };
  const std::array<LinearMethod, 12> methods{
      LinearOptions{},
      LinearOptions{.loss = Loss::epsilon_insensitive},
      LinearOptions{.loss = Loss::logistic},
      regression(Penalty::none, false),
      regression(Penalty::l2, false),
      regression(Penalty::l1, true),
      regression(Penalty::elastic_net, true),
      regression(Penalty::l0, true),
      StepwiseOptions{},
      StepwiseOptions{.rule = Rule::perceptron, .shuffle = true, .tol = 1e-3},
      StepwiseOptions{.rule = Rule::lms, .tol = 1e-3},
      LayerOptions{}};
  const auto found = std::ranges::find_if(
      methods, [&](const LinearMethod& method) { return name_of(method) == name; });
  return found == methods.end() ? std::nullopt : std::optional(*found);
}

std::string_view name_of(const LinearMethod& method) {
  if (const auto* options = std::get_if<LinearOptions>(&method)) return name_of_problem(*options);
  if (const auto* options = std::get_if<StepwiseOptions>(&method)) return name_of(options->rule);
  return "single-layer";
}

bool is_classifier(const LinearMethod& method) {
  if (const auto* options = std::get_if<LinearOptions>(&method)) {
    return options->loss < Loss::squared;
  }
  const auto* options = std::get_if<StepwiseOptions>(&method);
  return options == nullptr || options->rule != Rule::lms;
}

}  // namespace margent
