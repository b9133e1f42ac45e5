#include "linear/gram.hpp"

#include <cmath>
#include <optional>

#include "data/feature_index.hpp"

namespace margent {
namespace {

/// Lets `fill(lanes, lane, square)` work on each lane, and `merge(total, square)` join them.
template <class Fill, class Merge>
Square join_lanes(std::size_t rows, std::size_t size, double row_cycles, double lane_cycles,
                  Executor& executor, Fill fill, Merge merge) {
  constexpr double most_entries = 3e6;  // Of all the lanes' squares.
  const double cycles = static_cast<double>(rows) * row_cycles;
  const auto most = static_cast<std::size_t>(most_entries / Square::entries_for(size));
  const Lanes split(rows, cycles, lane_cycles, std::clamp<std::size_t>(most, 2, 16));
  std::vector<std::optional<Square>> squares(split.lanes);
  executor.for_each(split.lanes, executor.threads_for(cycles), [&](std::size_t lane) {
    fill(split, lane, squares[lane].emplace(size, executor));
  });
  for (std::size_t lane = 1; lane < split.lanes; ++lane) merge(*squares[0], *squares[lane]);
  return std::move(*squares[0]);
}

template <class Fill>
Square add_lanes(std::size_t rows, std::size_t size, double row_cycles, Executor& executor,
                 Fill fill) {
  return join_lanes(rows, size, row_cycles, 2 * Square::entries_for(size), executor, fill,
                    [](Square& total, const Square& part) { total.add(part); });
}

/// The power of two nearest to 1 / √square.
double unit_scale(double square) {
  return square > 0 && std::isfinite(square) ? std::ldexp(1.0, -std::ilogb(square) / 2) : 1;
}

template <class T>
Square tiled_gram(const TallMatrix& matrix, const GramOps<T>& ops, double row_cycles,
                  Executor& executor) {
  // Two panels of this depth fit the first-level cache. A deeper one adds to the result less often.
  constexpr std::size_t depth = 160;
  const std::size_t size = matrix.size();
  const std::size_t filled = matrix.constant == 0 ? size - 1 : size;
  Vector scales(size);
  const double heaviest = std::reduce(matrix.weights.begin(), matrix.weights.end(), 0.0,
                                      [](double a, double b) { return std::max(a, b); });
  for (std::size_t j = 0; j < size; ++j) {
    scales[j] = unit_scale(matrix.squares[j]) * unit_scale(heaviest);
  }
  Square gram = add_lanes(
      matrix.weights.size(), size, row_cycles, executor,
      [&](const Lanes& split, std::size_t lane, Square& sum) {
        RowTable::Scratch scratch;
        Buffer<T> panels;
        std::array<double, depth> roots;
        split.for_each_block(lane, depth, executor, [&](std::size_t first, std::size_t count) {
          for (std::size_t i = 0; i < count; ++i) roots[i] = std::sqrt(matrix.weights[first + i]);
          ops.pack(
              matrix.read(first, count, scratch),
              {matrix.origin.data(), scales.data(), roots.data(), matrix.constant * scales.back()},
              panels.reserve(count * (size + gram_padding)));
          const auto add = [&](std::size_t panel) {
            ops.add_panel(panels.data(), count, panel, filled, 1, sum.matrix());
          };
          // With few lanes, other threads can help with the panels.
          const std::size_t threads =
              split.lanes > 4 ? 1 : executor.threads_for(row_cycles * depth / 20);
          executor.for_each(divide_up(filled, ops.panel_columns), threads, add);
        });
      });
  for (double& scale : scales) scale = 1 / scale;
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i; j < size; ++j) gram.at(i, j) *= scales[i] * scales[j];
  }
  return gram;
}

/// A sparse row's entries in some columns, numbered by their place among those.
class Narrower {
 public:
  Narrower(const FeatureIndex& index, bool keeps_all) : index_(index), keeps_all_(keeps_all) {}

