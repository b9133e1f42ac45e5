// Works out what a column holds.
#pragma once

#include "base/index.hpp"
#include "table/values.hpp"

namespace margent {

/// What to make of a few words among numbers or dates. Where they are allowed, all of it is text.
enum class Strays { allowed, refused_in_measurements, refused };

/// Numbers or dates, if the cells are nothing else, and otherwise text. Throws `ColumnError`.
ColumnType type_of_cells(const PlacedColumn& source, Indices rows, Strays strays);

/// Of the cells that are not missing.
struct ValueSummary {
  std::size_t missing = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  bool whole = true;
  /// The first few different values.
  std::vector<double> distinct = {};

  static constexpr std::size_t most_distinct = 13;
  void add(double value);
};

ValueSummary summarize_values(const CellValues& values, Indices rows);

/// Whether a column of whole numbers just tells the rows apart.
bool is_identifier(const PlacedColumn& source, const CellValues& values, Indices rows,
                   const ValueSummary& summary, bool named_as_one);
/// Whether its name ends in a word such as "id", or it is first and unnamed, as a data frame's
/// index is.
bool is_named_as_identifier(const Table& table, std::size_t place);

}  // namespace margent
