// The range of each option.
#include <cmath>

#include "base/message.hpp"
#include "margent/svm.hpp"

namespace margent {
namespace {

void require(bool holds, std::string_view name, std::string_view rule, double value) {
  if (!holds) throw OptionError(message(name, " must be ", rule, ", got ", value));
}

void require_positive(std::string_view name, double value) {
  require(value > 0, name, "positive", value);
  require(std::isfinite(value), name, "finite", value);
}

}  // namespace

void SvmOptions::validate() const {
  constexpr int max_degree = 1000;
  if (kernel.gamma) require_positive("gamma", *kernel.gamma);
  require(kernel.degree >= 0 && kernel.degree <= max_degree, "degree", "from 0 to 1000",
          kernel.degree);
  require(std::isfinite(kernel.coef0), "coef0", "finite", kernel.coef0);
  require(c > 0, "C", "positive", c);
  require(c <= 1e100 || std::isinf(c), "C", "at most 1e100, or infinite", c);
  require(type != SvmType::nu_svr || std::isfinite(c), "C", "finite for nu-svr", c);
  require(nu > 0 && nu <= 1, "nu", "above 0 and at most 1", nu);
  require(epsilon >= 0 && epsilon <= 1e100, "epsilon", "finite and not negative", epsilon);
  require_positive("tol", tol);
  require_positive("cache_size", cache_size);
  if (time_limit) require(*time_limit > 0, "the time limit", "positive", *time_limit);
  for (const auto& [label, weight] : class_weights) {
    require(weight >= 0 && weight <= 1e100, message("the weight of class ", label),
            "finite and not negative", weight);
  }
  if (!is_classifier(type) && (probability || balance_classes || !class_weights.empty())) {
    throw OptionError(message(probability ? "probabilities" : "class weights",
                              " need a classifier, and ", name_of(type), " is not one"));
  }
}

}  // namespace margent
