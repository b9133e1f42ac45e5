// Says what was decided about a table, and which flag overrules each decision.
#pragma once

#include "grid.hpp"
#include "output.hpp"
#include "training_set.hpp"

namespace margent::cli {

/// For JSON. The set must be of a table, as below.
Report describe_plan(const TrainingSet& set);
/// In a few lines to read.
std::string plan_text(const TrainingSet& set);
/// Those lines as notes, if the set is of a table.
void note_plan(const CommonArguments& common, const TrainingSet& set);

/// The column that `flag` names. Throws a `DataError` with the file's name if there is none.
std::size_t column_for(std::string_view flag, const std::string& name, const Table& header,
                       const std::string& path);

/// A name as it is typed into a shell.
std::string as_argument(std::string_view name);

}  // namespace margent::cli
