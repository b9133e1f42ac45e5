// The kernel machines: their options, their parts and their fit.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"

namespace margent::python {
namespace {

using namespace nb::literals;

Model fit(nb::handle x, const Vector& y, const Vector& weights,
          const std::vector<std::string>& class_names, const SvmOptions& options,
          std::size_t threads, nb::handle watcher, const Model* warm_start) {
  return with_samples(x, threads, watcher, [&](const MatrixView& view, const Execution& execution) {
    return Model{.svm = fit_svm({view, span_of(y), span_of(weights), class_names}, options,
                                execution, warm_start != nullptr ? &warm_start->svm : nullptr)};
  });
}

void bind_svm_options(nb::module_& module) {
  nb::class_<Kernel> kernel(module, "Kernel");
  bind_choice(kernel, "type", &Kernel::type, &kernel_type_named);
  kernel.def_rw("gamma", &Kernel::gamma, nb::arg().none())
      .def_rw("degree", &Kernel::degree)
      .def_rw("coef0", &Kernel::coef0);
  nb::class_<SvmOptions> options(module, "SvmOptions");
  bind_choice(options, "type", &SvmOptions::type, &svm_type_named);
  options.def(nb::init<>())
      .def_rw("kernel", &SvmOptions::kernel)
      .def_rw("c", &SvmOptions::c)
      .def_rw("nu", &SvmOptions::nu)
      .def_rw("epsilon", &SvmOptions::epsilon)
      .def_rw("class_weights", &SvmOptions::class_weights)
      .def_rw("balance_classes", &SvmOptions::balance_classes)
      .def_rw("probability", &SvmOptions::probability)
      .def_rw("seed", &SvmOptions::seed)
      .def_rw("tol", &SvmOptions::tol)
      .def_rw("cache_size", &SvmOptions::cache_size)
      .def_rw("shrinking", &SvmOptions::shrinking)
      .def_rw("max_iterations", &SvmOptions::max_iterations, nb::arg().none())
      .def_rw("time_limit", &SvmOptions::time_limit, nb::arg().none());
}

void bind_svm_parts(nb::module_& module) {
  nb::class_<Calibration>(module, "Calibration")
      .def_ro("slope", &Calibration::slope)
      .def_ro("offset", &Calibration::offset);
  nb::class_<Machine>(module, "Machine")
      .def_prop_ro("vectors", &borrowed<&Machine::vectors, Machine>)
      .def_prop_ro("coefficients", &borrowed<&Machine::coefficients, Machine>)
      .def_ro("bias", &Machine::bias)
      .def_ro("calibration", &Machine::calibration)
      .def_ro("summary", &Machine::summary);
  nb::class_<SvmParts>(module, "SvmParts")
      .def_ro("options", &SvmParts::options)
      .def_ro("features", &SvmParts::features)
      .def_ro("training_rows", &SvmParts::training_rows)
      .def_ro("classes", &SvmParts::classes)
      .def_ro("class_factors", &SvmParts::class_factors)
      .def_prop_ro("support_vectors", &borrowed<&SvmParts::support_vectors, SvmParts>)
      .def_prop_ro("support_rows", &borrowed<&SvmParts::support_rows, SvmParts>)
      .def_ro("support_per_class", &SvmParts::support_per_class)
      .def_ro("machines", &SvmParts::machines)
      .def_ro("summary", &SvmParts::summary);
}

}  // namespace

void bind_svm(nb::module_& module) {
  bind_svm_options(module);
  bind_svm_parts(module);
  module.def("fit_svm", &fit, "x"_a, "y"_a.none(), "weights"_a.none(), "class_names"_a, "options"_a,
             "threads"_a, "watcher"_a.none(), "warm_start"_a.none());
}

}  // namespace margent::python
