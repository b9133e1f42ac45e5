// LIBLINEAR's options as margent's, and a fit to some of the rows.
#pragma once

#include "margent/libsvm_tools.hpp"
#include "tools/folds.hpp"

namespace margent {

/// The note in which a model keeps the number of its solver.
inline constexpr const char* liblinear_solver_note = "liblinear_solver";

/// For every solver but one-class.
LinearOptions linear_options_for(const LiblinearOptions& options);

/// Fits the part, perhaps from `start`, with LIBLINEAR's ties. It needs two classes, if any.
Model fit_liblinear(const LibsvmData& samples, const Part& part, const LiblinearOptions& options,
                    const Execution& execution, const LinearModel* start = nullptr);

}  // namespace margent
