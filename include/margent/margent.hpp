// The whole C++ interface.
#pragma once

#include "margent/error.hpp"
#include "margent/execution.hpp"
#include "margent/files.hpp"
#include "margent/kernel.hpp"
#include "margent/libsvm_file.hpp"
#include "margent/lines.hpp"
#include "margent/matrix.hpp"
#include "margent/metrics.hpp"
#include "margent/model.hpp"
#include "margent/online.hpp"
#include "margent/online_file.hpp"
#include "margent/prequential.hpp"
#include "margent/scaling.hpp"
#include "margent/summary.hpp"
#include "margent/svm.hpp"
