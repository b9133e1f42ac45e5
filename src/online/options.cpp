// The range of each option of the online learners, and their saved form.
#include "base/message.hpp"
#include "margent/svm.hpp"
#include "online/core.hpp"

namespace margent {
namespace {

void require_within(std::string_view name, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw OptionError(message(name, " must be from ", lowest, " to ", highest, ", got ", value));
}

void check_ranges(const OnlineOptions& options) {
  SvmOptions batch;
  batch.kernel = options.kernel;
  batch.c = options.c;
  batch.epsilon = options.epsilon;
  batch.tol = options.tol;
  batch.cache_size = options.cache_size;
  batch.validate();
  require_within("C", options.c, 1e-30, 1e30);
  require_within("gamma", options.kernel.gamma.value_or(1), 1e-100, 1e100);
  require_within("tol", options.tol, 1e-12, 1e100);
  require_within("window", options.window, 1, max_window);
  require_within("max_age", options.max_age.value_or(0), 0, HUGE_VAL);
  require_within("half_life", options.half_life.value_or(1), 1e-100, 1e100);
  require_within("the number of neighbours", options.neighbors, 1, max_window);
  require_within("budget", options.budget.value_or(1), 1, max_budget);
  require_within("the number of classes", options.classes, 2, max_online_classes);
}

void check_relevance(const OnlineOptions& options) {
  const OnlineOptions usual;
  const Kernel& kernel = options.kernel;
  const bool svm = options.type == OnlineType::svc || options.type == OnlineType::svr;
  const bool tunable = options.type != OnlineType::adaptive;
  const auto check = [&](std::string_view name, bool applies, bool is_usual) {
    if (applies || is_usual) return;
    throw OptionError(message(name, " does not apply to the ", name_of(options.type), " learner"));
  };
  check("window", tunable, options.window == usual.window);
  check("max_age", tunable, !options.max_age);
  check("half_life", tunable, !options.half_life);
  check("scale", tunable, options.scale);
  check("budget", tunable, !options.budget);
  check("the kernel", svm,
        kernel.type == usual.kernel.type && !kernel.gamma && kernel.degree == usual.kernel.degree &&
            kernel.coef0 == usual.kernel.coef0);
  check("C", svm, options.c == usual.c);
  check("tol", svm, options.tol == usual.tol);
  check("cache_size", svm, options.cache_size == usual.cache_size);
  check("the budget's policy", svm, options.policy == usual.policy);
  check("update_work", options.type != OnlineType::knn, !options.update_work);
  check("epsilon", options.type == OnlineType::svr, options.epsilon == usual.epsilon);
  check("classes", options.type != OnlineType::svr, options.classes == usual.classes);
  check("neighbors", options.type == OnlineType::knn, options.neighbors == usual.neighbors);
}

}  // namespace

void OnlineOptions::validate() const {
  check_ranges(*this);
  check_relevance(*this);
  if (kernel.type == KernelType::precomputed) {
    throw OptionError("an online learner needs features, and cannot use a precomputed kernel");
  }
  if (policy == BudgetPolicy::newest && !budget) {
    throw OptionError("the policy 'newest' needs a budget");
  }
  const bool has_feature_space = kernel.type != KernelType::sigmoid &&
                                 (kernel.type != KernelType::polynomial || kernel.coef0 >= 0);
  if (budget && policy == BudgetPolicy::project && !has_feature_space) {
    throw OptionError(
        "the policy 'project' needs a positive definite kernel, which sigmoid and poly with a "
        "negative coef0 are not; use another kernel, or the policy 'newest'");
  }
}

void check_shape(const OnlineOptions& options, const Shape& shape) {
  constexpr double most_values = 5e8;
  require_within("the number of features", shape.features, 0, max_columns);
  require_within("the number of dense features", shape.dense, 0, shape.features);
  require_within("the number of classes", shape.classes, 2, max_online_classes);
  const auto window = static_cast<double>(
      options.type == OnlineType::adaptive ? 10'000 : options.window + point_padding);
  const auto classes = static_cast<double>(options.type == OnlineType::knn ? 0 : shape.classes);
  const double values = window * (static_cast<double>(shape.dense) + 20 * classes) +
                        2 * std::min(window * window, options.cache_size * 131072) +
                        2 * classes * classes * static_cast<double>(options.budget.value_or(0));
  if (values > most_values) {
    throw OptionError(message("with ", shape.dense, " dense features and ", shape.classes,
                              " classes these options would take about ", std::ceil(values * 8e-9),
                              " GB, and the limit is ", most_values * 8e-9));
  }
}

void transfer(Archive& archive, OnlineOptions& options, Shape& shape) {
  archive.bounded(options.type, static_cast<int>(OnlineType::adaptive));
  archive.bounded(options.kernel.type, static_cast<int>(KernelType::sigmoid));
  archive.bounded(options.policy, static_cast<int>(BudgetPolicy::newest));
  archive(options.max_age, options.half_life, options.scale, options.kernel.gamma,
          options.kernel.degree, options.kernel.coef0, options.c, options.epsilon, options.tol,
          options.cache_size, options.update_work);
  std::size_t budget = options.budget.value_or(0);
  for (std::size_t* count : {&options.window, &options.neighbors, &budget, &options.classes,
                             &shape.features, &shape.dense, &shape.classes}) {
    archive.bounded(*count, max_columns);
  }
  options.budget = budget == 0 ? std::nullopt : std::optional(budget);
}

}  // namespace margent
