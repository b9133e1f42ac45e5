// Adds explanations, roles and pictures to the module.
#pragma once

#include <nanobind/nanobind.h>

namespace margent::python {

void bind_explain(nanobind::module_& module);

}  // namespace margent::python
