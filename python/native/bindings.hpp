// The parts of the module. Each adds its classes and functions to it.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>

namespace margent::python {

namespace nb = nanobind;

void translate_errors();

void bind_distributed(nb::module_& module);
void bind_explain(nb::module_& module);
void bind_linear(nb::module_& module);
void bind_minimize(nb::module_& module);
void bind_model(nb::module_& module);
void bind_online(nb::module_& module);
void bind_structure(nb::module_& module);
void bind_svm(nb::module_& module);
void bind_table(nb::module_& module);
void bind_text(nb::module_& module);
void bind_tuning(nb::module_& module);

/// An enumeration among the options, which Python reads and sets by its name.
template <class Options, class Choice, class Named>
void bind_choice(nb::class_<Options>& options, const char* field, Choice Options::* member,
                 Named named) {
  options.def_prop_rw(
      field, [member](const Options& own) { return name_of(own.*member); },
      [member, named](Options& own, std::string_view name) { own.*member = named(name); });
}

}  // namespace margent::python
