// A fitted k-means model: each row's nearest centre, and its distances.
#include "base/lazy.hpp"
#include "cluster/centres.hpp"
#include "data/model_checks.hpp"
#include "data/validation.hpp"
#include "decompose/row_products.hpp"
#include "margent/kmeans.hpp"

namespace margent {
namespace {

/// The features that sparse centres have, or none for dense ones.
std::vector<Index> checked_features(const KMeansParts& parts) {
  parts.options.validate();
  const Matrix& centres = parts.centres;
  const std::size_t count = parts.options.clusters;
  const std::size_t width = centres.values().size() / count;
  require_of_model(width > 0 && centres.rows() == count && centres.columns() == parts.features &&
                       parts.sizes.size() == count,
                   "its centres have the wrong shape");
  require_of_model(std::ranges::all_of(centres.values(), is_usable) && all_finite(parts.sizes) &&
                       std::ranges::min(parts.sizes) >= 0,
                   "its centres must be finite, and their sizes not negative");
  if (!centres.is_sparse()) return {};
  const std::span<const std::int32_t> first = centres.indices().first(width);
  RowBuffer unused;
  for (std::size_t c = 0; c < count; ++c) {
    const Row row = centres.view().row(c, unused);
    require_of_model(std::ranges::equal(std::span(row.columns, row.values.size()), first),
                     "its sparse centres must all have the same features");
  }
  return {first.begin(), first.end()};
}

}  // namespace

struct FramedScreen {
  FramedScreen(const Centres& centres, bool sparse, Executor& executor)
      : frame(centres.table(), sparse, ops_for(executor.execution())),
        screen(frame, centres, executor) {}
  Frame frame;
  CentreScreen screen;
};

/// The centres as columns, measured from the first.
struct CentreColumns {
  explicit CentreColumns(const Centres& centres)
      : columns(centres.width(), centres.count()), squares(centres.count()) {
    for (Index c = 0; c < centres.count(); ++c) {
      for (std::size_t j = 0; j < centres.width(); ++j) {
        columns.row(j)[c] = centres.row(c).values[j] - centres.row(0).values[j];
      }
      squares[c] = centres.square(centres.row(c), 0);
    }
  }
  Sheet columns;
  Vector squares;
};

struct KMeansModel::State {
  explicit State(KMeansParts given)
      : parts(std::move(given)),
        used(checked_features(parts)),
        centres(parts.centres.values(), used.empty() ? parts.features : used.size()) {}

  /// Empty if the centres have all the features of `x`.
  [[nodiscard]] std::vector<Index> features_kept(const MatrixView& x) const {
    return used.empty() && x.columns() > parts.features ? first_indices(parts.features) : used;
  }

  [[nodiscard]] RowTable rows_of(const MatrixView& x) const {
    check_width(x, parts.features);
    const std::vector<Index> kept = features_kept(x);
    return kept.empty() ? RowTable(x) : RowTable(keep_columns(x, kept));
  }

  /// What each row has outside the used features adds this to all its squared distances.
  [[nodiscard]] Vector squares_outside(const MatrixView& x) const {
    Vector squares(x.rows());
    const std::vector<Index> kept = features_kept(x);
    const FeatureIndex index(kept);
    RowBuffer buffer;
    for (std::size_t i = 0; !kept.empty() && i < x.rows(); ++i) {
      const Row row = x.row(i, buffer);
      for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
        if (index.find(row.column(entry)) == FeatureIndex::absent) {
          squares[i] += row.values[entry] * row.values[entry];
        }
      }
    }
    return squares;
  }

  /// Calls `use(row number, its nearest centre, scratch)` for each row, from several threads.
  template <class Use>
  void for_each_nearest(const RowTable& rows, Executor& executor, Use use) const {
    constexpr std::size_t height = 96;
    struct Memory : ScreenScratch {
      ScreenRows screened;
    };
    const bool sparse = rows.is_sparse() && centres.width() > 64 &&
                        16 * rows.row_entries() < static_cast<double>(centres.width());
    const auto& [frame, screen] = screens[sparse ? 1 : 0].get(centres, sparse, executor);
    const std::vector<Index> numbers = first_indices(std::min(height, rows.rows()));
    const double row_cycles = 60 + rows.row_cycles(1) + screen.row_cycles(rows.row_entries());
    executor.for_each_with<Memory>(
        divide_up(rows.rows(), height),
        executor.threads_for(static_cast<double>(rows.rows()) * row_cycles),
        [&, &frame = frame, &screen = screen](Memory& memory, std::size_t task) {
          const std::size_t first = task * height;
          const std::size_t count = std::min(height, rows.rows() - first);
          std::array<Closest, height> found;
          memory.screened.assign(frame, rows, first, count, memory);
          screen.find(memory.screened, Indices(numbers).first(count), memory, found.data());
          for (std::size_t i = 0; i < count; ++i) use(first + i, found[i].centre, memory.rows);
        });
  }

