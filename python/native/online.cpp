// The online learners.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#include "bindings.hpp"
#include "margent/margent.hpp"
#include "sample.hpp"

namespace margent::python {
namespace {

using namespace nb::literals;

/// A learner that Python's threads can share.
struct Learner {
  explicit Learner(SavedLearner saved)
      : online(std::move(saved.learner)), names(std::move(saved.names)) {}

  /// The GIL is given up only to wait, because that costs more than a prediction.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() {
    std::unique_lock held(mutex, std::try_to_lock);
    if (held) return held;
    const nb::gil_scoped_release released;
    ++waiting;
    held.lock();
    --waiting;
    return held;
  }

  /// Repeats `task` until it returns false. Other threads run meanwhile, and signal handlers, which
  /// may use the learner, run between two tasks.
  template <class Task>
  void run_while(Task task) {
    using Clock = std::chrono::steady_clock;
    for (bool more = true; more;) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const nb::gil_scoped_release released;
      // A mutex is not fair, so another thread could otherwise wait for the whole batch.
      if (waiting > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const std::lock_guard held(mutex);
      const Clock::time_point pause = Clock::now() + std::chrono::milliseconds(20);
      do {
        more = task();
      } while (more && Clock::now() < pause);
    }
  }

  template <class Visit>
  void for_each_row(nb::handle x, Visit visit) {
    const Samples samples(x);
    const MatrixView rows = samples.view();
    RowBuffer buffer;
    std::size_t i = 0;
    try {
      run_while([&] {
        if (i < rows.rows()) visit(i, rows.row(i, buffer));
        return ++i < rows.rows();
      });
    } catch (const DataError& error) {
      throw DataError(i, error.what());
    }
  }

