// Finds a last row that has no text, and has the sums of the others, as a spreadsheet's totals do.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "margent/table.hpp"

namespace margent::cli {

class ColumnSums {
 public:
  /// Takes the first `rows` of a part of the table. Columns that were not read have none.
  void add(const Table& part, std::size_t rows) {
    sums_.resize(part.columns.size());
    rows_ += rows;
    for (std::size_t place = 0; place < sums_.size(); ++place) {
      const std::span<const double> values = part.columns[place].values;
      for (const double value : values.first(std::min(rows, values.size()))) {
        sums_[place].sum += std::isnan(value) ? 0 : value;
        sums_[place].terms += std::abs(value) > 0 ? 1 : 0;
      }
    }
  }

  /// Whether the last of the final part's `rows` is such a row.
  bool is_ended_by(const Table& part, std::size_t rows) {
    constexpr std::size_t fewest_above = 4;
    constexpr double rounding = 1e-4;
    const auto is_blank = [&](const Column& column) {
      return column.rows() < rows || column.cell(rows - 1).empty();
    };
    const auto may_be_sum = [&](const Column& column) {
      return column.type == ColumnType::number || is_blank(column);
    };
    if (!std::ranges::all_of(part.columns, may_be_sum)) return false;
    add(part, rows - 1);
    std::size_t matches = 0;
    for (std::size_t place = 0; place < sums_.size(); ++place) {
      if (is_blank(part.columns[place])) continue;
      const auto [sum, terms] = sums_[place];
      if (!(std::abs(sum - part.columns[place].values.back()) <= rounding * std::abs(sum))) {
        return false;
      }
      matches += terms > 2 && sum != 0 ? 1 : 0;
    }
    return rows_ >= fewest_above && matches > 1;
  }

 private:
  struct Sum {
    double sum = 0;
    std::size_t terms = 0;
  };
  std::vector<Sum> sums_;
  std::size_t rows_ = 0;
};

}  // namespace margent::cli
