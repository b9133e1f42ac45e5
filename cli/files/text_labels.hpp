// Turns the labels of documents, as they are written, into the numbers that a model knows.
#pragma once

#include "input.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

/// Sets `samples.y` to the numbers in `samples.labels`. Throws `DataError` for any other cell.
void read_quantities(const TableArguments& table, SampleFile& samples);

/// Sets `samples.y` to classes. Unless all the labels are numbers, it returns their sorted names,
/// which stand for 0, 1, 2 and so on.
std::vector<std::string> read_classes(SampleFile& samples);

}  // namespace margent::cli
