// Adds the two roles of a cluster, and its search, to the module.
#pragma once

#include <nanobind/nanobind.h>

namespace margent::python {

void bind_distributed(nanobind::module_& module);

}  // namespace margent::python
