// The search for C, gamma and epsilon.
#include "margent/tuning.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "calls.hpp"

namespace margent::python {

void bind_tuning(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<TuningOptions>(module, "TuningOptions")
      .def(nb::init<>())
      .def_rw("svm", &TuningOptions::svm)
      .def_rw("cs", &TuningOptions::cs)
      .def_rw("gammas", &TuningOptions::gammas)
      .def_rw("epsilons", &TuningOptions::epsilons)
      .def_rw("exhaustive", &TuningOptions::exhaustive)
      .def_rw("fold_count", &TuningOptions::fold_count)
      .def_rw("seed", &TuningOptions::seed)
      .def_rw("time_limit", &TuningOptions::time_limit, nb::arg().none())
      .def("score_by", [](TuningOptions& options,
                          std::string_view name) { options.scoring = scoring_named(name); })
      .def("add_fold", [](TuningOptions& options, const RowNumbers& train, const RowNumbers& test) {
        options.folds.push_back({{train.data(), train.data() + train.size()},
                                 {test.data(), test.data() + test.size()}});
      });
  nb::class_<Trial>(module, "Trial")
      .def_ro("c", &Trial::c)
      .def_ro("gamma", &Trial::gamma)
      .def_ro("epsilon", &Trial::epsilon)
      .def_ro("scores", &Trial::scores)
      .def_ro("mean", &Trial::mean);
  nb::class_<Tuning>(module, "Tuning")
      .def_ro("trials", &Tuning::trials)
      .def_ro("best", &Tuning::best)
      .def_ro("folds", &Tuning::folds)
      .def_ro("baseline", &Tuning::baseline)
      .def_ro("out_of_time", &Tuning::out_of_time);
  module.def(
      "tune",
      [](nb::handle x, const Vector& y, const Vector& weights, const TuningOptions& options,
         std::size_t threads, nb::handle watcher) {
        return with_samples(x, threads, watcher,
                            [&](const MatrixView& view, const Execution& execution) {
                              return tune({view, span_of(y), span_of(weights)}, options, execution);
                            });
      },
      "x"_a, "y"_a, "weights"_a.none(), "options"_a, "threads"_a, "watcher"_a.none());
  module.def(
      "target_unit",
      [](const Vector& y, const Vector& weights) {
        return target_unit(span_of(y), span_of(weights));
      },
      "y"_a, "weights"_a.none());
}

}  // namespace margent::python
