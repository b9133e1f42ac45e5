// The rows to be clustered: as the caller gave them, and rounded once for the screen.
#pragma once

#include "neighbors/screen.hpp"

namespace margent {

struct ClusterSamples {
  /// `weights` is empty, or has one for each row. Throws `DataError` for an unusable value.
  ClusterSamples(const MatrixView& x, std::span<const double> weights, Executor& executor);

  [[nodiscard]] std::size_t count() const { return table.rows(); }
  [[nodiscard]] std::size_t width() const { return table.width(); }
  [[nodiscard]] double weight(std::size_t i) const { return weights.empty() ? 1 : weights[i]; }

  /// The most rows that `for_each_run` hands over at once.
  static constexpr std::size_t run_rows = 384;

  /// Calls `task(scratch, rows)` for runs of consecutive rows, on as many threads as rows that take
  /// this many cycles deserve.
  template <class Task>
  void for_each_run(double row_cycles, Task task) const {
    const std::size_t threads = executor.threads_for(static_cast<double>(count()) * row_cycles);
    executor.for_each_with<ScreenScratch>(divide_up(count(), run_rows), threads,
                                          [&](ScreenScratch& scratch, std::size_t run) {
                                            task(scratch, piece_of(Indices(all), run, run_rows));
                                          });
  }

  /// Appends a row to dense ones.
  void append_row(Index i, Vector& rows) const;

  Executor& executor;
  std::span<const double> weights;
  std::vector<Index> all;
  RowTable table;
  Frame frame;
  ScreenRows screened;
};

}  // namespace margent
