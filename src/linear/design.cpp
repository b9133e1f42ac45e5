#include "linear/design.hpp"

#include "data/feature_index.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

struct SweepScratch {
  RowTable::Scratch rows;
  Vector values;
};

/// Runs `add(first, count, scratch, sums)` over all blocks of `count` rows, and returns the sums.
template <class Add>
Vector sum_blocks(const Design& design, std::size_t count, std::size_t outputs, std::size_t size,
                  Add add) {
  Executor& executor = design.executor();
  const double cycles = static_cast<double>(count) * design.row_cycles(outputs);
  const Lanes split(count, cycles, 2.0 * static_cast<double>(size));
  std::vector<Vector> sums(split.lanes);
  executor.for_each_with<SweepScratch>(
      split.lanes, executor.threads_for(cycles), [&](SweepScratch& scratch, std::size_t lane) {
        sums[lane].resize(size);
        split.for_each_block(lane, design.table().block_rows(), executor,
                             [&](std::size_t first, std::size_t rows) {
                               add(first, rows, scratch, sums[lane].data());
                             });
      });
  for (std::size_t lane = 1; lane < split.lanes; ++lane) {
    design.ops().add_scaled(1, sums[lane].data(), sums[0].data(), size);
  }
  return std::move(sums[0]);
}

void add_sparse_moments(const RowList& x, const double* weights, double* sums, double* squares) {
  for (std::size_t i = 0; i < x.rows.size(); ++i) {
    const Row row = x.row(i);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      const double weighted = weights[i] * row.values[entry];
      sums[row.columns[entry]] += weighted;
      squares[row.columns[entry]] += weighted * row.values[entry];
    }
  }
}

Index heaviest_row(std::span<const double> weights) {
  const double most = std::reduce(weights.begin(), weights.end(), 0.0,
                                  [](double a, double b) { return std::max(a, b); });
  return static_cast<Index>(std::ranges::find(weights, most) - weights.begin());
}

}  // namespace

Lanes::Lanes(std::size_t count, double cycles, double lane_cycles, std::size_t most) : rows(count) {
  constexpr double least_cycles = 30e3;
  while (2 * lanes <= std::min(most, count) &&
         cycles > 2 * static_cast<double>(lanes) * (least_cycles + 4 * lane_cycles)) {
    lanes *= 2;
  }
}

Design::Design(const MatrixView& x, std::span<const double> weights, Intercept intercept,
               Executor& executor, bool keeps_columns)
    : executor_(executor),
      ops_(ops_for(executor.execution())),
      intercept_(intercept),
      table_(table_for(x, keeps_columns)) {
  measure(weights);
  // A wild value shows in the moments, even in a row of weight 0 unless it is finite.
  const auto is_tame = [](double square) { return square < 1e170; };
  if (!std::ranges::all_of(squares_, is_tame) || !std::ranges::all_of(centre_, is_usable)) {
    check_rows(x);
  }
  if (intercept.free && move_far_columns(heaviest_row(weights))) measure(weights);
  for (std::size_t j = 0; !intercept.free && j < width(); ++j) {
    squares_[j] += centre_[j] * centre_[j];
    centre_[j] = 0;
  }
  squares_.push_back(intercept.constant * intercept.constant);

  constexpr std::size_t most_copied_entries = std::size_t{1} << 21U;
  if (table_.converts() && table_.entries() <= most_copied_entries) {
    table_ = RowTable(table_.dense_copy());
  }
}

RowTable Design::table_for(const MatrixView& x, bool keeps_columns) {
  if (!x.is_sparse()) return RowTable(x);
  if (!keeps_columns && narrowing_pays(x)) {
    features_ = used_features(x, first_indices(x.rows()), executor_);
    if (features_.empty()) features_ = {0};
    return RowTable(keep_columns(x, features_));
  }
  // From here on, the dense loops are faster, and the copy is at most twice the size.
  const bool full = 3 * x.entries() >= x.rows() * x.columns();
  return full ? RowTable(RowTable(x).dense_copy()) : RowTable(x);
}

// Dense values are measured from one of the rows, so that the variance does not cancel.
void Design::measure(std::span<const double> weights) {
  const std::size_t columns = width();
  centre_.assign(columns, 0);
  RowTable::Scratch own;
  if (!table_.is_sparse()) ops_.add_row(1, table_.row(heaviest_row(weights), own), centre_.data());
  const std::vector<Index> all = first_indices(table_.rows());
  const double total = std::reduce(weights.begin(), weights.end());
  const Vector sums = sum_blocks(
      *this, all.size(), 1, 2 * columns,
      [&](std::size_t first, std::size_t count, SweepScratch& scratch, double* out) {
        const RowList list = table_.read(Indices(all).subspan(first, count), scratch.rows);
        scratch.values.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
          scratch.values[i] = weights[first + i] * (1 / total);
        }
        if (table_.is_sparse()) {
          return add_sparse_moments(list, scratch.values.data(), out, out + columns);
        }
        ops_.linear.add_moments(list, scratch.values.data(), centre_.data(), out, out + columns);
      });
  squares_.resize(columns);
  for (std::size_t j = 0; j < columns; ++j) {
    centre_[j] += sums[j];
    squares_[j] = std::max(sums[columns + j] - sums[j] * sums[j], 0.0);
  }
}

