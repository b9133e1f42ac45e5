// Takes the unused features out of very wide data, so that nothing grows with the largest index.
#pragma once

#include "data/feature_index.hpp"
#include "linear/row_table.hpp"

namespace margent {

class Narrowed {
 public:
  /// Keeps all.
  explicit Narrowed(const MatrixView& x) : whole_(x) {}
  /// Keeps at least `least` features, which `x` must have. The arrays of `x` must outlive this.
  Narrowed(const MatrixView& x, std::size_t least, Executor& executor);

  [[nodiscard]] MatrixView view() const { return used_.empty() ? whole_ : kept_.view(); }
  /// The caller's feature for each column. Empty if they are the same.
  [[nodiscard]] const std::vector<Index>& used() const { return used_; }

 private:
  MatrixView whole_;
  std::vector<Index> used_;
  Matrix kept_;
};

}  // namespace margent
