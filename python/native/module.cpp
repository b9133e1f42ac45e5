// The module margent._native: the library's types as they are. _native.pyi mirrors it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "calls.hpp"
#include "distributed.hpp"
#include "errors.hpp"
#include "explain.hpp"
#include "linear.hpp"
#include "margent/margent.hpp"
#include "online.hpp"
#include "structure.hpp"
#include "tuning.hpp"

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

template <auto method>
auto apply(const Model& model, nb::handle x, std::size_t threads) {
  return to_array(
      with_samples(x, threads, nb::none(), [&](const MatrixView& view, const Execution& execution) {
        return (model.*method)(view, execution);
      }));
}

/// Calls `use` with the parts of the learner or, if there is none, of the PCA that ends the steps.
template <class Use>
auto with_parts(const Model& model, Use use) {
  const Pca* pca = model.steps.empty() ? nullptr : std::get_if<Pca>(&model.steps.back());
  const bool only_searches =
      model.neighbors && model.neighbors.parts().options.task == NeighborsTask::search;
  if (pca != nullptr && (!model.has_learner() || only_searches)) return use(pca->parts());
  return model.visit([&](const auto& learner) { return use(learner.parts()); });
}

/// The parts of one kind of learner, or None if the model has another.
template <auto member>
auto parts_of(const Model& model) {
  return model.*member ? &(model.*member).parts() : nullptr;
}

void bind_options(nb::module_& module) {
  nb::class_<Kernel>(module, "Kernel")
      .def_prop_rw(
          "type", [](const Kernel& kernel) { return name_of(kernel.type); },
          [](Kernel& kernel, std::string_view name) { kernel.type = kernel_type_named(name); })
      .def_rw("gamma", &Kernel::gamma, nb::arg().none())
      .def_rw("degree", &Kernel::degree)
      .def_rw("coef0", &Kernel::coef0);
  nb::class_<SvmOptions>(module, "SvmOptions")
      .def(nb::init<>())
      .def_prop_rw(
          "type", [](const SvmOptions& options) { return name_of(options.type); },
          [](SvmOptions& options, std::string_view name) { options.type = svm_type_named(name); })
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

void bind_results(nb::module_& module) {
  nb::class_<Progress>(module, "Progress")
      .def_ro("problems_done", &Progress::problems_done)
      .def_ro("problems", &Progress::problems)
      .def_ro("iterations", &Progress::iterations)
      .def_ro("gap", &Progress::gap)
      .def_ro("seconds", &Progress::seconds);
  nb::class_<FitSummary>(module, "FitSummary")
      .def_prop_ro("reason", [](const FitSummary& summary) { return name_of(summary.reason); })
      .def_ro("iterations", &FitSummary::iterations)
      .def_ro("objective", &FitSummary::objective)
      .def_ro("gap", &FitSummary::gap)
      .def_ro("seconds", &FitSummary::seconds);
  nb::class_<Calibration>(module, "Calibration")
      .def_ro("slope", &Calibration::slope)
      .def_ro("offset", &Calibration::offset);
  nb::class_<Machine>(module, "Machine")
      .def_prop_ro(
          "vectors",
          [](const Machine& machine) { return borrow(machine.vectors, nb::find(machine)); })
      .def_prop_ro(
          "coefficients",
          [](const Machine& machine) { return borrow(machine.coefficients, nb::find(machine)); })
      .def_ro("bias", &Machine::bias)
      .def_ro("calibration", &Machine::calibration)
      .def_ro("summary", &Machine::summary);
  nb::class_<SvmParts>(module, "SvmParts")
      .def_ro("options", &SvmParts::options)
      .def_ro("features", &SvmParts::features)
      .def_ro("training_rows", &SvmParts::training_rows)
      .def_ro("classes", &SvmParts::classes)
      .def_ro("class_factors", &SvmParts::class_factors)
      .def_prop_ro("support_vectors",
                   [](const SvmParts& parts) {
                     return borrow_matrix(parts.support_vectors, nb::find(parts));
                   })
      .def_prop_ro(
          "support_rows",
          [](const SvmParts& parts) { return borrow(parts.support_rows, nb::find(parts)); })
      .def_ro("support_per_class", &SvmParts::support_per_class)
      .def_ro("machines", &SvmParts::machines)
      .def_ro("summary", &SvmParts::summary);
}

void bind_model(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Scaling>(module, "Scaling")
      .def_prop_ro("type", [](const Scaling& scaling) { return name_of(scaling.type); })
      .def_ro("columns", &Scaling::columns)
      .def_ro("features", &Scaling::features)
      .def_ro("shifts", &Scaling::shifts)
      .def_ro("divisors", &Scaling::divisors);
  nb::class_<Model>(module, "Model")
      .def_prop_ro("parts", [](const Model& model) -> const SvmParts& { return model.svm.parts(); })
      .def_prop_ro("linear", &parts_of<&Model::linear>)
      .def_prop_ro("kmeans", &parts_of<&Model::kmeans>)
      .def_prop_ro("neighbors", &parts_of<&Model::neighbors>)
      .def_prop_ro("text", [](const Model& model) { return model.text ? &*model.text : nullptr; })
      .def_prop_ro("encoding",
                   [](const Model& model) { return model.encoding ? &model.encoding : nullptr; })
      .def_prop_ro("svm", &parts_of<&Model::svm>)
      .def_prop_ro("kind", &Model::kind)
      .def_prop_ro("training_rows",
                   [](const Model& model) {
                     return with_parts(model,
                                       [](const auto& parts) { return parts.training_rows; });
                   })
      .def_ro("row_names", &Model::row_names)
      .def_prop_ro("features", &Model::features)
      .def_prop_ro("classes", &Model::classes)
      .def_prop_ro(
          "summary",
          [](const Model& model) {
            return with_parts(model, [](const auto& parts) { return parts.summary; });
          },
          nb::rv_policy::move)
      .def_prop_ro("warning", &Model::warning)
      .def_prop_ro(
          "steps", [](const Model& model) { return model.steps; }, nb::rv_policy::move)
      .def_prop_ro("linear_weights",
                   [](const Model& model) {
                     return borrow_matrix(model.svm.linear_weights(), nb::find(model));
                   })
      .def_rw("class_names", &Model::class_names)
      .def_rw("feature_names", &Model::feature_names)
      .def_rw("notes", &Model::notes)
      .def("predict", &apply<&Model::predict>)
      .def("decision_values", &apply<&Model::decision_values>)
      .def("class_scores", &apply<&Model::class_scores>)
      .def("probabilities", &apply<&Model::probabilities>)
      .def("save", &save_model, Released())
      .def("copy", [](const Model& model) { return model; })
      .def(nb::new_(
          [](const nb::bytes& bytes) { return model_from_bytes({bytes.c_str(), bytes.size()}); }))
      .def("__reduce__", [](const Model& model) {
        const std::string bytes = to_bytes(model);
        return nb::make_tuple(nb::type<Model>(),
                              nb::make_tuple(nb::bytes(bytes.data(), bytes.size())));
      });
  module.def("fit_svm", &fit, "x"_a, "y"_a.none(), "weights"_a.none(), "class_names"_a, "options"_a,
             "threads"_a, "watcher"_a.none(), "warm_start"_a.none());
}

}  // namespace
}  // namespace margent::python

NB_MODULE(_native, module) {
  using namespace margent;
  python::translate_errors();
  python::bind_options(module);
  python::bind_results(module);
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