// Centring by algebra costs the digits that a column's offset has over its spread. Where those are
// many, a value of the column is taken off first, which is exact.
bool Design::move_far_columns(Index typical_row) {
  Vector typical(width());
  RowTable::Scratch scratch;
  ops_.add_row(1, table_.row(typical_row, scratch), typical.data());
  for (std::size_t j = 0; j < width(); ++j) {
    const double offset = centre_[j] * centre_[j];
    if (offset <= 1e4 * squares_[j] || (squares_[j] == 0 && !table_.is_sparse())) continue;
    const double deviation = typical[j] - centre_[j];
    shift_.resize(width());
    shift_[j] =
        deviation * deviation <= 100 * squares_[j] + 1e-16 * offset ? typical[j] : centre_[j];
  }
  if (!shift_.empty()) table_.subtract(shift_);
  return !shift_.empty();
}

const std::vector<Design::RowProducts>& Design::row_products() const {
  const std::lock_guard lock(mutex_);
  if (!row_products_.empty()) return row_products_;
  std::vector<RowProducts> products(table_.rows());
  const std::vector<Index> all = first_indices(products.size());
  sum_blocks(*this, all.size(), 1, 0,
             [&](std::size_t first, std::size_t count, SweepScratch& scratch, double* /*sums*/) {
               const RowList list = table_.read(Indices(all).subspan(first, count), scratch.rows);
               for (std::size_t i = 0; i < count; ++i) {
                 const Row x = list.row(i);
                 products[first + i] = {ops_.dot(x.values.data(), x.values.data(), x.values.size()),
                                        ops_.row_dot(x, centre_.data())};
               }
             });
  return row_products_ = std::move(products);
}

Vector Design::offsets_for(const double* weights, std::size_t outputs) const {
  Vector offsets(outputs);
  const Index only = 0;
  const RowList centre{.values = centre_.data(), .width = width(), .rows = {&only, 1}};
  ops_.linear.multiply(centre, weights, Vector(outputs).data(), outputs, offsets.data());
  for (std::size_t k = 0; k < outputs; ++k) {
    offsets[k] = intercept_.constant * weights[width() * outputs + k] - offsets[k];
  }
  return offsets;
}

void Design::multiply(Indices rows, const double* weights, std::size_t outputs,
                      double* values) const {
  const Vector offsets = offsets_for(weights, outputs);
  sum_blocks(*this, rows.size(), outputs, 0,
             [&](std::size_t first, std::size_t count, SweepScratch& scratch, double* /*sums*/) {
               ops_.linear.multiply(table_.read(rows.subspan(first, count), scratch.rows), weights,
                                    offsets.data(), outputs, values + first * outputs);
             });
}

Vector Design::accumulate(Indices rows, const double* values, std::size_t outputs) const {
  return sweep(rows, nullptr, outputs, [&](std::size_t first, std::size_t count, double* block) {
    std::copy_n(values + first * outputs, count * outputs, block);
  });
}

Vector Design::sweep(Indices rows, const double* weights, std::size_t outputs,
                     const Transform& transform) const {
  const Vector offsets = weights == nullptr ? Vector() : offsets_for(weights, outputs);
  const std::size_t last = width() * outputs;
  Vector sums =
      sum_blocks(*this, rows.size(), outputs, last + outputs,
                 [&](std::size_t first, std::size_t count, SweepScratch& scratch, double* out) {
                   const RowList list = table_.read(rows.subspan(first, count), scratch.rows);
                   scratch.values.resize(count * outputs);
                   double* values = scratch.values.data();
                   if (weights != nullptr) {
                     ops_.linear.multiply(list, weights, offsets.data(), outputs, values);
                   }
                   transform(first, count, values);
                   ops_.linear.accumulate(list, values, outputs, out);
                   if (outputs == 1) out[last] += std::reduce(values, values + count);
                   for (std::size_t i = 0; outputs > 1 && i < count; ++i) {
                     for (std::size_t k = 0; k < outputs; ++k) {
                       out[last + k] += values[i * outputs + k];
                     }
                   }
                 });
  for (std::size_t k = 0; k < outputs; ++k) {
    const double total = sums[last + k];
    for (std::size_t j = 0; j < width(); ++j) {
      double& sum = sums[j * outputs + k];
      sum = squares_[j] == 0 ? 0 : sum - centre_[j] * total;
    }
    sums[last + k] *= intercept_.constant;
  }
  return sums;
}

double mean_target(const Design& design, const Vector& targets, const Vector& costs) {
  if (!design.intercept().free) return 0;
  return design.ops().dot(targets.data(), costs.data(), costs.size()) /
         std::reduce(costs.begin(), costs.end());
}

double Design::origin_times(const Vector& weights) const {
  return ops_.dot(centre_.data(), weights.data(), width()) +
         ops_.dot(shift_.data(), weights.data(), shift_.size());
}

Vector Design::columns_of(const Row& row) const {
  Vector values(width());
  for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
    const std::size_t feature = row.column(entry);
    const auto place = std::ranges::lower_bound(features_, feature);
    if (features_.empty() && feature < width()) values[feature] = row.values[entry];
    if (place != features_.end() && *place == feature) {
      values[place - features_.begin()] = row.values[entry];
    }
  }
  return values;
}

Plane Design::plane_of(const Vector& weights, std::size_t output, std::size_t outputs) const {
  Plane plane{Vector(width())};
  for (std::size_t j = 0; j < width(); ++j) plane.weights[j] = weights[j * outputs + output];
  plane.bias =
      intercept_.constant * weights[width() * outputs + output] - origin_times(plane.weights);
  return plane;
}

void Design::set_plane(const Plane& plane, Vector& weights, std::size_t output,
                       std::size_t outputs) const {
  for (std::size_t j = 0; j < width(); ++j) {
    weights[j * outputs + output] = squares_[j] == 0 ? 0 : plane.weights[j];
  }
  weights[width() * outputs + output] =
      intercept_.constant == 0 ? 0
                               : (plane.bias + origin_times(plane.weights)) / intercept_.constant;
}

}  // namespace margent
