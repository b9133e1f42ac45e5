// A neighbours model: its rows, their index, and what a search finds.
#include "data/classes.hpp"
#include "data/model_checks.hpp"
#include "data/validation.hpp"
#include "neighbors/direction.hpp"
#include "neighbors/distance.hpp"
#include "neighbors/searcher.hpp"

namespace margent {
namespace {

void check_neighbors_parts(const NeighborsParts& parts) {
  parts.options.validate();
  const std::size_t rows = parts.training_rows;
  const NeighborsTask task = parts.options.task;
  require_of_model(parts.features > 0 && parts.samples.columns() == parts.features &&
                       parts.samples.rows() == rows && parts.options.neighbors <= rows,
                   "its samples have the wrong shape");
  const std::size_t targets = parts.y.size() / rows;
  require_of_model(
      parts.y.size() == targets * rows && all_finite(parts.y) &&
          (task == NeighborsTask::regress ? targets > 0
                                          : targets == (task == NeighborsTask::classify ? 1 : 0)),
      "its targets do not match its samples");
  require_of_model(task == NeighborsTask::classify
                       ? parts.classes == distinct_labels(parts.y, ClassLimit::none)
                       : parts.classes.empty(),
                   "its classes do not match its labels");
}

/// Rows of length 1, between which half the squared distance is the cosine distance. Two features
/// come before the others. A row of zeros gets 1 in feature `spare`, which is at right angles to
/// all.
Matrix directions_of(const MatrixView& x, std::int32_t spare) {
  constexpr std::int32_t spares = 2;
  std::vector<double> values;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  values.reserve(x.entries() + spares * x.rows());
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    check_row(row, i);
    const Direction direction(row.values);
    const auto add = [&](std::size_t column, double value) {
      if (row.dense || value != 0) values.push_back(value);
      if (!row.dense && value != 0) columns.push_back(static_cast<std::int32_t>(column));
    };
    for (std::int32_t j = 0; j < spares; ++j) add(j, j == spare && !direction.exists() ? 1 : 0);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      add(spares + row.column(entry), direction.of(row.values[entry]));
    }
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  return x.is_sparse() ? Matrix::sparse(std::move(values), std::move(columns), std::move(starts),
                                        x.columns() + spares)
                       : Matrix::dense(std::move(values), x.rows(), x.columns() + spares);
}

/// Every row is at exactly 1 from a query of zeros, so the earliest are its nearest.
void settle_rows_of_zeros(const RowTable& directions, Nearest& found) {
  RowTable::Scratch scratch;
  for (Index i = 0; i < directions.rows(); ++i) {
    const Row row = directions.row(i, scratch);
    if (row.dense ? row.values[1] == 0 : row.column(0) != 1) continue;
    const std::span<std::int64_t> rows = piece_of(std::span(found.rows), i, found.count);
    std::iota(rows.begin(), rows.end(), 0);
    std::fill_n(&found.distances[i * found.count], found.count, 1.0);
  }
}

void require_enough_rows(std::size_t count, std::size_t limit, std::string_view which) {
  require(count > 0, "the number of neighbours", "at least 1", 0);
  if (count > limit) {
    throw DataError(message("the number of neighbours must be at most ", limit, ", the number of ",
                            which, ", got ", count));
  }
}

}  // namespace

void NeighborsOptions::validate() const {
  require(neighbors > 0, "the number of neighbours", "at least 1", 0);
  require(p >= 1, "p", "at least 1", p);
  require(p == 2 || metric == NeighborsMetric::minkowski, "p", "2 with the cosine metric", p);
}

struct NeighborsModel::State {
  NeighborsParts parts;
  Matrix directions;
  std::unique_ptr<Searcher> searcher;
};

NeighborsModel::NeighborsModel(NeighborsParts parts, const Execution& execution) {
  Executor executor(execution);
  check_neighbors_parts(parts);
  auto state = std::make_shared<State>();
  state->parts = std::move(parts);
  const NeighborsOptions& options = state->parts.options;
  const bool cosine = options.metric == NeighborsMetric::cosine;
  if (cosine) state->directions = directions_of(state->parts.samples.view(), 0);
  state->searcher = searcher_for((cosine ? state->directions : state->parts.samples).view(),
                                 options.p, options.route, executor);
  state->parts.summary.seconds += executor.seconds();
  state_ = std::move(state);
}

const NeighborsModel::State& NeighborsModel::state() const {
  if (!state_) throw Error("the model has not been fitted or loaded");
  return *state_;
}

const NeighborsParts& NeighborsModel::parts() const { return state().parts; }

Nearest NeighborsModel::nearest(const MatrixView& x, std::size_t count,
                                const Execution& execution) const {
  const NeighborsOptions& options = parts().options;
  check_width(x, parts().features);
  require_enough_rows(count, parts().training_rows, "training rows");
  const bool cosine = options.metric == NeighborsMetric::cosine;
  const RowTable queries = cosine ? RowTable(directions_of(x, 1)) : RowTable(x);
  Nearest found{count, std::vector<std::int64_t>(x.rows() * count),
                std::vector<double>(x.rows() * count)};
  Executor executor(execution);
  state().searcher->search(
      queries, count, executor, [&](std::size_t i, std::span<const Shortlist::Entry> list) {
        if (std::isinf(list.back().first)) {
          throw DataError(
              i, message("the distance overflows with p = ", options.p, "; scale the features"));
        }
        with_norm(options.p, [&](auto norm) {
          for (std::size_t k = 0; k < count; ++k) {
            found.rows[i * count + k] = list[k].second;
            found.distances[i * count + k] = cosine ? list[k].first / 2 : norm.root(list[k].first);
          }
        });
      });
  if (cosine) settle_rows_of_zeros(queries, found);
  return found;
}

Nearest NeighborsModel::nearest_others(std::size_t count, const Execution& execution) const {
  const std::size_t rows = parts().training_rows;
  require_enough_rows(count, rows - 1, "other training rows");
  Nearest found = nearest(parts().samples.view(), count + 1, execution);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t at = i * found.count; kept < (i + 1) * count; ++at) {
      if (static_cast<std::size_t>(found.rows[at]) == i) continue;
      found.rows[kept] = found.rows[at];
      found.distances[kept++] = found.distances[at];
    }
  }
  found.count = count;
  found.rows.resize(kept);
  found.distances.resize(kept);
  return found;
}

NeighborsModel fit_neighbors(const TrainingData& data, const NeighborsOptions& options,
                             const Execution& execution) {
  const Executor clock(execution);
  options.validate();
  if (!data.weights.empty()) throw OptionError("nearest neighbours take no sample weights");
  const bool classifies = options.task == NeighborsTask::classify;
  const bool regresses = options.task == NeighborsTask::regress;
  check_training_data(data, classifies ? "label" : regresses ? "target" : "", regresses);
  require_enough_rows(options.neighbors, data.x.rows(), "training rows");
  NeighborsParts parts;
  parts.options = options;
  parts.features = data.x.columns();
  parts.training_rows = data.x.rows();
  if (classifies) parts.classes = distinct_labels(data.y, ClassLimit::none);
  if (classifies || regresses) parts.y.assign(data.y.begin(), data.y.end());
  parts.samples = Matrix::copy_rows(data.x, first_indices(data.x.rows()));
  parts.summary.seconds = clock.seconds();
  return NeighborsModel(std::move(parts), execution);
}

}  // namespace margent
