#include "c_api/nearest.hpp"

#include "neighbors/direction.hpp"
#include "neighbors/distance.hpp"
#include "neighbors/poll.hpp"
#include "neighbors/shortlist.hpp"

namespace margent::c_api {
namespace {

/// Measures one query against each of a matrix's rows.
class Ruler {
 public:
  explicit Ruler(const Matrix& rows) : rows_(rows.view()), values_(rows.values()) {
    if (!rows.is_sparse()) return;
    non_zeros_.values.reserve(rows.columns());
    non_zeros_.columns.reserve(rows.columns());
  }

  /// Calls `use(row, its total under the norm)` for each row in turn.
  template <class Norm, class Use>
  void measure(std::span<const double> x, Norm norm, Use use) {
    if (!rows_.is_sparse()) {
      const std::size_t width = x.size();
      for (Index i = 0; i < rows_.rows(); ++i) {
        use(i, total_between({x}, {values_.subspan(i * width, width)}, width, norm));
      }
      return;
    }
    const Row query = as_sparse(x);
    RowBuffer unused;  // A matrix's own rows are read in place.
    for (Index i = 0; i < rows_.rows(); ++i) {
      use(i, total_between(query, rows_.row(i, unused), rows_.columns(), norm));
    }
  }

 private:
  Row as_sparse(std::span<const double> x) {
    non_zeros_.values.clear();
    non_zeros_.columns.clear();
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (x[j] == 0) continue;
      non_zeros_.values.push_back(x[j]);
      non_zeros_.columns.push_back(static_cast<std::int32_t>(j));
    }
    return {non_zeros_.values, non_zeros_.columns.data(), false};
  }

  MatrixView rows_;
  std::span<const double> values_;
  RowBuffer non_zeros_;
};

class Centres final : public RowScorer {
 public:
  explicit Centres(const Matrix& centres) : ruler_(centres), distances_(centres.rows()) {}

  bool decide(std::span<const double> x) override {
    nearest_ = {HUGE_VAL, 0};
    ruler_.measure(x, EuclideanNorm(), [&](Index centre, double total) {
      nearest_ = std::min(nearest_, {total, centre});
      distances_[centre] = EuclideanNorm::root(total);
    });
    return true;
  }
  [[nodiscard]] std::span<const double> values() const override { return distances_; }
  double prediction() override { return nearest_.second; }

 private:
  Ruler ruler_;
  std::vector<double> distances_;
  Shortlist::Entry nearest_;
};

/// The rows at length 1, and which of them are zeros. It is empty unless the metric is the cosine.
struct Directions {
  explicit Directions(const NeighborsParts& parts) {
    if (parts.options.metric != NeighborsMetric::cosine) return;
    std::vector<double> values;
    RowBuffer unused;
    for (std::size_t i = 0; i < parts.samples.rows(); ++i) {
      const Row row = parts.samples.view().row(i, unused);
      const Direction direction(row.values);
      for (const double value : row.values) values.push_back(direction.of(value));
      exists.push_back(direction.exists());
    }
    rows = parts.samples.with_values(std::move(values));
    query.resize(parts.features);
  }

  Matrix rows;
  std::vector<bool> exists;
  std::vector<double> query;
};

class Voters final : public RowScorer {
 public:
  explicit Voters(const NeighborsParts& parts)
      : parts_(parts),
        directions_(parts),
        ruler_(by_cosine() ? directions_.rows : parts.samples),
        rows_(parts.options.neighbors),
        votes_(rows_.size()),
        values_(parts.classes.empty() ? parts.y.size() / parts.training_rows
                                      : parts.classes.size()) {
    shortlist_.reset(rows_.size());
  }

  bool decide(std::span<const double> x) override {
    shortlist_.reset(rows_.size());
    const std::span<const Shortlist::Entry> found = by_cosine() ? by_angle(x) : by_norm(x);
    if (std::isinf(found.back().first)) return false;
    for (std::size_t k = 0; k < found.size(); ++k) {
      rows_[k] = found[k].second;
      votes_[k] = parts_.options.by_distance ? vote_by_distance(found[k].first, found[0].first) : 1;
    }
    take({parts_, rows_, votes_, std::accumulate(votes_.begin(), votes_.end(), 0.0)});
    return true;
  }
  [[nodiscard]] std::span<const double> values() const override { return values_; }
  double prediction() override { return prediction_; }

 private:
  [[nodiscard]] bool by_cosine() const { return parts_.options.metric == NeighborsMetric::cosine; }

  // These two return the nearest rows, each with its distance.

  std::span<Shortlist::Entry> by_norm(std::span<const double> x) {
    std::span<Shortlist::Entry> found;
    with_norm(parts_.options.p, [&](auto norm) {
      ruler_.measure(x, norm, [&](Index row, double total) { shortlist_.offer({total, row}); });
      found = shortlist_.finish();
      for (Shortlist::Entry& entry : found) entry.first = norm.root(entry.first);
    });
    return found;
  }

  std::span<Shortlist::Entry> by_angle(std::span<const double> x) {
    const Direction direction(x);
    for (std::size_t j = 0; j < x.size(); ++j) directions_.query[j] = direction.of(x[j]);
    ruler_.measure(directions_.query, EuclideanNorm(), [&](Index row, double total) {
      shortlist_.offer({direction.exists() && directions_.exists[row] ? total / 2 : 1, row});
    });
    return shortlist_.finish();
  }

  void take(const Poll& poll) {
    if (parts_.classes.empty()) {
      for (std::size_t target = 0; target < values_.size(); ++target) {
        values_[target] = poll.mean(target);
      }
      prediction_ = values_[0];
      return;
    }
    std::ranges::fill(values_, 0);
    prediction_ = parts_.classes[poll.share(values_)];
  }

  const NeighborsParts& parts_;
  Directions directions_;
  Ruler ruler_;
  Shortlist shortlist_;
  std::vector<std::int64_t> rows_;
  std::vector<double> votes_;
  std::vector<double> values_;
  double prediction_ = 0;
};

}  // namespace

std::unique_ptr<RowScorer> scorer_for(const KMeansModel& model) {
  return std::make_unique<Centres>(model.parts().centres);
}

std::unique_ptr<RowScorer> scorer_for(const NeighborsModel& model) {
  return std::make_unique<Voters>(model.parts());
}

}  // namespace margent::c_api
