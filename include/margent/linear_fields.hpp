// The options of the linear models by name, for model files and for bindings to other languages.
#pragma once

#include <type_traits>

#include "margent/linear_options.hpp"

namespace margent {

/// Calls `visit(name, pointer to member)` for each field of one of the `LinearMethod` types.
template <class Options, class Visit>
void for_each_field(Visit visit) {
  visit("alpha", &Options::alpha);
  visit("fit_intercept", &Options::fit_intercept);
  visit("class_weights", &Options::class_weights);
  visit("balance_classes", &Options::balance_classes);
  visit("tol", &Options::tol);
  visit("max_iterations", &Options::max_iterations);
  if constexpr (std::is_same_v<Options, LayerOptions>) {
    visit("activation", &Options::activation);
    visit("norm", &Options::norm);
  } else {
    visit("penalty", &Options::penalty);
    visit("l1_ratio", &Options::l1_ratio);
    visit("seed", &Options::seed);
  }
  if constexpr (std::is_same_v<Options, LinearOptions>) {
    visit("loss", &Options::loss);
    visit("c", &Options::c);
    visit("target_alphas", &Options::target_alphas);
    visit("mean_loss", &Options::mean_loss);
    visit("bound", &Options::bound);
    visit("enough_slope", &Options::enough_slope);
    visit("positive", &Options::positive);
    visit("epsilon", &Options::epsilon);
    visit("one_against_rest", &Options::one_against_rest);
    visit("intercept_scaling", &Options::intercept_scaling);
  }
  if constexpr (std::is_same_v<Options, StepwiseOptions>) {
    visit("rule", &Options::rule);
    visit("variant", &Options::variant);
    visit("eta", &Options::eta);
    visit("shuffle", &Options::shuffle);
    visit("form", &Options::form);
    visit("kernel", &Options::kernel);
    visit("cache_size", &Options::cache_size);
    visit("record", &Options::record);
    visit("novikoff", &Options::novikoff);
    visit("patience", &Options::patience);
    visit("validation_share", &Options::validation_share);
  }
}

}  // namespace margent
