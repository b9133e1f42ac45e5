// Minimises a loss under a bound on the weights, by finding the penalty that has the same effect.
#pragma once

#include <functional>

#include "linear/training.hpp"

namespace margent {

/// `solve(alpha)` minimises the loss plus alpha times `penalty`. The result has a penalty of at
/// most `allowed`, and its objective is the loss alone.
std::vector<Fitted> solve_within(double allowed,
                                 const std::function<std::vector<Fitted>(double alpha)>& solve,
                                 const std::function<double(const std::vector<Fitted>&)>& penalty);

}  // namespace margent
