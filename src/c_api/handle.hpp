// What the C functions share: sealed handles, and keeping exceptions in.
#pragma once

#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>

#include "margent/error.hpp"
#include "margent/margent.h"

namespace margent::c_api {

/// A handle is good if its seal matches its pointer and its kind. That needs no table of handles.
template <class State>
std::uint64_t seal_of(const void* state) {
  return (reinterpret_cast<std::uintptr_t>(state) ^ State::kind) * 0x9E3779B97F4A7C15U;
}

/// Runs `use` on the handle's state, if the handle is good and no pointer is null.
template <class State, class Handle, class Use>
margent_status with(Handle* handle, std::initializer_list<const void*> pointers, Use use) noexcept {
  if (!handle || !handle->state || handle->seal != seal_of<State>(handle->state)) {
    return MARGENT_BAD_HANDLE;
  }
  if (std::count(pointers.begin(), pointers.end(), nullptr) > 0) return MARGENT_NULL_ARGUMENT;
  try {
    return use(*static_cast<State*>(handle->state));
  } catch (const std::bad_alloc&) {  // Only a learner that was saved with sparse samples allocates.
    return MARGENT_OUT_OF_MEMORY;
  }
}

/// Points the handle at what `make` returns. `refusal` is the status for any `Error` from it.
template <class State, class Handle, class Make>
margent_status create(Handle* handle, const void* source, margent_status refusal,
                      margent_error* error, Make make) noexcept {
  const auto finish = [&](margent_status status, const char* text) {
    if (error != nullptr) std::snprintf(error->text, sizeof error->text, "%s", text);
    return status;
  };
  if (handle == nullptr || source == nullptr) {
    return finish(MARGENT_NULL_ARGUMENT, margent_status_text(MARGENT_NULL_ARGUMENT));
  }
  try {
    State* state = std::unique_ptr<State>(make()).release();
    *handle = {state, seal_of<State>(state)};
    return finish(MARGENT_OK, "");
  } catch (const Error& thrown) {
    return finish(refusal, thrown.what());
  } catch (const std::exception&) {
    return finish(MARGENT_OUT_OF_MEMORY, margent_status_text(MARGENT_OUT_OF_MEMORY));
  }
}

template <class State, class Handle>
margent_status destroy(Handle* handle) noexcept {
  return with<State>(handle, {}, [&](State& state) {
    delete &state;
    *handle = {};
    return MARGENT_OK;
  });
}

/// `size` gives the room, and receives the number of values.
inline margent_status hand_over(std::span<const double> values, double* out, std::size_t& size) {
  const bool fits = values.size() <= size;
  if (fits) std::copy(values.begin(), values.end(), out);
  size = values.size();
  return fits ? MARGENT_OK : MARGENT_BUFFER_TOO_SMALL;
}

}  // namespace margent::c_api
