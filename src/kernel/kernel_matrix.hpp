// The operations that the solver needs from a kernel, with a cache of rows where that pays.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compute/ops.hpp"
#include "kernel/row_cache.hpp"
#include "kernel/source.hpp"

namespace margent {

/// Works on a focus: the samples that the solver has not set aside. A position counts within the
/// focus. One matrix serves problem after problem, and keeps its memory between them.
template <class T>
class KernelMatrix {
 public:
  KernelMatrix(const KernelSource& source, Executor& executor);

  /// Turns to these samples, with `bytes` of memory for kernel values. If they `recur` and all
  /// their rows fit, those are kept for as long as the focus stays the same.
  void focus(std::vector<Index> samples, std::size_t bytes, bool recur = false);

  /// The most positions that `gram` may be asked for.
  [[nodiscard]] std::size_t largest_gram() const { return largest_gram_; }

  [[nodiscard]] bool is_caching() const { return caching_; }
  /// Whether rows are cached and all have fitted so far. A new focus would then waste them.
  [[nodiscard]] bool remembers_all() const { return caching_ && !cache_.overflowed(); }

  /// k(positions[i], positions[j]), valid until the next call. It is quickest when most positions
  /// are where they were in the last one.
  Gram<T> gram(Indices positions);

  /// The positions of the last `gram` from the cache, in this focus.
  [[nodiscard]] Indices in_gram() const { return in_gram_; }

  /// sums[c] += Σ weights[r] k(positions[r], c), over the focus. The positions must be among those
  /// of the last `gram`.
  void update(Indices positions, std::span<const double> weights, double* sums);

  /// Σ weights[r] k(rows[r], column) for each of `columns`. These are samples, not positions.
  std::vector<double> evaluate(Indices rows, std::span<const double> weights, Indices columns);

 private:
  KernelColumns<T>& focus_columns();
  [[nodiscard]] std::vector<T*> cache_rows(Indices positions) const;
  void compute_gram(Indices positions);
  void copy_gram(Indices positions);

  const KernelSource& source_;
  Executor& executor_;
  const Ops& ops_;
  std::unique_ptr<KernelColumns<T>> focus_;
  std::unique_ptr<KernelColumns<T>> passing_;
  std::vector<Index> samples_;
  bool packed_ = false;
  bool caching_ = false;
  RowCache<T> cache_;
  std::size_t largest_gram_ = 0;
  Buffer<T> gram_memory_;
  Gram<T> gram_;
  std::vector<Index> in_gram_;
};

}  // namespace margent
