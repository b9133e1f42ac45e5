#include "linear/best_subset.hpp"

#include <cmath>

#include "linear/least_squares.hpp"

namespace margent {

/// Adds the feature that helps most, and then exchanges features until no single exchange helps.
/// It keeps the rows of Cholesky's factor for the chosen features, over all columns.
class BestSubset::Greedy {
 public:
  explicit Greedy(const BestSubset& data)
      : data_(data), ops_(data.design_.ops()), left_(data.diagonal_), shared_(data.with_targets_) {}

  void run(double price, std::size_t limit) {
    for (bool changed = true; changed;) {
      while (chosen.size() < limit && add_best(price, std::nullopt)) {
      }
      changed = false;
      for (std::size_t count = chosen.size(); count > 0; --count) {
        const Index leaving = remove_first();
        changed |= !add_best(price, leaving) || chosen.back() != leaving;
      }
    }
  }

  std::vector<Index> chosen;

 private:
  void count_row(const Vector& row, double sign) {
    for (std::size_t j = 0; j < left_.size(); ++j) left_[j] += sign * row[j] * row[j];
    ops_.add_scaled(sign * row.back(), row.data(), shared_.data(), row.size());
  }

  /// A newcomer must beat the `incumbent` by more than rounding, or exchanges might never end.
  bool add_best(double price, std::optional<Index> incumbent) {
    data_.design_.executor().checkpoint();
    const double slack = 1e-12 * data_.with_targets_.back();
    double most = price + slack;
    std::optional<Index> best;
    for (Index j = 0; j < left_.size(); ++j) {
      if (!(left_[j] > 1e-11 * data_.diagonal_[j]) || data_.diagonal_[j] == 0) continue;
      const double gain = shared_[j] * shared_[j] / left_[j] * (j == incumbent ? 1 + 1e-6 : 1) +
                          (j == incumbent ? slack / 2 : 0);
      if (gain > most) best = j;
      most = std::max(most, gain);
    }
    if (!best) return false;
    Vector row = best == incumbent ? spare_ : data_.products_of(*best);
    if (best != incumbent) {
      for (const Vector& above : rows_) {
        ops_.add_scaled(-above[*best], above.data(), row.data(), row.size());
      }
      for (double& entry : row) entry /= std::sqrt(left_[*best]);
    }
    count_row(row, -1);
    left_[*best] = 0;
    rows_.push_back(std::move(row));
    chosen.push_back(*best);
    return true;
  }

  /// Rotations carry the first feature's row to the end.
  Index remove_first() {
    const Index leaving = chosen.front();
    chosen.erase(chosen.begin());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      Vector& above = rows_[i];
      Vector& below = rows_[i + 1];
      const double length = std::hypot(above[chosen[i]], below[chosen[i]]);
      rotate_rows(above[chosen[i]] / length, below[chosen[i]] / length, above.data(), below.data(),
                  above.size());
    }
    spare_ = std::move(rows_.back());
    rows_.pop_back();
    count_row(spare_, 1);
    return leaving;
  }

  const BestSubset& data_;
  const Ops& ops_;
  std::vector<Vector> rows_;
  Vector spare_;
  // What the chosen features leave of each column's square, and of its product with the targets.
  Vector left_;
  Vector shared_;
};

/// Branch and bound. A node is a list of features whose factor, with the targets as its last
/// column, gives the error of every prefix. Each child leaves one out, and can do no better than
/// the list.
class BestSubset::Exhaustive {
 public:
  Exhaustive(const BestSubset& data, const Greedy& greedy, double price, std::size_t limit)
      : executor_(data.design_.executor()),
        price_(price + 1e-15 * data.with_targets_.back()),  // Of equal subsets, the smaller wins.
        limit_(limit),
        best_(data.with_targets_.back()) {
    // The bounds bite early if the useful features come first.
    Greedy ranking(data);
    ranking.run(0, data.diagonal_.size());
    std::vector<Index> order = greedy.chosen;
    for (const std::vector<Index>& more : {ranking.chosen, first_indices(data.diagonal_.size())}) {
      for (const Index j : more) {
        if (data.diagonal_[j] > 0 && !std::ranges::contains(order, j)) {
          order.push_back(j);
        }
      }
    }
    if (order.empty()) return;
    levels_.push_back(data.triangle_over(order));
    while (levels_.size() <= order.size()) levels_.emplace_back(order.size() + 1, executor_);
    search(order, 0, 0);
  }

  /// Enough to visit every subset of 25 features.
  static constexpr std::uint64_t most_nodes = std::uint64_t{1} << 24U;

  std::vector<Index> chosen;
  std::uint64_t nodes = 0;

 private:
  /// The node's factor leaves out its first `fixed` features, which all its children keep.
  void search(std::vector<Index>& list, std::size_t fixed, std::size_t depth) {
    executor_.checkpoint_at(++nodes);
    Square& factor = levels_[depth];
    const std::size_t last = list.size() - fixed;
    const double least = factor.at(last, last) * factor.at(last, last);
    double error = least;
    for (std::size_t size = list.size(); size > fixed; --size) {
      if (size <= limit_ && error + price_ * static_cast<double>(size) < best_) {
        best_ = error + price_ * static_cast<double>(size);
        chosen.assign(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(size));
      }
      error += factor.at(size - 1 - fixed, last) * factor.at(size - 1 - fixed, last);
    }
    for (std::size_t out = std::min(limit_, list.size() - 1);
         out-- > fixed && nodes < most_nodes;) {
      if (least + price_ * static_cast<double>(out + 1) >= best_) continue;
      Square& child = levels_[depth + 1];
      child.resize(list.size() + 1 - out);
      for (std::size_t i = 0; i < child.size(); ++i) {
        const std::span<const double> row = factor.entries(out - fixed + i);
        std::ranges::copy(row, child.entries(i).begin());
      }
      child.remove(0);
      const Index feature = list[out];
      list.erase(list.begin() + static_cast<std::ptrdiff_t>(out));
      search(list, out, depth + 1);
      list.insert(list.begin() + static_cast<std::ptrdiff_t>(out), feature);
    }
  }

