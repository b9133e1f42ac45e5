// Binds the online learners.
#pragma once

#include <nanobind/nanobind.h>

namespace margent::python {

void bind_online(nanobind::module_& module);

}  // namespace margent::python
