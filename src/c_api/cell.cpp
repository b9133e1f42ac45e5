#include "c_api/cell.hpp"

#include <mutex>
#include <utility>

namespace margent::c_api {
namespace {

std::mutex free_cells_mutex;
Cell* free_cells = nullptr;

}  // namespace

Cell& take_cell() {
  const std::scoped_lock lock(free_cells_mutex);
  return free_cells == nullptr ? *new Cell : *std::exchange(free_cells, free_cells->next_free);
}

void give_back(Cell& cell) noexcept {
  ++cell.generation;
  const std::scoped_lock lock(free_cells_mutex);
  cell.next_free = std::exchange(free_cells, &cell);
}

}  // namespace margent::c_api
