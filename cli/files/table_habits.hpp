// Keeps the habits of a training table in its model's notes. A later file may be too short to show
// its own.
#pragma once

#include "column_cells.hpp"
#include "margent/model.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

/// What is known before any row is read. `model` may be null.
Habits habits_for(const TableArguments& arguments, char delimiter, const Model* model);

/// `assumed` are the habits by which doubtful cells were read.
std::map<std::string, std::string> notes_on(const Habits& habits, unsigned assumed, char delimiter);

}  // namespace margent::cli
