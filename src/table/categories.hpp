// Gathers the spellings in a column into categories, and finds the category of each cell.
#pragma once

#include "base/index.hpp"
#include "margent/cells.hpp"
#include "table/values.hpp"

namespace margent {

struct Categories {
  /// Each in its commonest spelling. Numbers come first, by value, and then words, whatever their
  /// case. It is empty if `too_many`.
  std::vector<std::string> names = {};
  std::optional<std::pair<std::string, std::string>> respelled = {};
  std::size_t missing = 0;
  bool too_many = false;
  /// Of the cells that are not missing, the share that differ from all before them.
  double novelty = 0;
};

/// Gives up soon after `limit` names.
Categories gather_categories(const Column& column, Indices rows, std::size_t limit,
                             bool exact_case);

/// The place in an index of each cell. Each text is looked up once.
class CategoryReader {
 public:
  static constexpr std::int32_t missing = -1;
  static constexpr std::int32_t unknown = -2;

  CategoryReader(const Column& column, const NameIndex& index)
      : texts_(column), index_(index), places_(texts_.texts().size(), unread) {}

  std::int32_t operator[](std::size_t row) {
    const std::uint32_t code = texts_.code(row);
    if (places_[code] == unread) places_[code] = look_up(trimmed(texts_.texts()[code]));
    return places_[code];
  }

 private:
  static constexpr std::int32_t unread = -3;
  [[nodiscard]] std::int32_t look_up(std::string_view cell) const;

  CellTexts texts_;
  const NameIndex& index_;
  std::vector<std::int32_t> places_;
};

}  // namespace margent
