// Lays out cells of text in columns, for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output.hpp"

namespace margent::cli {

using Grid = std::vector<std::vector<std::string>>;

/// A name from a file, made short and safe to print.
std::string short_name(std::string_view name);

/// `alignment` has '<' or '>' for each column, and its last holds for the rest. Rows may be short.
std::string grid_text(const Grid& grid, std::string_view alignment = "<");

/// How many characters wide that text is.
std::size_t grid_width(const Grid& grid);

/// One line of a table to read, for each of these objects, under their names. An object `kept`
/// gives a column for each of its own.
Grid grid_of(const Report& objects);
/// The same, with each name and value written by `text_of`.
Grid grid_of(const Report& objects, std::string (*text_of)(const Report&));

}  // namespace margent::cli
