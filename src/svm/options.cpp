// The range of each option.
#include <cmath>

#include "base/message.hpp"
#include "data/classes.hpp"
#include "kernel/kernel_options.hpp"
#include "margent/svm.hpp"

namespace margent {

void SvmOptions::validate() const {
  check_kernel(kernel);
  require(c > 0, "C", "positive", c);
  require(c <= 1e100 || std::isinf(c), "C", "at most 1e100, or infinite", c);
  require(type != SvmType::nu_svr || std::isfinite(c), "C", "finite for nu-svr", c);
  require(nu > 0 && nu <= 1, "nu", "above 0 and at most 1", nu);
  require_not_negative("epsilon", epsilon);
  require_positive("tol", tol);
  require_positive("cache_size", cache_size);
  if (time_limit) require(*time_limit > 0, "the time limit", "positive", *time_limit);
  check_class_weights(class_weights);
  if (!is_classifier(type) && (probability || balance_classes || !class_weights.empty())) {
    throw OptionError(message(probability ? "probabilities" : "class weights",
                              " need a classifier, and ", name_of(type), " is not one"));
  }
}

}  // namespace margent
