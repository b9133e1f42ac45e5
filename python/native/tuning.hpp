// Adds the search for C, gamma and epsilon to the module.
#pragma once

#include <nanobind/nanobind.h>

namespace margent::python {

void bind_tuning(nanobind::module_& module);

}  // namespace margent::python