  Row operator()(const Row& row) {
    if (keeps_all_) return row;
    values_.resize(std::max(values_.size(), row.values.size()));
    places_.resize(values_.size());
    std::size_t count = 0;
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      const Index place = index_.find(row.column(entry));
      values_[count] = row.values[entry];
      places_[count] = static_cast<std::int32_t>(place);
      count += place != FeatureIndex::absent ? 1 : 0;
    }
    return {{values_.data(), count}, places_.data(), false};
  }

 private:
  const FeatureIndex& index_;
  bool keeps_all_;
  Vector values_;
  std::vector<std::int32_t> places_;
};

double sparse_gram_row_cycles(const Design& design, std::size_t columns) {
  // The columns that a solver picks tend to be the frequent ones.
  const double share =
      std::sqrt(static_cast<double>(columns) / static_cast<double>(design.width()));
  const double entries = design.table().row_entries() * share;
  return design.row_cycles() + entries * (4 + entries * (columns > 300 ? 1.5 : 0.5));
}

/// Of the table's own values and a column of ones.
Square sparse_gram(const Design& design, Indices rows, std::span<const double> weights,
                   Indices columns) {
  const FeatureIndex index(columns);
  const std::size_t last = columns.size();
  return add_lanes(rows.size(), last + 1, sparse_gram_row_cycles(design, last), design.executor(),
                   [&](const Lanes& split, std::size_t lane, Square& sum) {
                     Narrower narrow(index, last == design.width());
                     RowTable::Scratch scratch;
                     split.for_each_block(
                         lane, 256, design.executor(), [&](std::size_t first, std::size_t count) {
                           for (std::size_t i = first; i < first + count; ++i) {
                             const Row row = narrow(design.table().row(rows[i], scratch));
                             for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
                               const double factor = weights[i] * row.values[entry];
                               double* target = sum.row(row.column(entry));
                               sparse_add(factor,
                                          {row.values.subspan(entry), row.columns + entry, false},
                                          target);
                               target[last] += factor;
                             }
                             sum.at(last, last) += weights[i];
                           }
                         });
                   });
}

void centre_gram(Square& gram, const Design& design, Indices columns) {
  const std::size_t last = columns.size();
  const Vector centre = gather(design.centre(), columns);
  Vector sums(last);
  for (std::size_t i = 0; i < last; ++i) sums[i] = gram.at(i, last);
  const double total = gram.at(last, last);
  const double constant = design.intercept().constant;
  for (std::size_t i = 0; i < last; ++i) {
    const double centred = sums[i] - centre[i] * total;
    for (std::size_t j = i; j < last; ++j) {
      gram.at(i, j) -= centre[i] * sums[j] + centred * centre[j];
    }
    gram.at(i, last) = constant * centred;
  }
  gram.at(last, last) *= constant * constant;
}

void absorb_rows(const TallMatrix& matrix, const RowList& rows, std::size_t first, double* columns,
                 Square& triangle) {
  const std::size_t depth = rows.rows.size();
  for (std::size_t i = 0; i < depth; ++i) {
    const double factor = std::sqrt(matrix.weights[first + i]);
    const double* row = rows.dense(i);
    for (std::size_t j = 0; j < rows.width; ++j) {
      columns[j * depth + i] = (row[j] - matrix.origin[j]) * factor;
    }
    columns[rows.width * depth + i] = matrix.constant * factor;
  }
  triangle.absorb(columns, depth);
}

}  // namespace

Square gram_of(const TallMatrix& matrix, Precision precision, Executor& executor) {
  const LinearOps& ops = ops_for(executor.execution()).linear;
  const double cycles = dense_gram_row_cycles(matrix.size(), precision);
  return precision == Precision::single ? tiled_gram(matrix, ops.float_gram, cycles, executor)
                                        : tiled_gram(matrix, ops.double_gram, cycles, executor);
}

