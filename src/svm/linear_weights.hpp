// With the linear kernel, a machine's support vectors add up to one vector w.
#pragma once

#include <functional>

#include "base/executor.hpp"
#include "margent/svm.hpp"

namespace margent {

/// Calls `visit(machine, w)` for each machine, from several threads. w is sparse.
void for_each_linear_weights(const SvmParts& parts, Executor& executor,
                             const std::function<void(std::size_t, const Row&)>& visit);

/// All of them: machines × features.
Matrix sum_linear_weights(const SvmParts& parts, Executor& executor);

/// Whether to predict from w. With many classes the vectors w can be far larger than the support
/// vectors that they share, which then serve better unless they are large enough to cancel.
bool linear_weights_pay(const SvmParts& parts);

}  // namespace margent
