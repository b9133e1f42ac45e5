// The module margent._native: the library's types as they are. _native.pyi mirrors it.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "margent/execution.hpp"

NB_MODULE(_native, module) {
  using namespace margent;
  python::translate_errors();
  python::bind_svm(module);
  python::bind_model(module);
  python::bind_distributed(module);
  python::bind_linear(module);
  python::bind_explain(module);
  python::bind_minimize(module);
  python::bind_online(module);
  python::bind_structure(module);
  python::bind_table(module);
  python::bind_text(module);
  python::bind_tuning(module);
  module.def("version", &version);
  module.def("default_threads", &default_threads);
  module.def("instruction_sets", &instruction_sets);
}
