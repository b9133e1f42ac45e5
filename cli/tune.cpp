#include "tune.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "margent/scaling.hpp"

namespace margent::cli {
namespace {

/// In MiB. The folds and the values of gamma share what it holds.
constexpr double roomy_cache = 1000;

std::vector<double> values_to_try(const std::vector<double>& list, std::optional<double> fixed) {
  return fixed ? std::vector{*fixed} : list;
}

void search_svm(const TrainArguments& arguments, const SvmOptions& svm, TuningOptions& search) {
  if (arguments.gamma && !svm.kernel.gamma) {
    throw OptionError("with --tune, --gamma must be a number, or be left to the search");
  }
  search.svm = svm;
  search.svm.cache_size = arguments.cache_size.value_or(roomy_cache);
  search.gammas = values_to_try(arguments.tuning.gammas, svm.kernel.gamma);
  search.epsilons = values_to_try(arguments.tuning.epsilons, arguments.epsilon);
  if (!arguments.kernel && search.gammas.empty()) search.linear = linear_rival(svm, search.scoring);
}

void search_linear(const TrainArguments& arguments, LinearOptions linear, TuningOptions& search) {
  if (linear.bound || linear.penalty == Penalty::none) {
    throw OptionError(
        "--tune chooses the strength of a penalty, so --bound and --penalty none do not apply");
  }
  if (linear.loss == Loss::squared) {
    // The search varies c, and only alpha / c matters.
    for (const double alpha : values_to_try(arguments.tuning.alphas, arguments.linear.alpha)) {
      if (!(alpha > 0)) throw OptionError(fmt::format("alpha must be positive, got {}", alpha));
      search.cs.push_back(1 / alpha);
    }
    linear.alpha = 1;
    // The range that it finds for c suits a sum of losses.
    if (search.cs.empty()) linear.mean_loss = false;
  }
  search.svm.type = is_classifier(linear) ? SvmType::c_svc : SvmType::epsilon_svr;
  search.svm.class_weights = linear.class_weights;
  search.svm.balance_classes = linear.balance_classes;
  search.linear = linear;
  search.only_linear = true;
}

/// The alpha that the option --alpha would need, to fit as `c` does in the search.
double alpha_for(double c, const TrainOptions& asked, const TuningOptions& search,
                 const TrainingData& data) {
  const auto* linear = std::get_if<LinearOptions>(std::get_if<LinearMethod>(&asked));
  if (linear == nullptr || linear->mean_loss == search.linear->mean_loss) return 1 / c;
  const double weight = data.weights.empty()
                            ? static_cast<double>(data.y.size())
                            : std::reduce(data.weights.begin(), data.weights.end());
  const auto folds = static_cast<double>(search.fold_count);
  return 1 / (c * weight * (folds - 1) / folds);
}

}  // namespace

TuningOptions tuning_options_from(const TrainArguments& arguments, const TrainOptions& options) {
  constexpr std::array tunable{"svc",      "svr",   "linear-svc", "linear-svr",
                               "logistic", "ridge", "lasso",      "elastic-net"};
  if (!std::ranges::contains(tunable, arguments.model)) {
    throw OptionError(fmt::format("--tune does not apply to --model {}; it tunes {}",
                                  arguments.model, fmt::join(tunable, ", ")));
  }
  if (!arguments.warm_start.empty()) throw OptionError("--warm-start does not apply with --tune");
  if (arguments.kernel == "precomputed") {
    throw OptionError("--tune does not apply to --kernel precomputed");
  }
  TuningOptions search;
  search.cs = values_to_try(arguments.tuning.cs, arguments.c);
  search.exhaustive = arguments.tuning.exhaustive;
  search.fold_count = arguments.tuning.folds.value_or(search.fold_count);
  search.seed = arguments.seed.value_or(search.seed);
  search.time_limit = arguments.time_limit;
  if (arguments.tuning.scoring) search.scoring = scoring_from(*arguments.tuning.scoring);
  if (const auto* svm = std::get_if<SvmOptions>(&options)) {
    search_svm(arguments, *svm, search);
  } else {
    search_linear(arguments, std::get<LinearOptions>(std::get<LinearMethod>(options)), search);
  }
  search.validate();
  return search;
}

SearchResult search_settings(const TrainArguments& arguments, const TrainingData& data,
                             const Preparation& prepare, TrainOptions& options, Model& model) {
  TuningOptions search = tuning_options_from(arguments, options);
  if (is_regressor(search.svm.type) && !arguments.tol) {
    search.svm.tol *= target_unit(data.y, data.weights);
  }
  const Tuning tuning =
      tune(data, search, ProgressLine(arguments.common, "tuning", "fits").execution(), prepare);
  remember_tuning(tuning, search, model);
  if (tuning.trials[tuning.best].scores.empty()) {
    warn("--time-limit ended the search before it had scored anything, so the setting is a guess");
  }

  const bool by_alpha = search.linear && search.linear->loss == Loss::squared;
  Report trials = Report::array();
  for (const Trial& trial : tuning.trials) {
    Report& entry = trials.emplace_back();
    entry["model"] = trial.linear ? name_of(*search.linear) : name_of(search.svm.type);
    if (trial.linear && by_alpha) {
      entry["alpha"] = alpha_for(trial.c, options, search, data);
    } else {
      entry["C"] = trial.c;
    }
    if (trial.gamma > 0) entry["gamma"] = trial.gamma;
    if (!trial.linear && is_regressor(search.svm.type)) entry["epsilon"] = trial.epsilon;
    entry["scores"] = trial.scores;
  }

  if (!tuning.linear) {
    options = tuning.svm;
    return {tuning, trials};
  }
  if (!search.only_linear) options = LinearMethod(*tuning.linear);
  auto& linear = std::get<LinearOptions>(std::get<LinearMethod>(options));
  linear.c = by_alpha ? 1 : tuning.linear->c;
  if (by_alpha) linear.alpha = trials[tuning.best]["alpha"];
  return {tuning, trials};
}

}  // namespace margent::cli
