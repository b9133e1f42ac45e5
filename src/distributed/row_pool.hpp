// Copies of rows from several matrices, which can grow and be sent.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "base/index.hpp"
#include "margent/matrix.hpp"

namespace margent {

class RowPool {
 public:
  RowPool() = default;
  RowPool(std::size_t columns, bool sparse) : columns_(columns), starts_(sparse ? 1 : 0) {}

  /// Valid until a row is added.
  [[nodiscard]] MatrixView view() const {
    if (starts_.empty()) return MatrixView::dense(values_.data(), rows_, columns_);
    return MatrixView::sparse(values_.data(), indices_.data(), values_.size(), starts_.data(),
                              rows_, columns_);
  }

  /// `x` is sparse if the pool is.
  void add(const MatrixView& x, Indices rows) {
    RowBuffer buffer;
    for (const Index index : rows) {
      const Row row = x.row(index, buffer);
      values_.insert(values_.end(), row.values.begin(), row.values.end());
      if (row.dense) continue;
      indices_.insert(indices_.end(), row.columns, row.columns + row.values.size());
      starts_.push_back(static_cast<std::int64_t>(values_.size()));
    }
    rows_ += rows.size();
  }

  void add(const RowPool& other) { add(other.view(), first_indices(other.rows_)); }

  auto fields(this auto& self) {
    return std::tie(self.rows_, self.columns_, self.values_, self.indices_, self.starts_);
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<double> values_;
  std::vector<std::int32_t> indices_;
  std::vector<std::int64_t> starts_;  ///< Empty if the rows are dense.
};

}  // namespace margent
