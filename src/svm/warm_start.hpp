// Reads the starting point of a fit from an earlier model.
#pragma once

#include "svm/formulation.hpp"

namespace margent {

/// The earlier model's coefficient for each of the task's rows, or nothing if it has no such
/// machine. A classifier's task is between the two given labels.
std::vector<double> earlier_coefficients(const SvmParts& earlier, const SvmOptions& options,
                                         const Task& task, double first_label, double second_label);

}  // namespace margent