Square triangle_of(const TallMatrix& matrix, Executor& executor) {
  // Long enough to repay each call, and not a power of two, which would crowd the cache's sets.
  constexpr std::size_t depth = 240;
  const std::size_t size = matrix.size();
  const double row_cycles = static_cast<double>(size * (size + 20)) / 3;
  const auto fill = [&](const Lanes& split, std::size_t lane, Square& triangle) {
    RowTable::Scratch scratch;
    Buffer<double> columns;
    split.for_each_block(lane, depth, executor, [&](std::size_t first, std::size_t count) {
      absorb_rows(matrix, matrix.read(first, count, scratch), first, columns.reserve(count * size),
                  triangle);
    });
  };
  const auto merge = [&](Square& total, const Square& part) {
    for (std::size_t first = 0; first < size; first += depth) {
      const std::size_t count = std::min(depth, size - first);
      Vector columns(count * size);
      for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = first + i; j < size; ++j) {
          columns[j * count + i] = part.at(first + i, j);
        }
      }
      total.absorb(columns.data(), count, first);
    }
  };
  return join_lanes(matrix.weights.size(), size, row_cycles, row_cycles * static_cast<double>(size),
                    executor, fill, merge);
}

TallMatrix tall_matrix(const Design& design, Indices rows, std::span<const double> weights,
                       Indices columns) {
  TallMatrix matrix{{},
                    weights,
                    gather(design.centre(), columns),
                    design.intercept().constant,
                    gather(design.squares(), columns)};
  matrix.squares.push_back(design.squares().back());
  const RowTable& table = design.table();
  matrix.read = [&table, rows, columns, index = FeatureIndex(columns)](
                    std::size_t first, std::size_t count, RowTable::Scratch& scratch) {
    if (columns.size() == table.width()) {
      return table.read_dense(rows.subspan(first, count), scratch);
    }
    const RowList list = scratch.resize(count, columns.size());
    RowTable::Scratch own;
    Narrower narrow(index, false);
    for (std::size_t done = 0; done < count; done += 8) {
      const RowList stored =
          table.read(rows.subspan(first + done, std::min<std::size_t>(8, count - done)), own);
      for (std::size_t i = 0; i < stored.rows.size(); ++i) {
        const Row row = stored.row(i);
        double* target = scratch.values() + (done + i) * columns.size();
        for (std::size_t j = 0; j < columns.size(); ++j) {
          target[j] = row.dense ? row.values[columns[j]] : 0;
        }
        if (!row.dense) sparse_add(1, narrow(row), target);
      }
    }
    return list;
  };
  return matrix;
}

Square gram_of(const Design& design, Indices rows, std::span<const double> weights, Indices columns,
               Precision precision) {
  if (!design.table().is_sparse() || dense_gram_row_cycles(columns.size(), precision) <
                                         sparse_gram_row_cycles(design, columns.size())) {
    return gram_of(tall_matrix(design, rows, weights, columns), precision, design.executor());
  }
  Square gram = sparse_gram(design, rows, weights, columns);
  centre_gram(gram, design, columns);
  return gram;
}

double dense_gram_row_cycles(std::size_t columns, Precision precision) {
  const auto size = static_cast<double>(columns);
  return 10 + size + size * (size + 24) / (precision == Precision::single ? 28 : 14);
}

double gram_row_cycles(const Design& design, std::size_t columns, Precision precision) {
  const double dense = design.row_cycles() + dense_gram_row_cycles(columns, precision);
  return design.table().is_sparse() ? std::min(dense, sparse_gram_row_cycles(design, columns))
                                    : dense;
}

bool square_fits(const Design& design, std::size_t size, std::size_t count) {
  constexpr double always = 2200.0 * 2200;
  constexpr double never = 16'000.0 * 16'000;
  return static_cast<double>(count) * Square::entries_for(size) <=
         std::clamp(static_cast<double>(design.table().entries()) / 4, always, never);
}

}  // namespace margent
