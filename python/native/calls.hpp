// Calls the library with the GIL released, and lets Ctrl-C in.
#pragma once

#include "arrays.hpp"
#include "margent/execution.hpp"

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

/// Returns `call(a view of x, execution)`.
template <class Call>
auto with_samples(nb::handle x, std::size_t threads, nb::handle watcher, Call call) {
  const Samples samples(x);
  const Execution execution = execution_for(threads, watcher);
  const nb::gil_scoped_release released;
  return call(samples.view(), execution);
}

}  // namespace margent::python