  OnlineLearner online;
  StreamNames names;  ///< As they were loaded.
  SampleReader reader;
  std::recursive_mutex mutex;
  std::atomic<int> waiting = 0;
};

/// Makes a method of the learner one that takes the lock.
template <auto method, class... Arguments>
auto locked(Learner& self, Arguments... arguments) {
  const auto held = self.lock();
  return (self.online.*method)(arguments...);
}

std::optional<double> date_of(const Vector& dates, std::size_t row) {
  return dates.is_valid() ? std::optional(dates(row)) : std::nullopt;
}

SampleId learn(Learner& self, nb::handle x, const nb::dict& columns, bool grows, double y,
               std::optional<double> date) {
  const auto held = self.lock();
  Row row = self.reader.read(x, columns, grows);
  if (const std::size_t more = self.reader.new_keys(); more > 0) {
    self.online.check(row, y, date);
    self.online.widen(columns.size() + more, row.values.size() + more);
    row = self.reader.admit_new_keys(columns);
  }
  return self.online.learn(row, y, date);
}

std::optional<double> predict(Learner& self, nb::handle x, const nb::dict& columns, bool grows) {
  const auto held = self.lock();
  return self.online.predict_before_label(self.reader.read(x, columns, grows));
}

std::vector<double> decide(Learner& self, nb::handle x, const nb::dict& columns, bool grows) {
  const auto held = self.lock();
  const std::span values = self.online.decision_values(self.reader.read(x, columns, grows));
  return {values.begin(), values.end()};
}

Explanation explain_sample(Learner& self, nb::handle x, const nb::dict& columns, bool grows) {
  const auto held = self.lock();
  return self.online.explain(self.reader.read(x, columns, grows));
}

bool step(Learner& self, std::uint64_t work) {
  if (work != UINT64_MAX) return locked<&OnlineLearner::step>(self, work);
  self.run_while([&] { return self.online.step(100'000'000); });
  return false;
}

void check_rows(Learner& self, nb::handle x, const Vector& y, const Vector& dates) {
  const Samples samples(x);
  self.run_while([&] {
    self.online.check(samples.view(), span_of(y), span_of(dates));
    return false;
  });
}

/// This and `prequential` need rows that have passed `check_rows`.
void learn_rows(Learner& self, nb::handle x, const Vector& y, const Vector& dates) {
  self.for_each_row(
      x, [&](std::size_t i, const Row& row) { self.online.learn(row, y(i), date_of(dates, i)); });
}

nb::tuple prequential(Learner& self, nb::handle x, const Vector& y, const Vector& dates,
                      std::size_t delay) {
  Prequential test(self.online, {.delay = delay});
  std::vector<double> predictions(y.size());
  self.for_each_row(x, [&](std::size_t i, const Row& row) {
    predictions[i] = test.add(row, y(i), date_of(dates, i)).value_or(NAN);
  });
  self.run_while([&] { return test.learn_next(); });
  const auto [rows, model, no_change] = test.overall();
  const LatencyHistogram& latency = test.latency();
  const std::map<std::string, double> figures{{"accuracy", model.accuracy},
                                              {"no_change_accuracy", no_change.accuracy},
                                              {"rmse", model.rmse},
                                              {"no_change_rmse", no_change.rmse},
                                              {"mae", model.mae},
                                              {"mean_us", latency.mean()},
                                              {"p50_us", latency.quantile(0.5)},
                                              {"p99_us", latency.quantile(0.99)},
                                              {"p999_us", latency.quantile(0.999)},
                                              {"max_us", latency.largest()}};
  return nb::make_tuple(to_array(std::move(predictions)), figures);
}

auto predict_rows(Learner& self, nb::handle x) {
  std::vector<double> predictions;
  self.for_each_row(x, [&](std::size_t /*i*/, const Row& row) {
    predictions.push_back(self.online.predict(row).value_or(NAN));
  });
  return to_array(std::move(predictions));
}

auto decide_rows(Learner& self, nb::handle x) {
  std::vector<double> all;
  self.for_each_row(x, [&](std::size_t /*i*/, const Row& row) {
    const std::span values = self.online.decision_values(row);
    all.append_range(values);
  });
  return to_array(std::move(all));
}

nb::tuple samples_of(Learner& self) {
  const HeldSamples held = locked<&OnlineLearner::samples>(self);
  auto x = std::make_unique<Matrix>(held.x);
  const nb::capsule owner(x.get(), [](void* kept) noexcept { delete static_cast<Matrix*>(kept); });
  return nb::make_tuple(borrow_matrix(*x.release(), owner), held.y, held.ids, held.dates);
}

nb::object load(const std::filesystem::path& path) {
  std::variant<Model, SavedLearner> saved = [&] {
    const nb::gil_scoped_release released;
    return load_any(path);
  }();
  if (auto* model = std::get_if<Model>(&saved)) return nb::cast(std::move(*model));
  return nb::cast(new Learner(std::get<SavedLearner>(std::move(saved))),
                  nb::rv_policy::take_ownership);
}

void bind_values(nb::module_& module) {
  using Options = OnlineOptions;
  nb::class_<Options> options(module, "OnlineOptions");
  bind_choice(options, "type", &Options::type, &online_type_named);
  bind_choice(options, "policy", &Options::policy, &budget_policy_named);
  options.def(nb::init<>())
      .def_rw("window", &Options::window)
      .def_rw("max_age", &Options::max_age, nb::arg().none())
      .def_rw("half_life", &Options::half_life, nb::arg().none())
      .def_rw("scale", &Options::scale)
      .def_rw("kernel", &Options::kernel)
      .def_rw("c", &Options::c)
      .def_rw("epsilon", &Options::epsilon)
      .def_rw("tol", &Options::tol)
      .def_rw("cache_size", &Options::cache_size)
      .def_rw("neighbors", &Options::neighbors)
      .def_rw("budget", &Options::budget, nb::arg().none())
      .def_rw("update_work", &Options::update_work, nb::arg().none());
  nb::class_<OnlineStatus>(module, "OnlineStatus")
      .def_ro("samples", &OnlineStatus::samples)
      .def_ro("learned", &OnlineStatus::learned)
      .def_ro("time", &OnlineStatus::time)
      .def_ro("backlog", &OnlineStatus::backlog)
      .def_ro("epochs", &OnlineStatus::epochs)
      .def_ro("work", &OnlineStatus::work);
}

void bind_state(nb::class_<Learner>& learner) {
  learner.def_prop_ro("options", &locked<&OnlineLearner::options>)
      .def_prop_ro("features", &locked<&OnlineLearner::features>)
      .def_prop_ro("status", &locked<&OnlineLearner::status>)
      .def_prop_ro("warning", &locked<&OnlineLearner::warning>)
      .def_prop_ro("gap", &locked<&OnlineLearner::gap>)
      .def_prop_ro("budget_error", &locked<&OnlineLearner::budget_error>)
      .def_prop_ro("support_vectors", &locked<&OnlineLearner::support_vectors>)
      .def_prop_ro("scaling", &locked<&OnlineLearner::scaling>)
      .def_prop_ro("gamma", &locked<&OnlineLearner::gamma>)
      .def_prop_ro("samples", &samples_of)
      .def_prop_ro("classes",
                   [](Learner& self) {
                     const auto held = self.lock();
                     return std::vector(self.online.classes().begin(), self.online.classes().end());
                   })
      .def_prop_ro("class_names", [](const Learner& self) { return self.names.classes; })
      .def_prop_ro("feature_names", [](const Learner& self) { return self.names.features; })
      .def_prop_ro("notes", [](const Learner& self) { return self.names.notes; })
      .def("coefficients",
           [](Learner& self, std::size_t first, std::size_t second) {
             return to_array(locked<&OnlineLearner::coefficients>(self, first, second));
           })
      .def("save",
           [](Learner& self, const std::filesystem::path& path,
              const decltype(StreamNames::classes)& classes,
              const decltype(StreamNames::features)& features,
              const decltype(StreamNames::notes)& notes) {
             const auto held = self.lock();
             const nb::gil_scoped_release released;
             save_learner(self.online, path, {classes, features, notes});
           })
      .def("__reduce__", [](Learner& self) {
        const auto held = self.lock();
        const std::string bytes = to_bytes(self.online, {.notes = self.names.notes});
        return nb::make_tuple(nb::type<Learner>(),
                              nb::make_tuple(nb::bytes(bytes.data(), bytes.size())));
      });
}

}  // namespace

