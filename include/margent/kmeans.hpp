// k-means: the centres that leave the least sum of squared distances, and each sample's nearest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/matrix.hpp"
#include "margent/summary.hpp"

namespace margent {

enum class Seeding {
  plus_plus,  ///< k-means++ draws a surplus of centres, and the closest clusters are merged.
  random      ///< Distinct rows, drawn by weight.
};

/// "k-means++" or "random".
std::string_view name_of(Seeding seeding);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
Seeding seeding_named(std::string_view name);

struct KMeansOptions {
  std::size_t clusters = 8;
  Seeding seeding = Seeding::plus_plus;
  /// The best of this many runs is kept. Unset means 10 for random seeds. For k-means++ it means 1,
  /// and up to 4 on data so small that they take about a millisecond.
  std::optional<std::size_t> restarts = {};
  std::uint64_t max_iterations = 300;
  /// A run ends when the centres' squared moves add up to at most this times the mean variance of
  /// the features, or no sample changes its cluster.
  double tol = 1e-4;
  std::uint64_t seed = 0;

  /// Throws `OptionError`.
  void validate() const;
};

/// Everything that a fitted k-means model consists of.
struct KMeansParts {
  KMeansOptions options;
  std::size_t features = 0;
  std::size_t training_rows = 0;
  /// A row for each cluster. It is sparse only if the training data left most features unused.
  Matrix centres;
  /// The summed weight of each cluster's training rows. It is 0 only if there were fewer distinct
  /// rows than clusters.
  std::vector<double> sizes;
  /// Of the run that was kept. Its objective is the inertia: the weighted sum of each row's squared
  /// distance from its centre. Its gap is the last move, as `tol` measures it.
  FitSummary summary;
};

/// A fitted k-means model. It is immutable, cheap to copy and safe to share between threads. A
/// row's result does not depend on the rows that come with it.
///
/// Dense input must have `parts().features` columns. Sparse input may have any number.
class KMeansModel {
 public:
  /// No model. Using it throws `Error`.
  KMeansModel() = default;
  /// Throws `DataError` if the parts do not fit together or hold a value that is not finite.
  explicit KMeansModel(KMeansParts parts);

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const KMeansParts& parts() const;

  /// The number of each row's nearest centre, from 0. Of equally near ones it is the first.
  [[nodiscard]] std::vector<std::int32_t> assign(const MatrixView& x, const Execution& = {}) const;
  /// The same as doubles.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x, const Execution& = {}) const;

  /// rows × clusters: the distance to each centre.
  [[nodiscard]] std::vector<double> distances(const MatrixView& x, const Execution& = {}) const;
  /// The weighted sum of each row's squared distance from its nearest centre.
  [[nodiscard]] double inertia(const MatrixView& x, std::span<const double> weights = {},
                               const Execution& = {}) const;

  /// Why the fit stopped short or left a cluster empty, or nothing.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  struct State;
  [[nodiscard]] const State& state() const;
  std::shared_ptr<const State> state_;
};

struct Clustering {
  KMeansModel model;
  /// For each training row. They equal `model.assign` of those rows.
  std::vector<std::int32_t> labels;
};

/// `weights` is empty, or has one for each row; weight 5 acts as five copies. Given `start`, which
/// is clusters × features, there is one run from those centres. Throws `DataError` for an unusable
/// value, or for more clusters than rows that have weight.
Clustering fit_kmeans(const MatrixView& x, const KMeansOptions& options = {}, const Execution& = {},
                      std::span<const double> weights = {}, const MatrixView* start = nullptr);

}  // namespace margent
