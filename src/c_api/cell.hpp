// What a handle points to. A cell outlives its learner or model, and is used again for another, so
// that even a copy of a destroyed handle can be checked.
#pragma once

#include <atomic>
#include <cstdint>

namespace margent::c_api {

struct Cell {
  void* state = nullptr;
  std::atomic<std::uint32_t> generation = 0;  ///< Rises whenever the cell is given back.
  Cell* next_free = nullptr;
};

/// Any thread may call these.
Cell& take_cell();
void give_back(Cell& cell) noexcept;

}  // namespace margent::c_api
