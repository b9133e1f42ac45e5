#include "model_flags.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "margent/error.hpp"

namespace margent::cli {
namespace {

/// For each model, the options that it takes beside those that all take.
constexpr std::array<std::pair<std::string_view, std::string_view>, 19> model_flags{{
    {"svc", "C Cs gammas +svm"},
    {"nu-svc", "nu +svm"},
    {"svr", "C Cs gammas epsilon epsilons +svm"},
    {"nu-svr", "C nu +svm"},
    {"one-class", "nu +svm"},
    {"linear-svc", "C Cs class-weight loss penalty l1-ratio bound +convex"},
    {"linear-svr", "C Cs epsilon loss penalty l1-ratio bound +convex"},
    {"logistic", "C Cs class-weight penalty l1-ratio bound probability +convex"},
    {"least-squares", "+convex"},
    {"ridge", "alpha alphas bound +convex"},
    {"lasso", "alpha alphas bound +convex"},
    {"elastic-net", "alpha alphas l1-ratio bound +convex"},
    {"best-subset", "alpha bound +linear"},
    {"pla", "class-weight form variant record novikoff +kernel +stepwise"},
    {"perceptron", "class-weight penalty alpha l1-ratio tol +stepwise"},
    {"lms", "variant tol +stepwise"},
    {"single-layer",
     "class-weight activation norm alpha probability tol max-iter warm-start +linear"},
    {"knn", "neighbors votes metric probability"},
    {"knn-regression", "neighbors votes metric"},
}};
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> flag_groups{{
    {"+all", "model task scale seed pca tune +tuning +text"},
    {"+text", "lsa min-documents max-share max-terms stop-words sublinear"},
    {"+tuning", "folds scoring exhaustive"},
    {"+lists", "Cs gammas epsilons alphas"},
    {"+kernel", "kernel gamma degree coef0 cache-size"},
    {"+svm",
     "weights class-weight probability tol max-iter time-limit warm-start no-shrinking +kernel"},
    {"+linear", "weights no-intercept polynomial"},
    {"+convex", "tol max-iter warm-start positive intercept-scaling +linear"},
    {"+stepwise", "eta shuffle max-iter warm-start +linear"},
}};

bool lists(std::string_view list, std::string_view flag) {
  const auto has = [&](std::string_view word) {
    return fmt::format(" {} ", list).contains(fmt::format(" {} ", word));
  };
  return has(flag) || std::ranges::any_of(flag_groups, [&](const auto& group) {
           return has(group.first) && lists(group.second, flag);
         });
}

}  // namespace

void check_flags(const TrainArguments& arguments) {
  std::vector<std::string_view> models;
  for (const auto& [model, flags] : model_flags) {
    models.push_back(model);
    if (model != arguments.model) continue;
    for (const std::string& flag : arguments.given) {
      if (!arguments.tune && lists("+tuning +lists", flag.substr(2))) {
        throw OptionError(fmt::format("{} applies only with --tune", flag));
      }
      if (!lists(fmt::format("+all {} {}", flags, arguments.tune ? "time-limit" : ""),
                 flag.substr(2))) {
        throw OptionError(fmt::format("{} does not apply to --model {}", flag, model));
      }
      if (!arguments.reads_text() && lists("+text", flag.substr(2))) {
        throw OptionError(
            fmt::format("{} applies only to a table of text, with --text or --lsa", flag));
      }
    }
    return;
  }
  throw OptionError(
      fmt::format("model must be one of {}, got '{}'", fmt::join(models, ", "), arguments.model));
}

}  // namespace margent::cli
