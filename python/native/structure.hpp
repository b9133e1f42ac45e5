// Adds PCA, k-means, neighbours, tables and text to the module.
#pragma once

#include <nanobind/nanobind.h>

namespace margent::python {

void bind_structure(nanobind::module_& module);
void bind_table(nanobind::module_& module);
void bind_text(nanobind::module_& module);

}  // namespace margent::python