  Executor& executor_;
  double price_;
  std::size_t limit_;
  double best_;
  std::vector<Square> levels_;
};

BestSubset::BestSubset(const Training& training, const LinearTask& task)
    : training_(training), design_(training.design()), task_(task) {
  const double total = std::reduce(task.costs.begin(), task.costs.end());
  const double mean = mean_target(design_, task.targets, task.costs);
  Vector pulls(task.rows.size());
  double squares = 0;
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    pulls[i] = task.costs[i] * (task.targets[i] - mean);
    squares += pulls[i] * (task.targets[i] - mean);
  }
  with_targets_ = design_.accumulate(task.rows, pulls.data(), 1);
  with_targets_.back() = squares;
  for (std::size_t j = 0; j < design_.width(); ++j) {
    diagonal_.push_back(total * design_.squares()[j]);
  }
  if (design_.width() <= 1000) {
    gram_.emplace(
        gram_of(design_, task.rows, task.costs, first_indices(design_.width()), Precision::full));
    gram_->mirror();
  }
}

Vector BestSubset::products_of(Index column) const {
  Vector products(design_.size());
  if (gram_) {
    std::copy_n(gram_->row(column), products.size(), products.begin());
  } else {
    products[column] = 1;
    products = design_.sweep(
        task_.rows, products.data(), 1, [&](std::size_t first, std::size_t count, double* values) {
          std::transform(values, values + count, &task_.costs[first], values, std::multiplies());
        });
  }
  products.back() = with_targets_[column];
  return products;
}

// By QR, since squares would lose the columns that nearly depend on others. A trace of ridge keeps
// the rounding error of those that do from seeming to explain anything.
Square BestSubset::triangle_over(Indices order) const {
  const std::size_t count = order.size();
  const std::vector<Index> all = first_indices(design_.width());
  const TallMatrix whole = tall_matrix(design_, task_.rows, task_.costs, all);
  TallMatrix matrix{{}, whole.weights, gather(whole.origin, order), 0, {}};
  matrix.origin.push_back(mean_target(design_, task_.targets, task_.costs));
  matrix.read = [&](std::size_t first, std::size_t depth, RowTable::Scratch& scratch) {
    RowTable::Scratch own;
    const RowList stored = whole.read(first, depth, own);
    const RowList list = scratch.resize(depth, count + 1);
    double* target = scratch.values();
    for (std::size_t i = 0; i < depth; ++i) {
      for (const Index j : order) *target++ = stored.dense(i)[j];
      *target++ = task_.targets[first + i];
    }
    return list;
  };
  Square triangle = triangle_of(matrix, design_.executor());
  triangle.resize(count + 1);
  Vector ridge(count * (count + 1));
  for (std::size_t i = 0; i < count; ++i) {
    const Index j = order[i];
    const double offset =
        std::abs(design_.centre()[j] + design_.shift(j)) / std::sqrt(design_.squares()[j]);
    ridge[i * count + i] = (1e-12 + 1e-14 * offset) * std::sqrt(diagonal_[j]);
  }
  triangle.absorb(ridge.data(), count);
  return triangle;
}

Fitted BestSubset::fit_on(std::vector<Index> columns) const {
  std::ranges::sort(columns);
  Fitted fitted({Vector(design_.width()), mean_target(design_, task_.targets, task_.costs)},
                {.iterations = 1, .objective = with_targets_.back() / 2});
  if (columns.empty()) return fitted;
  const Matrix kept =
      keep_columns(training_.data().x,
                   design_.features().empty() ? columns : gather(design_.features(), columns));
  Vector weights(kept.rows());
  for (std::size_t i = 0; i < task_.rows.size(); ++i) weights[task_.rows[i]] = task_.costs[i];
  const Design narrow(kept.view(), weights, design_.intercept(), design_.executor());
  const Fitted own = LeastSquares(narrow, task_).solve(task_.targets, 0);
  for (std::size_t j = 0; j < columns.size(); ++j) fitted.weights[columns[j]] = own.weights[j];
  fitted.output = own.output;
  return fitted;
}

Fitted BestSubset::solve(double price, std::size_t limit) const {
  Greedy greedy(*this);
  greedy.run(2 * price, limit);
  std::vector<Index> chosen = greedy.chosen;
  StopReason reason = StopReason::stalled;
  if (design_.width() <= max_exact_subset_features) {
    const Exhaustive search(*this, greedy, 2 * price, limit);
    chosen = search.chosen;
    reason =
        search.nodes < Exhaustive::most_nodes ? StopReason::converged : StopReason::iteration_limit;
  }
  Fitted fitted = fit_on(chosen);
  FitSummary& summary = fitted.output.summary;
  summary.objective += price * static_cast<double>(chosen.size());
  summary.reason = reason;
  if (reason != StopReason::converged) summary.gap = 1;  // Nothing is proven.
  return fitted;
}

}  // namespace margent
