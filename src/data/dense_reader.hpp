// Reads the rows of any matrix as plain arrays.
#pragma once

#include <span>
#include <vector>

#include "margent/matrix.hpp"

namespace margent {

class DenseReader {
 public:
  /// Valid until the next call.
  std::span<const double> read(const MatrixView& x, std::size_t index) {
    const Row row = x.row(index, buffer_);
    if (row.dense) return row.values;
    spread_.assign(x.columns(), 0);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      spread_[row.column(entry)] = row.values[entry];
    }
    return spread_;
  }

 private:
  RowBuffer buffer_;
  std::vector<double> spread_;
};

}  // namespace margent
