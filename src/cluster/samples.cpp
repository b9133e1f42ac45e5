#include "cluster/samples.hpp"

namespace margent {
namespace {

/// Rows are read one at a time and often, which is slow where each has to be gathered.
RowTable table_to_cluster(const MatrixView& x) {
  constexpr std::size_t most_copied_entries = std::size_t{1} << 24U;
  RowTable table(x);
  if (table.converts() && table.entries() <= most_copied_entries) {
    return RowTable(table.dense_copy());
  }
  return table;
}

}  // namespace

ClusterSamples::ClusterSamples(const MatrixView& x, std::span<const double> weights,
                               Executor& executor)
    : executor(executor),
      weights(weights),
      all(first_indices(x.rows())),
      table(table_to_cluster(x)),
      frame(table, is_wide_and_sparse(x), ops_for(executor.execution()), weights) {
  screened.assign(frame, table, executor);
}

void ClusterSamples::append_row(Index i, Vector& rows) const {
  RowTable::Scratch scratch;
  rows.resize(rows.size() + width());
  frame.ops.add_row(1, table.row(i, scratch), &rows[rows.size() - width()]);
}

}  // namespace margent
