// Fits k-means: seeds each run, lets it converge, and keeps the best.
#include "base/message.hpp"
#include "cluster/lloyd.hpp"
#include "cluster/merging.hpp"
#include "cluster/seeder.hpp"
#include "data/validation.hpp"
#include "linear/narrowed.hpp"

namespace margent {
namespace {

void check_clusters(const MatrixView& x, std::span<const double> weights, std::size_t clusters,
                    const MatrixView* start) {
  const std::size_t limit = x.rows() - std::ranges::count(weights, 0.0);
  if (clusters > limit) {
    throw DataError(message("the number of clusters must be at most ", limit,
                            ", the number of rows", limit < x.rows() ? " that have weight" : "",
                            ", got ", clusters));
  }
  if (start == nullptr) return;
  if (start->rows() != clusters || start->columns() != x.columns()) {
    throw DataError(message("the starting centres must have the shape (", clusters, ", ",
                            x.columns(), "), got (", start->rows(), ", ", start->columns(), ")"));
  }
  try {
    check_rows(*start);
  } catch (const DataError& error) {
    throw DataError(message("in the starting centres, ", error.what()));
  }
}

/// k-means++ often leaves one true cluster with two centres and another with none, which Lloyd's
/// iteration cannot mend. With a surplus each gets some, and merging takes the spare ones away.
/// Merging a large surplus tends to one result, so later runs also try a small one, and none.
std::size_t seeds_to_draw(const KMeansOptions& options, std::size_t width, std::size_t run) {
  constexpr std::size_t roomy_values = std::size_t{1} << 25U;
  const std::size_t clusters = options.clusters;
  if (options.seeding == Seeding::random || clusters == 1 || run % 3 == 2) return clusters;
  const std::size_t wanted = run % 3 == 0 ? 3 * clusters + 18 : 2 * clusters;
  return std::clamp(roomy_values / width, clusters * 3 / 2, wanted);
}

std::size_t runs_for(const KMeansOptions& options, std::size_t distinct_rows, std::size_t width) {
  if (options.restarts) return *options.restarts;
  if (options.seeding == Seeding::random) return 10;
  const double cycles = 2 * static_cast<double>(distinct_rows * (width + 40)) *
                        static_cast<double>(options.clusters + 10);
  constexpr double budget = 8e6;
  return static_cast<std::size_t>(std::clamp(budget / cycles, 1.0, 4.0));
}

Vector seeds_for(const ClusterSamples& samples, Seeder& seeder, const KMeansOptions& options,
                 std::size_t run) {
  const std::size_t clusters = options.clusters;
  const std::size_t width = samples.width();
  Vector seeds = seeder.draw(seeds_to_draw(options, width, run));
  if (seeds.size() > clusters * width) {
    Lloyd many(samples, std::move(seeds));
    many.run(1, 0);
    many.move_centres();
    return merge_clusters(many.centres(), many.sizes(), clusters, samples.executor);
  }
  // There may be too few distinct rows. Copies of the first centre stay empty.
  const std::size_t drawn = seeds.size();
  seeds.resize(clusters * width);
  for (std::size_t at = drawn; at < seeds.size(); ++at) seeds[at] = seeds[at % width];
  return seeds;
}

}  // namespace

void KMeansOptions::validate() const {
  require(clusters > 0, "the number of clusters", "at least 1", 0);
  require(restarts != std::size_t{0}, "the number of restarts", "at least 1", 0);
  require(max_iterations > 0, "the limit on iterations", "at least 1", 0);
  require_not_negative("tol", tol);
}

Clustering fit_kmeans(const MatrixView& x, const KMeansOptions& options, const Execution& execution,
                      std::span<const double> weights, const MatrixView* start) {
  Executor executor(execution);
  options.validate();
  check_training_data({x, {}, weights}, "", false);
  check_clusters(x, weights, options.clusters, start);
  // Centres that are given may use any feature.
  const Narrowed narrowed = start == nullptr ? Narrowed(x, 1, executor) : Narrowed(x);
  const std::size_t width = narrowed.view().columns();
  const std::size_t held = widened_width(width, x);
  if (options.clusters > max_fitted_values / held) {
    throw DataError(message("the number of clusters must be at most ", max_fitted_values / held,
                            " for ", held, " features, as more would take too much memory, got ",
                            options.clusters));
  }
  const ClusterSamples samples(narrowed.view(), weights, executor);
  std::optional<Seeder> seeder;
  if (start == nullptr) seeder.emplace(samples, options.seeding, options.seed);
  const std::size_t runs = seeder ? runs_for(options, seeder->distinct_rows(), width) : 1;

  KMeansParts parts{options, x.columns(), x.rows(), {}, {}, {}};
  Vector centres;
  std::vector<std::int32_t> labels;
  executor.add_problems(runs);
  for (std::size_t run = 0; run < runs; ++run, executor.finish_problem()) {
    Lloyd lloyd(samples, seeder ? seeds_for(samples, *seeder, options, run)
                                : RowTable(*start).dense_copy().release_values());
    FitSummary summary = lloyd.run(options.max_iterations, options.tol);
    summary.objective = lloyd.inertia();
    // The same clusters in another order must not win by rounding error.
    if (run > 0 && summary.objective >= (1 - 1e-12) * parts.summary.objective) continue;
    parts.summary = summary;
    centres = lloyd.centres();
    parts.sizes = lloyd.sizes();
    labels.assign(lloyd.labels().begin(), lloyd.labels().end());
  }
  parts.centres = widened(std::move(centres), options.clusters, narrowed.used(), x);
  parts.summary.seconds = executor.seconds();
  return {KMeansModel(std::move(parts)), std::move(labels)};
}

}  // namespace margent