  KMeansParts parts;
  std::vector<Index> used;
  Centres centres;
  std::array<Lazy<FramedScreen>, 2> screens;
  Lazy<CentreColumns> columns;
};

KMeansModel::KMeansModel(KMeansParts parts) : state_(std::make_shared<State>(std::move(parts))) {}

const KMeansModel::State& KMeansModel::state() const {
  if (!state_) throw Error("the model has not been fitted or loaded");
  return *state_;
}

const KMeansParts& KMeansModel::parts() const { return state().parts; }

std::vector<std::int32_t> KMeansModel::assign(const MatrixView& x,
                                              const Execution& execution) const {
  std::vector<std::int32_t> labels(x.rows());
  Executor executor(execution);
  state().for_each_nearest(state().rows_of(x), executor,
                           [&](std::size_t i, Index centre, RowTable::Scratch&) {
                             labels[i] = static_cast<std::int32_t>(centre);
                           });
  return labels;
}

std::vector<double> KMeansModel::predict(const MatrixView& x, const Execution& execution) const {
  const std::vector<std::int32_t> labels = assign(x, execution);
  return {labels.begin(), labels.end()};
}

double KMeansModel::inertia(const MatrixView& x, std::span<const double> weights,
                            const Execution& execution) const {
  const State& own = state();
  check_weights(weights, x.rows());
  const RowTable rows = own.rows_of(x);
  Vector squares = own.squares_outside(x);
  Executor executor(execution);
  own.for_each_nearest(rows, executor,
                       [&](std::size_t i, Index centre, RowTable::Scratch& scratch) {
                         squares[i] += own.centres.square(rows.row(i, scratch), centre);
                         if (!weights.empty()) squares[i] *= weights[i];
                       });
  return std::accumulate(squares.begin(), squares.end(), 0.0);
}

// Dense rows use |x|² + |c|² - 2 x·c, except where that cancels.
std::vector<double> KMeansModel::distances(const MatrixView& x, const Execution& execution) const {
  const State& own = state();
  const Centres& centres = own.centres;
  const RowTable rows = own.rows_of(x);
  const Vector outside = own.squares_outside(x);
  const std::size_t count = centres.count();
  Vector distances = large_vector(x.rows() * count);
  Executor executor(execution);
  if (rows.is_sparse()) {
    check_rows(x);
    const double cycles = static_cast<double>(x.rows() * count) * rows.row_cycles(1);
    executor.for_each_with<RowTable::Scratch>(
        x.rows(), executor.threads_for(cycles), [&](RowTable::Scratch& scratch, std::size_t i) {
          for (Index c = 0; c < count; ++c) {
            distances[i * count + c] =
                std::sqrt(outside[i] + centres.square(rows.row(i, scratch), c));
          }
        });
    return distances;
  }
  const CentreColumns& columns = own.columns.get(centres);
  for_each_product(rows, centres.row(0).values.data(), columns.columns.padded(), executor,
                   [&](const BlockProducts& block) {
                     for (std::size_t i = 0; i < block.products.rows; ++i) {
                       double* out = &distances[(block.first + i) * count];
                       for (Index c = 0; c < count; ++c) {
                         const double lengths = block.squares[i] + columns.squares[c];
                         out[c] = lengths - 2 * block.products.row(i)[c];
                         if (out[c] < 1e-3 * lengths) out[c] = centres.square(block.rows.row(i), c);
                       }
                       for (Index c = 0; c < count; ++c) out[c] = std::sqrt(out[c]);
                     }
                   });
  return distances;
}

std::optional<std::string> KMeansModel::warning() const {
  const KMeansParts& own = parts();
  if (own.summary.reason != StopReason::converged) {
    return message("k-means reached its limit of ", own.options.max_iterations,
                   " iterations while its centres were still moving");
  }
  const std::size_t filled = own.sizes.size() - std::ranges::count(own.sizes, 0.0);
  if (filled == own.sizes.size()) return std::nullopt;
  return message("the number of distinct rows, ", filled, ", is less than the ", own.sizes.size(),
                 " clusters, so some clusters are empty");
}

}  // namespace margent
