// What must hold of an SVM's parts before they are used, wherever they came from.
#pragma once

#include "margent/svm.hpp"

namespace margent {

/// Throws `DataError` or `OptionError`.
void check_parts(const SvmParts& parts);

}  // namespace margent
