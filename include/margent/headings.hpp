// Finds a table's columns by name.
#pragma once

#include <vector>

#include "margent/cells.hpp"
#include "margent/table.hpp"

namespace margent {

/// Not for use from several threads at once.
class Headings {
 public:
  /// A column with no name has the empty one.
  explicit Headings(std::vector<std::string> names);
  explicit Headings(const Table& table);

  /// As `NameIndex` matches names. Failing that, "Bill Length" finds "bill_length". Nothing if no
  /// column has the name. Throws `ColumnError` if several have.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// As `Table::place_of`.
  [[nodiscard]] std::size_t place_of(std::string_view name) const;

  /// Throws a `ColumnError` that lists the columns that there are.
  [[noreturn]] void refuse_absent(std::string_view name) const;

 private:
  std::vector<std::string> names_;
  NameIndex index_;
  mutable std::optional<NameIndex> joined_;  ///< Made when first needed.
};

}  // namespace margent
