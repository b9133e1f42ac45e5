// The kernel rows of the samples that were used last, kept current as samples come and go.
#pragma once

#include <utility>
#include <vector>

#include "online/memory.hpp"
#include "online/metric.hpp"
#include "online/work.hpp"

namespace margent {

inline constexpr Index no_slot = UINT32_MAX;

class RowStore {
 public:
  /// A row that `get` returns outlasts this many further calls.
  static constexpr std::size_t least_rows = 12;

  RowStore(const Memory& memory, const Metric& metric, std::size_t rows);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// The sample's kernel value with each slot up to the memory's extent.
  const double* get(Index slot, Work& work);
  /// What `get` would spend.
  [[nodiscard]] std::uint64_t cost_of(Index slot) const;
  /// Computes a row, and leaves the store as it is.
  void compute(Index slot, double* out);

  /// |k(x, x)|, or 0 if the row has not been needed yet.
  [[nodiscard]] double diagonal(Index slot) const { return diagonal_[slot]; }

  /// Takes note of a new sample, with its row.
  void add(Index slot, const double* row, Work& work);
  void remove(Index slot);
  void clear();

  void reshape(const Shape& shape) { point_.dense.resize(shape.dense); }
  /// Which rows are kept decides the work that updates spend, so restoring recomputes them.
  void transfer(Archive& archive);

 private:
  [[nodiscard]] double* row_at(std::size_t place) const { return rows_.data() + place * stride_; }
  double* take_place(Index slot, Work& work);

  const Memory& memory_;
  const Metric& metric_;
  std::size_t capacity_;
  std::size_t stride_;
  Buffer<double> rows_;
  std::vector<Index> owners_;            ///< Of each place that has been used, or `no_slot`.
  std::vector<std::uint64_t> last_use_;  ///< Of each place. 0 if it is empty.
  std::vector<Index> places_;            ///< Of each slot, or `no_slot`.
  std::vector<double> diagonal_;
  std::uint64_t uses_ = 0;
  Point point_;
};

}  // namespace margent
