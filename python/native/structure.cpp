// PCA, k-means and neighbours.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"
#include "margent/model.hpp"

namespace margent::python {
namespace {

using namespace nb::literals;

void bind_pca(nb::module_& module) {
  nb::class_<PcaOptions> options(module, "PcaOptions");
  options.def(nb::init<>())
      .def_rw("components", &PcaOptions::components, nb::arg().none())
      .def_rw("variance_share", &PcaOptions::variance_share, nb::arg().none())
      .def_rw("likeliest", &PcaOptions::likeliest)
      .def_rw("centre", &PcaOptions::centre)
      .def_rw("whiten", &PcaOptions::whiten)
      .def_rw("tol", &PcaOptions::tol)
      .def_rw("seed", &PcaOptions::seed);
  bind_choice(options, "solver", &PcaOptions::solver, &pca_solver_named);
  nb::class_<PcaParts>(module, "PcaParts")
      .def_ro("options", &PcaParts::options)
      .def_ro("features", &PcaParts::features)
      .def_ro("training_rows", &PcaParts::training_rows)
      .def_prop_ro("used", &borrowed<&PcaParts::used, PcaParts>)
      .def_prop_ro("mean", &borrowed<&PcaParts::mean, PcaParts>)
      .def_prop_ro("axes", &borrowed<&PcaParts::axes, PcaParts>)
      .def_prop_ro("singular_values", &borrowed<&PcaParts::singular_values, PcaParts>)
      .def_prop_ro("variances", &borrowed<&PcaParts::variances, PcaParts>)
      .def_ro("total_variance", &PcaParts::total_variance);
  nb::class_<Pca>(module, "Pca")
      .def_prop_ro("parts", &Pca::parts)
      .def_prop_ro("components", &Pca::components)
      .def_prop_ro("gains", [](const Pca& pca) { return borrow(pca.gains(), nb::find(pca)); })
      .def("restore", [](const Pca& pca, nb::handle z, std::size_t threads) {
        return to_array(with_samples(z, threads, nb::none(),
                                     [&](const MatrixView& view, const Execution& execution) {
                                       return pca.restore(view, execution).release_values();
                                     }));
      });
  module.def("fit_pca", [](nb::handle x, const PcaOptions& chosen, std::size_t threads) {
    return with_samples(x, threads, nb::none(),
                        [&](const MatrixView& view, const Execution& execution) {
                          return Model{.steps = {fit_pca(view, chosen, execution)}};
                        });
  });
  module.def("reduce", [](const Model& model, nb::handle x, std::size_t threads) {
    return to_array(with_samples(
        x, threads, nb::none(), [&](const MatrixView& view, const Execution& execution) {
          return model.prepare(view, execution).value_or(Matrix()).release_values();
        }));
  });
  module.def("before_last_step", [](const Model& model, nb::handle x, std::size_t threads) {
    Model earlier{.steps = model.steps};
    if (!earlier.steps.empty()) earlier.steps.pop_back();
    return to_arrays(with_samples(x, threads, nb::none(),
                                  [&](const MatrixView& view, const Execution& execution) {
                                    return earlier.prepare(view, execution).value_or(Matrix());
                                  }));
  });
}

/// The model and its labels. `start` is None, or the first centres.
nb::tuple cluster(nb::handle x, const KMeansOptions& options, const Vector& weights,
                  nb::handle start, std::size_t threads, nb::handle watcher) {
  const MatrixView centres = start.is_none() ? MatrixView() : Samples(start).view();
  Clustering found =
      with_samples(x, threads, watcher, [&](const MatrixView& view, const Execution& execution) {
        return fit_kmeans(view, options, execution, span_of(weights),
                          centres.rows() > 0 ? &centres : nullptr);
      });
  return nb::make_tuple(Model{.kmeans = found.model}, to_array(std::move(found.labels)));
}

template <auto method>
auto ask_centres(const Model& model, nb::handle x, std::size_t threads) {
  return to_array(
      with_prepared(model, x, threads, [&](const MatrixView& view, const Execution& execution) {
        return (model.kmeans.*method)(view, execution);
      }));
}

void bind_kmeans(nb::module_& module) {
  nb::class_<KMeansOptions> options(module, "KMeansOptions");
  options.def(nb::init<>())
      .def_rw("clusters", &KMeansOptions::clusters)
      .def_rw("restarts", &KMeansOptions::restarts, nb::arg().none())
      .def_rw("max_iterations", &KMeansOptions::max_iterations)
      .def_rw("tol", &KMeansOptions::tol)
      .def_rw("seed", &KMeansOptions::seed);
  bind_choice(options, "seeding", &KMeansOptions::seeding, &seeding_named);
  nb::class_<KMeansParts>(module, "KMeansParts")
      .def_ro("options", &KMeansParts::options)
      .def_ro("features", &KMeansParts::features)
      .def_prop_ro("centres", &borrowed<&KMeansParts::centres, KMeansParts>)
      .def_prop_ro("sizes", &borrowed<&KMeansParts::sizes, KMeansParts>);
  module.def("fit_kmeans", &cluster, "x"_a, "options"_a, "weights"_a.none(), "start"_a.none(),
             "threads"_a, "watcher"_a.none());
  module.def("assign", &ask_centres<&KMeansModel::assign>);
  module.def("distances_to_centres", &ask_centres<&KMeansModel::distances>);
  module.def(
      "inertia",
      [](const Model& model, nb::handle x, const Vector& weights, std::size_t threads) {
        return with_prepared(model, x, threads,
                             [&](const MatrixView& view, const Execution& execution) {
                               return model.kmeans.inertia(view, span_of(weights), execution);
                             });
      },
      "model"_a, "x"_a, "weights"_a.none(), "threads"_a);
}

/// One of its lists as rows × count, in place. It is the caller's own, so it may be changed.
template <auto member>
auto table_of(Nearest& found) {
  auto& values = found.*member;
  using Value = std::remove_reference_t<decltype(values)>::value_type;
  return nb::cast(nb::ndarray<nb::numpy, Value>(
      values.data(), {values.size() / found.count, found.count}, nb::find(found)));
}

/// Of the rows of `x` or, if that is None, of the training rows.
Nearest find_nearest(const Model& model, nb::handle x, std::size_t count, std::size_t threads) {
  if (x.is_none()) {
    return with_execution(threads, nb::none(), [&](const Execution& execution) {
      return model.neighbors.nearest_others(count, execution);
    });
  }
  return with_prepared(model, x, threads, [&](const MatrixView& view, const Execution& execution) {
    return model.neighbors.nearest(view, count, execution);
  });
}

auto count_votes(const Model& model, const Nearest& found, const Vector& votes, bool shares) {
  return to_array([&] {
    const nb::gil_scoped_release released;
    return shares ? model.neighbors.probabilities(found, span_of(votes))
                  : model.neighbors.predict(found, span_of(votes));
  }());
}

void bind_neighbors(nb::module_& module) {
  nb::class_<NeighborsOptions> options(module, "NeighborsOptions");
  options.def(nb::init<>())
      .def_rw("neighbors", &NeighborsOptions::neighbors)
      .def_rw("by_distance", &NeighborsOptions::by_distance)
      .def_rw("p", &NeighborsOptions::p);
  bind_choice(options, "task", &NeighborsOptions::task, &neighbors_task_named);
  bind_choice(options, "metric", &NeighborsOptions::metric, &neighbors_metric_named);
  bind_choice(options, "route", &NeighborsOptions::route, &neighbors_route_named);
  nb::class_<NeighborsParts>(module, "NeighborsParts")
      .def_ro("options", &NeighborsParts::options)
      .def_ro("training_rows", &NeighborsParts::training_rows)
      .def_prop_ro("samples", &borrowed<&NeighborsParts::samples, NeighborsParts>)
      .def_prop_ro("y", &borrowed<&NeighborsParts::y, NeighborsParts>);
  nb::class_<Nearest>(module, "Nearest")
      .def_prop_ro("rows", &table_of<&Nearest::rows>)
      .def_prop_ro("distances", &table_of<&Nearest::distances>)
      .def("votes_by_distance",
           [](const Nearest& found) { return to_array(found.votes_by_distance()); });
  module.def("fit_neighbors", [](nb::handle x, const Answers& answers,
                                 const NeighborsOptions& chosen, std::size_t threads) {
    return with_samples(
        x, threads, nb::none(), [&](const MatrixView& view, const Execution& execution) {
          return Model{.neighbors = fit_neighbors(answers.with(view), chosen, execution)};
        });
  });
  module.def("nearest", &find_nearest, "model"_a, "x"_a.none(), "count"_a, "threads"_a);
  module.def("vote", &count_votes, "model"_a, "found"_a, "votes"_a.none(), "shares"_a);
  module.def("with_voting", [](Model model, std::size_t neighbors, bool by_distance) {
    const NeighborsParts& parts = model.neighbors.parts();
    NeighborsOptions chosen = parts.options;
    chosen.neighbors = neighbors;
    chosen.by_distance = by_distance;
    const std::size_t targets = parts.y.size() / parts.training_rows;
    model.neighbors = fit_neighbors({parts.samples.view(), parts.y, {}, {}, targets}, chosen);
    return model;
  });
}

}  // namespace

void bind_structure(nb::module_& module) {
  bind_pca(module);
  bind_kmeans(module);
  bind_neighbors(module);
}

}  // namespace margent::python
