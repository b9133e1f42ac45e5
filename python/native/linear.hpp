// Adds the linear models and the optimisers to the module.
#pragma once

#include <nanobind/nanobind.h>

namespace margent::python {

void bind_linear(nanobind::module_& module);
void bind_minimize(nanobind::module_& module);

}  // namespace margent::python
