// What the C functions share: sealed handles, and keeping exceptions in.
#pragma once

#include <algorithm>
#include <cstdio>
#include <memory>
#include <span>

#include "c_api/cell.hpp"
#include "margent/error.hpp"
#include "margent/margent.h"

namespace margent::c_api {

/// The upper half of a seal shows that the pointer is to a cell, for this kind of state. The lower
/// half is the cell's generation.
template <class State>
std::uint64_t seal_of(const void* cell, std::uint32_t generation) {
  const std::uint64_t hash =
      (reinterpret_cast<std::uintptr_t>(cell) ^ State::kind) * 0x9E3779B97F4A7C15U;
  return (hash & 0xFFFFFFFF00000000U) | generation;
}

/// Null unless the handle is good.
template <class State, class Handle>
Cell* cell_of(Handle* handle) {
  if (!handle || !handle->state) return nullptr;
  const auto generation = static_cast<std::uint32_t>(handle->seal);
  if (handle->seal != seal_of<State>(handle->state, generation)) return nullptr;
  auto* cell = static_cast<Cell*>(handle->state);
  return cell->generation == generation ? cell : nullptr;
}

/// Runs `use` on the handle's state, if the handle is good and no pointer is null.
template <class State, class Handle, class Use>
margent_status with(Handle* handle, std::initializer_list<const void*> pointers, Use use) noexcept {
  const Cell* cell = cell_of<State>(handle);
  if (cell == nullptr) return MARGENT_BAD_HANDLE;
  if (std::ranges::count(pointers, nullptr) > 0) return MARGENT_NULL_ARGUMENT;
  try {
    return use(*static_cast<State*>(cell->state));
  } catch (const std::bad_alloc&) {  // From text, or a learner that was saved with sparse samples.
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
    std::unique_ptr<State> state = make();
    Cell& cell = take_cell();
    cell.state = state.release();
    *handle = {&cell, seal_of<State>(&cell, cell.generation)};
    return finish(MARGENT_OK, "");
  } catch (const Error& thrown) {
    return finish(refusal, thrown.what());
  } catch (const std::exception&) {
    return finish(MARGENT_OUT_OF_MEMORY, margent_status_text(MARGENT_OUT_OF_MEMORY));
  }
}

template <class State, class Handle>
margent_status destroy(Handle* handle) noexcept {
  Cell* cell = cell_of<State>(handle);
  if (cell == nullptr) return MARGENT_BAD_HANDLE;
  delete static_cast<State*>(cell->state);
  give_back(*cell);
  *handle = {};
  return MARGENT_OK;
}

/// `size` gives the room, and receives the number of values.
inline margent_status hand_over(std::span<const double> values, double* out, std::size_t& size) {
  const bool fits = values.size() <= size;
  if (fits) std::ranges::copy(values, out);
  size = values.size();
  return fits ? MARGENT_OK : MARGENT_BUFFER_TOO_SMALL;
}

}  // namespace margent::c_api
