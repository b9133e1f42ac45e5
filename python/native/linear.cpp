// The linear models.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"
#include "margent/linear_fields.hpp"
#include "margent/model.hpp"
#include "margent/separable.hpp"

namespace margent::python {
namespace {

using namespace nb::literals;

template <class Options>
void bind_fields(nb::module_& module, const char* name) {
  nb::class_<Options> options(module, name);
  for_each_field<Options>([&]<class T>(const char* field, T Options::* member) {
    if constexpr (std::is_enum_v<T>) {
      bind_choice(options, field, member, [](std::string_view text) {
        T value{};
        read_name(text, value);
        return value;
      });
    } else {
      options.def_rw(field, member, nb::for_setter(nb::arg("value").none()));
    }
  });
}

void bind_linear_results(nb::module_& module) {
  nb::class_<Novikoff>(module, "Novikoff")
      .def_ro("radius", &Novikoff::radius)
      .def_ro("margin", &Novikoff::margin)
      .def_ro("bound", &Novikoff::bound);
  nb::class_<LinearOutput>(module, "LinearOutput")
      .def_ro("bias", &LinearOutput::bias)
      .def_ro("summary", &LinearOutput::summary)
      .def_ro("alpha", &LinearOutput::alpha)
      .def_ro("updates", &LinearOutput::updates)
      .def_ro("mistakes", &LinearOutput::mistakes)
      .def_ro("novikoff", &LinearOutput::novikoff)
      .def_prop_ro("votes", &borrowed<&LinearOutput::votes, LinearOutput>)
      .def_prop_ro("updated_rows", &borrowed<&LinearOutput::updated_rows, LinearOutput>)
      .def_prop_ro("path", &borrowed<&LinearOutput::path, LinearOutput>);
  nb::class_<LinearParts>(module, "LinearParts")
      .def_prop_ro("name", [](const LinearParts& parts) { return name_of(parts.method); })
      .def_ro("method", &LinearParts::method)
      .def_ro("features", &LinearParts::features)
      .def_ro("training_rows", &LinearParts::training_rows)
      .def_ro("outputs", &LinearParts::outputs)
      .def_ro("visits", &LinearParts::visits)
      .def_ro("rank", &LinearParts::rank)
      .def_prop_ro("weights", &borrowed<&LinearParts::weights, LinearParts>)
      .def_prop_ro("vectors", &borrowed<&LinearParts::vectors, LinearParts>)
      .def_prop_ro("factor", &borrowed<&LinearParts::factor, LinearParts>);
  nb::class_<Separation>(module, "Separation")
      .def_ro("first", &Separation::first)
      .def_ro("second", &Separation::second)
      .def_ro("separable", &Separation::separable)
      .def_ro("bias", &Separation::bias)
      .def_prop_ro("weights", &borrowed<&Separation::weights, Separation>)
      .def_prop_ro("point", &borrowed<&Separation::point, Separation>)
      .def_prop_ro("rows", &borrowed<&Separation::rows, Separation>)
      .def_prop_ro("shares", &borrowed<&Separation::shares, Separation>);
}

void bind_linear_fits(nb::module_& module) {
  nb::class_<Answers>(module, "Answers")
      .def(nb::init<Vector, Vector, std::size_t>(), "y"_a, "weights"_a.none(), "targets"_a);
  module.def("linear_method_named", &linear_method_named);
  module.def(
      "fit_linear",
      [](nb::handle x, const Answers& answers, const LinearMethod& method, std::size_t threads,
         nb::handle watcher, const Vector& weights, const Vector& biases, const Model* earlier) {
        return with_samples(
            x, threads, watcher, [&](const MatrixView& view, const Execution& execution) {
              const LinearModel start =
                  earlier != nullptr ? earlier->without_steps() : LinearModel();
              return Model{.linear = fit_linear(
                               answers.with(view), method, execution,
                               {span_of(weights), span_of(biases), start ? &start : nullptr})};
            });
      },
      "x"_a, "answers"_a, "method"_a, "threads"_a, "watcher"_a.none(), "weights"_a.none(),
      "biases"_a.none(), "earlier"_a.none());
  module.def(
      "continue_linear",
      [](const Model* earlier, nb::handle x, const Answers& answers, const StepwiseOptions& options,
         const Vector& classes, std::size_t threads) {
        return with_samples(
            x, threads, nb::none(), [&](const MatrixView& view, const Execution& execution) {
              Model model = earlier != nullptr ? *earlier : Model();
              const std::optional<Matrix> prepared = model.prepare(view, execution);
              model.linear =
                  continue_linear(model.linear, answers.with(prepared ? prepared->view() : view),
                                  options, span_of(classes), execution);
              return model;
            });
      },
      "earlier"_a.none(), "x"_a, "answers"_a, "options"_a, "classes"_a.none(), "threads"_a);
  module.def("path_alphas", [](nb::handle x, const Answers& answers, const LinearOptions& options,
                               std::size_t count, double range, std::size_t threads) {
    return to_array(with_samples(
        x, threads, nb::none(), [&](const MatrixView& view, const Execution& execution) {
          return path_alphas(answers.with(view), options, count, range, execution);
        }));
  });
  module.def(
      "fit_linear_path", [](nb::handle x, const Answers& answers, const LinearOptions& options,
                            const Vector& alphas, std::size_t threads) {
        return with_samples(
            x, threads, nb::none(), [&](const MatrixView& view, const Execution& execution) {
              std::vector<Model> models;
              for (const LinearModel& model :
                   fit_linear_path(answers.with(view), options, span_of(alphas), execution)) {
                models.push_back({.linear = model});
              }
              return models;
            });
      });
  module.def("separate", [](nb::handle x, const Answers& answers, std::size_t threads) {
    return with_samples(x, threads, nb::none(),
                        [&](const MatrixView& view, const Execution& execution) {
                          return separate(answers.with(view), execution);
                        });
  });
}

void bind_linear_uses(nb::module_& module) {
  module.def("classify", [](const Model& model, nb::handle x, std::size_t threads) {
    return to_array(
        with_prepared(model, x, threads, [&](const MatrixView& view, const Execution& execution) {
          return model.linear.classify(view, execution);
        }));
  });
  module.def("certified_radii", [](const Model& model, nb::handle x, std::size_t threads) {
    return to_array(with_samples(x, threads, nb::none(),
                                 [&](const MatrixView& view, const Execution& execution) {
                                   return model.without_steps().certified_radii(view, execution);
                                 }));
  });
  module.def("lipschitz_constant",
             [](const Model& model) { return model.without_steps().lipschitz_constant(); });
  module.def("with_weights", [](Model model, const Vector& weights, const Vector& biases) {
    LinearParts parts = model.linear.parts();
    parts.weights = Matrix::dense({weights.data(), weights.data() + weights.size()},
                                  parts.weights.rows(), parts.weights.columns());
    for (std::size_t k = 0; k < std::min(biases.size(), parts.outputs.size()); ++k) {
      parts.outputs[k].bias = biases(k);
    }
    model.linear = LinearModel(std::move(parts));
    return model;
  });
  module.def("linear_model_of", [](const LinearMethod& method, const Vector& weights,
                                   std::size_t features, const std::vector<double>& biases,
                                   const std::vector<double>& classes) {
    LinearParts parts;
    parts.method = method;
    parts.features = features;
    parts.classes = classes;
    parts.weights =
        Matrix::dense({weights.data(), weights.data() + weights.size()}, biases.size(), features);
    for (const double bias : biases) parts.outputs.emplace_back().bias = bias;
    return Model{.linear = LinearModel(std::move(parts))};
  });
  nb::class_<Polynomial>(module, "Polynomial")
      .def(nb::init<std::size_t, std::size_t, bool, bool>())
      .def_ro("columns", &Polynomial::columns)
      .def_ro("degree", &Polynomial::degree)
      .def_ro("interactions_only", &Polynomial::interactions_only)
      .def_ro("constant", &Polynomial::constant)
      .def("factors", [](const Polynomial& polynomial) { return to_array(polynomial.factors()); })
      .def("apply", [](const Polynomial& polynomial, nb::handle x) {
        return to_arrays(
            with_samples(x, 1, nb::none(), [&](const MatrixView& view, const Execution& execution) {
              return polynomial.apply(view, execution);
            }));
      });
}

}  // namespace

void bind_linear(nb::module_& module) {
  bind_fields<LinearOptions>(module, "LinearOptions");
  bind_fields<StepwiseOptions>(module, "StepwiseOptions");
  bind_fields<LayerOptions>(module, "LayerOptions");
  bind_linear_results(module);
  bind_linear_fits(module);
  bind_linear_uses(module);
}

}  // namespace margent::python
