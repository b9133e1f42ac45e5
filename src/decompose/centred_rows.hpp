// The matrix A that PCA decomposes: the rows, centred or not, each times the root of its weight,
// and scaled so that the squares of all entries add up to 1.
//
// Its singular values are found on its shorter side, as the eigenvalues of AᵀA or, if A is wide,
// AAᵀ.
#pragma once

#include "decompose/sheet.hpp"
#include "linear/square.hpp"

namespace margent {

class CentredRows {
 public:
  /// The design, which must outlive this, was made with these weights. They add up to 1.
  CentredRows(const Design& design, const Vector& weights);

  [[nodiscard]] const Design& design() const { return design_; }
  /// What the squares added up to before the scaling.
  [[nodiscard]] double total() const { return total_; }
  [[nodiscard]] bool is_wide() const { return rows_.size() < design_.width(); }
  [[nodiscard]] std::size_t side() const { return std::min(rows_.size(), design_.width()); }

  /// AᵀA or AAᵀ, in the first `side()` rows and columns.
  [[nodiscard]] Square gram() const;
  /// That matrix times a block, without forming it.
  [[nodiscard]] Sheet gram_times(const Sheet& block) const;
  /// Aᵀ × left, if A is wide.
  void transposed_times(ConstSlab left, Slab out) const;

  /// Roughly, the processor cycles of `gram`, and of `gram_times` for each column.
  [[nodiscard]] double gram_cycles() const;
  [[nodiscard]] double column_cycles() const;

 private:
  [[nodiscard]] Vector accumulate(ConstSlab left, std::size_t outputs) const;
  [[nodiscard]] Square gram_of_wide_dense() const;

  const Design& design_;
  std::vector<Index> rows_;
  double total_;
  Vector weights_;  ///< With the scaling.
  Vector roots_;    ///< Of those, if it is wide.
};

}  // namespace margent
