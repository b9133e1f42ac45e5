// Coordinate descent on the chosen columns of the rows that bend, where H would be too large.
#include "base/lists.hpp"
#include "base/random.hpp"
#include "linear/corner_step.hpp"

namespace margent {
namespace {

/// Sparse columns are left uncentred, which only moves the intercept.
class ColumnDescent {
 public:
  ColumnDescent(const CornerProblem& problem, const Curvature& curvature, const Design& design,
                const Losses& losses)
      : problem_(problem),
        design_(design),
        outputs_(losses.outputs()),
        rows_(curvature.rows().size()),
        weights_(problem.weights),
        gradient_(problem.gradient),
        diagonal_(problem.floors),
        q_(rows_ * outputs_),
        responses_(q_.size()) {
    for (std::size_t i = 0; i < rows_; ++i) {
      const double* q = &losses.curvatures()[curvature.positions()[i] * outputs_];
      for (std::size_t k = 0; k < outputs_; ++k) q_[k * rows_ + i] = q[k];
      if (outputs_ > 1) inverse_totals_.push_back(1 / std::reduce(q, q + outputs_));
    }
    means_.resize(inverse_totals_.size());
    extract(curvature.rows());
    for (std::size_t c = 0; c < size(); ++c) {
      if (is_uncentred(c)) gradient_[c] += centre_of(c) * problem.gradient[intercept_of(c)];
      const double* q = &q_[class_of(c) * rows_];
      for (const auto [i, x] : column(c)) {
        diagonal_[c] +=
            x * x * q[i] * (outputs_ > 1 ? std::max(1 - q[i] * inverse_totals_[i], 1e-12) : 1);
      }
    }
  }

  Vector run() && {
    constexpr std::size_t most_passes = 1000;
    std::vector<Index> order = first_indices(size());
    double total = 0;
    for (std::size_t passes = 0; passes < most_passes; ++passes) {
      design_.executor().checkpoint();
      shuffle_quickly(std::span(order), passes);
      double gain = 0;
      for (const Index c : order) gain += improve(c);
      total += gain;
      if (gain <= problem_.share * total) break;
      // What is still zero after a few passes waits for the next round.
      if (passes % 4 == 3) {
        std::erase_if(order, [&](Index c) { return weights_[c] == 0 && c < problem_.penalised; });
      }
    }
    for (std::size_t c = 0; c < size(); ++c) {
      if (is_uncentred(c)) {
        weights_[intercept_of(c)] += centre_of(c) * (weights_[c] - problem_.weights[c]);
      }
    }
    return std::move(weights_);
  }

 private:
  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] std::size_t class_of(std::size_t c) const {
    return problem_.coordinates[c] % outputs_;
  }
  [[nodiscard]] std::size_t intercept_of(std::size_t c) const {
    return problem_.penalised + class_of(c);
  }
  [[nodiscard]] double centre_of(std::size_t c) const {
    return design_.centre()[problem_.coordinates[c] / outputs_];
  }
  [[nodiscard]] bool is_uncentred(std::size_t c) const {
    return design_.intercept().free && design_.table().is_sparse() && c < problem_.penalised;
  }
  [[nodiscard]] std::span<const Lists<double>::Entry> column(std::size_t c) const {
    const auto* entries = columns_.entries.data();
    return {entries + columns_.starts[lists_[c]], entries + columns_.starts[lists_[c] + 1]};
  }

  void extract(Indices rows) {
    constexpr Index unused = UINT32_MAX;
    std::vector<Index> list_of(design_.size(), unused);
    Index count = 0;
    for (const Index coordinate : problem_.coordinates) {
      Index& list = list_of[coordinate / outputs_];
      if (list == unused) list = count++;
      lists_.push_back(list);
    }
    Lists<double> by_row;
    by_row.clear();
    RowTable::Scratch scratch;
    std::size_t filled = 0;
    for (const Index index : rows) {
      const Row row = design_.table().row(index, scratch);
      const std::size_t need = filled + row.values.size() + 1;
      if (by_row.entries.size() < need) by_row.entries.resize(2 * need);
      const auto add = [&](std::size_t j, double value) {
        by_row.entries[filled] = {list_of[j], value};
        filled += list_of[j] != unused ? 1 : 0;
      };
      for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
        add(row.column(entry), row.values[entry] - (row.dense ? design_.centre()[entry] : 0));
      }
      add(design_.width(), design_.intercept().constant);
      by_row.starts.push_back(filled);
    }
    by_row.entries.resize(filled);
    columns_.invert(by_row, count);
  }

  /// Moves one weight to its best value, and returns a lower bound on the gain.
  double improve(std::size_t c) {
    const double* q = &q_[class_of(c) * rows_];
    double* responses = &responses_[class_of(c) * rows_];
    const auto entries = column(c);
    const auto response = [&](const Lists<double>::Entry& entry) {
      return entry.value * responses[entry.key];
    };
    double slope =
        std::transform_reduce(entries.begin(), entries.end(), gradient_[c], std::plus(), response);
    for (std::size_t e = 0; outputs_ > 1 && e < entries.size(); ++e) {
      slope -= entries[e].value * q[entries[e].key] * means_[entries[e].key];
    }
    const Regulariser penalty = c < problem_.penalised ? problem_.regulariser : Regulariser();
    const double best = penalty.best_weight(diagonal_[c] * weights_[c] - slope, diagonal_[c]);
    const double change = best - weights_[c];
    if (change == 0 || !std::isfinite(change)) return 0;
    weights_[c] = best;
    gradient_[c] += change * problem_.floors[c];
    for (const auto [i, x] : entries) responses[i] += change * x * q[i];
    for (std::size_t e = 0; outputs_ > 1 && e < entries.size(); ++e) {
      const auto [i, x] = entries[e];
      means_[i] += change * x * q[i] * inverse_totals_[i];
    }
    return diagonal_[c] / 2 * change * change;
  }

  const CornerProblem& problem_;
  const Design& design_;
  std::size_t outputs_;
  std::size_t rows_;
  Vector weights_;
  Vector gradient_;
  Vector diagonal_;
  Lists<double> columns_;
  std::vector<Index> lists_;  ///< Each coordinate's column among those.
  // Class after class: each row's curvature, and that times its change in z so far.
  Vector q_;
  Vector responses_;
  // With several classes, for each row: 1 / Σq, and the mean change in z by q.
  Vector inverse_totals_;
  Vector means_;
};

}  // namespace

Vector descend_on_columns(const CornerProblem& problem, const Curvature& curvature,
                          const Design& design, const Losses& losses) {
  return ColumnDescent(problem, curvature, design, losses).run();
}

}  // namespace margent
