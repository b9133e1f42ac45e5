// Turns samples into the strips and chunks on which the tiles compute one kernel function.
#pragma once

#include <vector>

#include "base/executor.hpp"
#include "compute/ops.hpp"
#include "kernel/feature_layout.hpp"
#include "kernel/rounding.hpp"
#include "margent/kernel.hpp"

namespace margent {

/// One thread's buffers for packing.
template <class T>
struct PackScratch {
  RowBuffer input;
  std::vector<double> spread;
  Buffer<T> rows;
  Lists<T> rare;
  std::vector<typename Lists<T>::Entry> found;
};

/// Folds gamma into the values and the norms or coef0 into the offsets, so that a kernel value is
/// a fixed function of one product.
class Packer {
 public:
  /// Suits itself to `rows` of `x`. `kernel` has its gamma, and is not precomputed. Pass
  /// `shift_invariant` if moving all samples by one vector would not change the job's result.
  /// Throws `DataError` if the kernel would overflow.
  Packer(const MatrixView& x, Indices rows, const Kernel& kernel, bool shift_invariant,
         Executor& executor);

  [[nodiscard]] const TileFormula& formula() const { return formula_; }
  [[nodiscard]] const FeatureLayout& layout() const { return layout_; }

  /// From now on the tiles give the exponent of an RBF value, in base 2.
  void drop_activation() { formula_.activation = Activation::identity; }

  /// Whether float can hold these kernel values to a useful precision.
  [[nodiscard]] bool allows_float() const { return allows_float_; }

  /// Roughly, the processor cycles for one kernel value in float, and to pack one sample.
  [[nodiscard]] double value_cycles() const;
  [[nodiscard]] double packing_cycles() const;

  /// The squared length of each of the constructor's rows when packed, by its row in `x`.
  [[nodiscard]] const std::vector<double>& norms() const { return norms_; }
  [[nodiscard]] Rounding rounding(double norm) const;

  /// How many columns to put in a chunk, when `count` are shared between `threads`.
  template <class T>
  [[nodiscard]] std::size_t chunk_columns(std::size_t count, std::size_t threads) const;

  /// The elements of memory that a chunk of `count` columns needs.
  [[nodiscard]] std::size_t chunk_elements(std::size_t count) const {
    return round_up(count, column_padding) * (formula_.width + 1);
  }

  /// The same for a strip.
  [[nodiscard]] std::size_t strip_elements() const {
    return formula_.product == Product::listed ? 0 : strip_rows * formula_.width;
  }

  /// The strip will point into `memory`.
  template <class T>
  void pack_rows(const Ops& ops, const MatrixView& x, Indices rows, T* memory, RowStrip<T>& strip,
                 PackScratch<T>& scratch) const;

  /// The chunk will point into `memory`. `norms`, if given, gets each column's norm.
  /// Throws `DataError` for a value that is not finite.
  template <class T>
  void pack_columns(const Ops& ops, const MatrixView& x, Indices rows, T* memory,
                    ColumnChunk<T>& chunk, PackScratch<T>& scratch, double* norms = nullptr) const;

 private:
  /// Writes the panel features to `panel`, adds a list to `rare`, and returns the norm.
  template <class T>
  double encode(const Ops& ops, const MatrixView& x, Index index, T* panel, Lists<T>& rare,
                PackScratch<T>& scratch) const;

  void measure_norms(const MatrixView& x, Indices rows, Executor& executor);
  void check_range();
  [[nodiscard]] double offset_for(double norm) const;

  Kernel kernel_;
  FeatureLayout layout_;
  TileFormula formula_;
  double factor_ = 1;
  std::vector<double> origin_;
  std::vector<double> norms_;
  double largest_norm_ = 0;
  bool allows_float_ = true;
};

}  // namespace margent
