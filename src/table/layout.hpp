// Where an encoded column puts a cell, among its own features.
#pragma once

#include <algorithm>

#include "margent/cells.hpp"
#include "margent/encoding.hpp"

namespace margent {

/// For a rare or unseen category.
inline std::optional<std::size_t> feature_for_other(const EncodedColumn& column) {
  return column.rare.empty() ? std::nullopt : std::optional(column.categories.size());
}

/// pandas reads "None" and "NA" as missing. So if training saw such a category and no missing cell,
/// a missing cell is that category, and a data frame gives what its file does.
inline std::optional<std::size_t> feature_for_missing(const EncodedColumn& column) {
  if (column.marks_missing) return column.features() - 1;
  const auto is_blank = [](const std::string& name) {
    return name == "NA" || folded(name) == "none";
  };
  const auto blank = std::ranges::find_if(column.categories, is_blank);
  if (blank != column.categories.end()) return blank - column.categories.begin();
  return feature_for_other(column);
}

}  // namespace margent
