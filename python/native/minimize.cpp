// The optimisers, on Python's functions. The GIL stays held.
#include "margent/minimize.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"

namespace margent::python {
namespace {

using namespace nb::literals;

/// The function may keep its argument, so it gets a copy.
template <class T>
auto copy_of(std::span<const T> values) {
  return to_array(std::vector<T>(values.begin(), values.end()));
}

void copy_result(const nb::object& result, std::span<double> out) {
  const auto values = nb::cast<Vector>(result);
  std::copy_n(values.data(), std::min(values.size(), out.size()), out.begin());
}

Minimum minimize_function(nb::handle value, nb::handle gradient, nb::handle hessian,
                          nb::handle batch_gradient, std::size_t samples, const Vector& start,
                          const MinimizeOptions& options) {
  using Point = Objective::Point;
  Objective objective{.value = [value](Point x) { return nb::cast<double>(value(copy_of(x))); },
                      .samples = samples};
  for (const auto& [function, field] :
       {std::pair{gradient, &objective.gradient}, {hessian, &objective.hessian}}) {
    if (!function.is_none()) {
      *field = [call = function](Point x, std::span<double> out) {
        copy_result(call(copy_of(x)), out);
      };
    }
  }
  if (!batch_gradient.is_none()) {
    objective.batch_gradient = [batch_gradient](Point x, std::span<const std::uint32_t> batch,
                                                std::span<double> out) {
      copy_result(batch_gradient(copy_of(x), copy_of(batch)), out);
    };
  }
  return minimize(objective, span_of(start), options, execution_for(1));
}

}  // namespace

void bind_minimize(nb::module_& module) {
  nb::class_<MinimizeOptions>(module, "MinimizeOptions")
      .def("__init__",
           [](MinimizeOptions* options, std::string_view method, std::string_view stop) {
             read_name(method, (new (options) MinimizeOptions())->method);
             read_name(stop, options->stop);
           })
      .def_rw("step", &MinimizeOptions::step, nb::arg().none())
      .def_rw("decay", &MinimizeOptions::decay)
      .def_rw("batch_size", &MinimizeOptions::batch_size)
      .def_rw("seed", &MinimizeOptions::seed)
      .def_rw("tol", &MinimizeOptions::tol)
      .def_rw("max_iterations", &MinimizeOptions::max_iterations)
      .def_rw("trace", &MinimizeOptions::trace);
  nb::class_<Iterate>(module, "Iterate")
      .def_ro("x", &Iterate::x)
      .def_ro("value", &Iterate::value)
      .def_ro("gradient_length", &Iterate::gradient_length);
  nb::class_<Minimum>(module, "Minimum")
      .def_ro("x", &Minimum::x)
      .def_ro("summary", &Minimum::summary)
      .def_ro("trace", &Minimum::trace);
  module.def("minimize", &minimize_function, "value"_a, "gradient"_a.none(), "hessian"_a.none(),
             "batch_gradient"_a.none(), "samples"_a, "start"_a, "options"_a);
}

}  // namespace margent::python
