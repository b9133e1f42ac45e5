// The ways to find each query's nearest rows by a Minkowski distance. All give the same answer.
#pragma once

#include <functional>
#include <memory>

#include "base/executor.hpp"
#include "linear/row_table.hpp"
#include "margent/neighbors.hpp"
#include "neighbors/shortlist.hpp"

namespace margent {

class Searcher {
 public:
  virtual ~Searcher() = default;

  /// Takes a query's number and its nearest rows, each with its total as `distance.hpp` has it.
  /// Called from several threads.
  using Report = std::function<void(std::size_t, std::span<const Shortlist::Entry>)>;

  /// Throws `DataError` for an unusable value.
  virtual void search(const RowTable& queries, std::size_t count, Executor& executor,
                      const Report& report) const = 0;
};

// The rows must outlive these, which throw `DataError` for an unusable value in them.

std::unique_ptr<Searcher> searcher_for(const MatrixView& rows, double p, NeighborsRoute route,
                                       Executor& executor);

/// A k-d tree, for up to `narrow_features`.
std::unique_ptr<Searcher> tree_searcher(const MatrixView& rows, double p, Executor& executor);

}  // namespace margent