void bind_online(nb::module_& module) {
  bind_values(module);
  nb::class_<Learner> learner(module, "Learner");
  learner
      .def("__init__",
           [](Learner* self, const OnlineOptions& options) {
             new (self) Learner({OnlineLearner(0, options), {}});
           })
      .def("__init__",
           [](Learner* self, const nb::bytes& bytes) {
             new (self) Learner(learner_from_bytes({bytes.c_str(), bytes.size()}));
           })
      .def("widen", &locked<&OnlineLearner::widen, std::size_t, std::size_t>)
      .def("declare_class", &locked<&OnlineLearner::declare_class, double>)
      .def("forget", &locked<&OnlineLearner::forget, SampleId>)
      .def("advance", &locked<&OnlineLearner::advance, double>)
      .def("step", &step)
      .def("learn", &learn, "x"_a, "columns"_a, "grows"_a, "y"_a, "date"_a.none())
      .def("predict", &predict)
      .def("decide", &decide)
      .def("explain", &explain_sample)
      .def("check_rows", &check_rows, "x"_a, "y"_a, "dates"_a.none())
      .def("learn_rows", &learn_rows, "x"_a, "y"_a, "dates"_a.none())
      .def("prequential", &prequential, "x"_a, "y"_a, "dates"_a.none(), "delay"_a)
      .def("predict_rows", &predict_rows)
      .def("decide_rows", &decide_rows);
  bind_state(learner);
  module.def("load", &load);
}

}  // namespace margent::python
