// A model of any kind, and what every fit reports.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"

namespace margent::python {
namespace {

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
}

}  // namespace

void bind_model(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  bind_results(module);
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
}

}  // namespace margent::python
