#include "svm/linear_weights.hpp"

#include <cmath>
#include <utility>

#include "data/feature_index.hpp"

namespace margent {
namespace {

/// Adds up Σ β (x - origin). Where Σβ = 0 any origin gives the same w, and taking the first vector
/// keeps the terms small.
class Adder {
 public:
  Row add_up(const Machine& machine, const MatrixView& vectors, Indices features,
             const FeatureIndex& slots) {
    tallies_.resize(features.size());
    touched_.clear();
    double total = 0;
    double length = 0;
    for (const double beta : machine.coefficients) {
      total += beta;
      length += std::abs(beta);
    }
    const bool shift = std::abs(total) <= 1e-9 * length;
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      add(vectors.row(machine.vectors[i], input_), machine.coefficients[i], slots, shift && i == 0);
    }
    std::ranges::sort(touched_);
    w_.values.clear();
    w_.columns.clear();
    for (const Index slot : touched_) {
      const Tally tally = std::exchange(tallies_[slot], {});
      w_.values.push_back(tally.sum - tally.origin * (total - tally.covered));
      w_.columns.push_back(static_cast<std::int32_t>(features[slot]));
    }
    return {w_.values, w_.columns.data(), false};
  }

 private:
  struct Tally {
    double origin = 0;
    double sum = 0;
    double covered = 0;  ///< Σ β over the vectors in which the feature is not zero.
    bool touched = false;
  };

  void add(const Row& row, double beta, const FeatureIndex& slots, bool is_origin) {
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (row.values[entry] == 0) continue;
      const Index slot = slots.find(row.column(entry));
      Tally& tally = tallies_[slot];
      if (!std::exchange(tally.touched, true)) touched_.push_back(slot);
      if (is_origin) tally.origin = row.values[entry];
      tally.sum += beta * (row.values[entry] - tally.origin);
      tally.covered += beta;
    }
  }

  std::vector<Tally> tallies_;
  std::vector<Index> touched_;
  RowBuffer input_;
  RowBuffer w_;
};

/// About how many values the machine's vectors store.
double entries_of(const Machine& machine, const Matrix& vectors) {
  return static_cast<double>(machine.vectors.size()) *
         static_cast<double>(vectors.values().size()) /
         std::max(1.0, static_cast<double>(vectors.rows()));
}

}  // namespace

void for_each_linear_weights(const SvmParts& parts, Executor& executor,
                             const std::function<void(std::size_t, const Row&)>& visit) {
  const MatrixView vectors = parts.support_vectors.view();
  const std::vector<Index> features =
      used_features(vectors, first_indices(vectors.rows()), executor);
  const FeatureIndex slots(features);
  double cycles = 0;
  for (const Machine& machine : parts.machines) {
    cycles += 8 * entries_of(machine, parts.support_vectors);
  }
  executor.for_each_with<Adder>(
      parts.machines.size(), executor.threads_for(cycles), [&](Adder& adder, std::size_t m) {
        visit(m, adder.add_up(parts.machines[m], vectors, features, slots));
      });
}

Matrix sum_linear_weights(const SvmParts& parts, Executor& executor) {
  std::vector<RowBuffer> rows(parts.machines.size());
  for_each_linear_weights(parts, executor, [&](std::size_t m, const Row& w) {
    rows[m] = {{w.values.begin(), w.values.end()}, {w.columns, w.columns + w.values.size()}};
  });
  RowBuffer all;
  std::vector<std::int64_t> starts{0};
  for (RowBuffer& row : rows) {
    all.values.append_range(row.values);
    all.columns.append_range(row.columns);
    starts.push_back(static_cast<std::int64_t>(all.values.size()));
    row = {};
  }
  return Matrix::sparse(std::move(all.values), std::move(all.columns), std::move(starts),
                        parts.features);
}

bool linear_weights_pay(const SvmParts& parts) {
  const std::span<const double> values = parts.support_vectors.values();
  double entries = 0;
  for (const Machine& machine : parts.machines) {
    entries +=
        std::min(static_cast<double>(parts.features), entries_of(machine, parts.support_vectors));
  }
  return entries < 4 * static_cast<double>(values.size()) + 1e6 ||
         std::ranges::any_of(values, [](double value) { return std::abs(value) > 1e3; });
}

}  // namespace margent
