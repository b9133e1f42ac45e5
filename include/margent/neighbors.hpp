// Exact nearest neighbours, and the models that they vote in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/matrix.hpp"
#include "margent/summary.hpp"
#include "margent/training_data.hpp"

namespace margent {

enum class NeighborsTask {
  classify,  ///< The class with most votes. A tie goes to the one that has the nearer neighbour.
  regress,   ///< The mean of the neighbours' targets.
  search     ///< There are no targets, and only `nearest` can be asked.
};

enum class NeighborsMetric {
  minkowski,  ///< (Σ |x - y|^p)^(1/p), and for an infinite p the largest |x - y|.
  cosine      ///< 1 - the cosine of the angle. A row of zeros is at 1 from every row.
};

/// Each finds the same neighbours.
enum class NeighborsRoute {
  automatic,  ///< The quicker of the two for the shape.
  tiles,      ///< Every pair is looked at.
  tree        ///< A k-d tree, unless there are more than 32 features.
};

/// "knn", "knn-regression" or "search"; "minkowski" or "cosine"; "auto", "tiles" or "tree".
std::string_view name_of(NeighborsTask task);
std::string_view name_of(NeighborsMetric metric);
std::string_view name_of(NeighborsRoute route);
/// The reverse of `name_of`. They throw `OptionError` for any other name.
NeighborsTask neighbors_task_named(std::string_view name);
NeighborsMetric neighbors_metric_named(std::string_view name);
NeighborsRoute neighbors_route_named(std::string_view name);

struct NeighborsOptions {
  NeighborsTask task = NeighborsTask::classify;
  std::size_t neighbors = 5;
  /// A vote weighs 1 / distance. If any neighbour is at distance 0, only those vote.
  bool by_distance = false;
  NeighborsMetric metric = NeighborsMetric::minkowski;
  double p = 2;  ///< At least 1.
  NeighborsRoute route = NeighborsRoute::automatic;

  /// Throws `OptionError`.
  void validate() const;
};

/// Everything that a neighbours model consists of. It holds every training row.
struct NeighborsParts {
  NeighborsOptions options;
  std::size_t features = 0;
  std::size_t training_rows = 0;
  Matrix samples;
  std::vector<double> classes;  ///< Rising. Empty unless it is a classifier.
  /// A label for each row. For a regression, all of the first target, then all of the second, and
  /// so on. Empty for a search.
  std::vector<double> y;
  FitSummary summary;  ///< Only its seconds say anything.
};

/// For each row asked about, its `count` nearest training rows, nearest first. Of equally near ones
/// the earlier comes first.
struct Nearest {
  std::size_t count = 0;
  std::vector<std::int64_t> rows;
  std::vector<double> distances;

  /// The weight of each vote, as `NeighborsOptions::by_distance` has it.
  [[nodiscard]] std::vector<double> votes_by_distance() const;
};

/// A neighbours model. It is immutable, cheap to copy and safe to share between threads. A row's
/// result does not depend on the rows that come with it.
///
/// Dense input must have `parts().features` columns. Sparse input may have any number.
class NeighborsModel {
 public:
  /// No model. Using it throws `Error`.
  NeighborsModel() = default;
  /// Builds the index. Throws `DataError` if the parts do not fit together or hold a value that is
  /// not finite.
  explicit NeighborsModel(NeighborsParts parts, const Execution& = {});

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const NeighborsParts& parts() const;

  /// Throws `DataError` if `count` is more than the training rows.
  [[nodiscard]] Nearest nearest(const MatrixView& x, std::size_t count,
                                const Execution& = {}) const;
  /// The same for the training rows themselves, each without itself.
  [[nodiscard]] Nearest nearest_others(std::size_t count, const Execution& = {}) const;

  /// A label for each row, or rows × targets.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x, const Execution& = {}) const;
  /// rows × classes: each class's share of the votes.
  [[nodiscard]] std::vector<double> probabilities(const MatrixView& x, const Execution& = {}) const;

  /// The same two from any number of neighbours that have been found, with `votes` as the weight of
  /// each. Empty `votes` are equal.
  [[nodiscard]] std::vector<double> predict(const Nearest& found,
                                            std::span<const double> votes) const;
  [[nodiscard]] std::vector<double> probabilities(const Nearest& found,
                                                  std::span<const double> votes) const;

 private:
  struct State;
  [[nodiscard]] const State& state() const;
  std::shared_ptr<const State> state_;
};

/// Copies the rows. A regression may have several targets. Throws `DataError` for an unusable value
/// or for more neighbours than rows, and `OptionError` for sample weights.
NeighborsModel fit_neighbors(const TrainingData& data, const NeighborsOptions& options = {},
                             const Execution& = {});

}  // namespace margent
