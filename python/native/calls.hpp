// Calls the library with the GIL released, and lets Ctrl-C in.
#pragma once

#include "arrays.hpp"
#include "margent/execution.hpp"
#include "margent/model.hpp"

namespace margent::python {

/// Passes progress to `watcher` unless that is None.
inline Execution execution_for(std::size_t threads, nb::handle watcher = nb::none()) {
  return {threads, {}, [watcher](const Progress& progress) {
            const nb::gil_scoped_acquire gil;
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
            if (!watcher.is_none()) watcher(Progress(progress));
            return true;
          }};
}

/// Returns `call(execution)`.
template <class Call>
auto with_execution(std::size_t threads, nb::handle watcher, Call call) {
  const Execution execution = execution_for(threads, watcher);
  const nb::gil_scoped_release released;
  return call(execution);
}

/// Returns `call(a view of x, execution)`.
template <class Call>
auto with_samples(nb::handle x, std::size_t threads, nb::handle watcher, Call call) {
  const Samples samples(x);
  return with_execution(threads, watcher, [&](const Execution& execution) {
    return call(samples.view(), execution);
  });
}

/// The same, with a view of x after the model's steps.
template <class Call>
auto with_prepared(const Model& model, nb::handle x, std::size_t threads, Call call) {
  return with_samples(x, threads, nb::none(),
                      [&](const MatrixView& view, const Execution& execution) {
                        const std::optional<Matrix> prepared = model.prepare(view, execution);
                        return call(prepared ? prepared->view() : view, execution);
                      });
}

}  // namespace margent::python
