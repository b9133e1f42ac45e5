#include "cluster/cluster_sums.hpp"

#include <bit>

namespace margent {

ClusterSums::ClusterSums(const ClusterSamples& samples, std::size_t clusters)
    : samples_(samples),
      stride_(round_up(samples.width(), 8)),
      origin_(samples.frame.origin),
      tallies_(clusters) {
  origin_.resize(samples.width());
  std::fill_n(sums_.reserve(clusters * stride_), clusters * stride_, 0.0);
}

void ClusterSums::add(Index row, Index cluster, double sign, RowTable::Scratch& scratch) {
  const double weight = sign * samples_.weight(row);
  if (weight == 0) return;
  Tally& tally = tallies_[cluster];
  tally.weight += weight;
  tally.bulk += weight * std::sqrt(samples_.screened.square(row));
  tally.peak_weight = std::max(tally.peak_weight, tally.weight);
  tally.peak_bulk = std::max(tally.peak_bulk, tally.bulk);
  tally.changed = true;
  double* sum = sums_.data() + cluster * stride_;
  if (samples_.frame.sparse) return sparse_add(weight, samples_.table.row(row, scratch), sum);
  const double* x = samples_.table.read_dense({&row, 1}, scratch).dense(0);
  for (std::size_t j = 0; j < origin_.size(); ++j) sum[j] += weight * (x[j] - origin_[j]);
}

// Each task looks through all the transfers for those of its own clusters.
void ClusterSums::add_all(std::span<const Transfer> transfers) {
  Executor& executor = samples_.executor;
  const double entries = samples_.table.row_entries();
  const std::size_t threads = executor.threads_for(static_cast<double>(transfers.size()) * entries);
  const std::size_t tasks = entries < 40 ? 1 : std::bit_ceil(threads == 1 ? 1 : 4 * threads);
  executor.for_each_with<RowTable::Scratch>(
      tasks, threads, [&](RowTable::Scratch& scratch, std::size_t task) {
        std::size_t done = 0;
        for (const auto& [row, from, to] : transfers) {
          executor.checkpoint_at(done++);
          if (from != Transfer::nowhere && (from & (tasks - 1)) == task) {
            add(row, from, -1, scratch);
          }
          if ((to & (tasks - 1)) == task) add(row, to, 1, scratch);
        }
      });
}

// A sum that has lost nearly all that it held is mostly rounding error, and is made again.
void ClusterSums::apply(std::span<const Transfer> transfers, Indices labels) {
  add_all(transfers);
  std::vector<bool> worn;
  for (Index c = 0; c < tallies_.size(); ++c) {
    const Tally& tally = tallies_[c];
    if (tally.weight >= 1e-5 * tally.peak_weight && tally.bulk >= 1e-5 * tally.peak_bulk) continue;
    worn.resize(tallies_.size());
    worn[c] = true;
    tallies_[c] = {};
    std::fill_n(sums_.data() + c * stride_, stride_, 0.0);
  }
  if (worn.empty()) return;
  std::vector<Transfer> members;
  for (Index i = 0; i < labels.size(); ++i) {
    if (worn[labels[i]]) members.push_back({i, Transfer::nowhere, labels[i]});
  }
  add_all(members);
}

double ClusterSums::move_to_mean(Index cluster, double* centre) {
  Tally& tally = tallies_[cluster];
  if (!std::exchange(tally.changed, false) || tally.weight == 0) return 0;
  const double* sum = sums_.data() + cluster * stride_;
  double square = 0;
  for (std::size_t j = 0; j < origin_.size(); ++j) {
    const double mean = origin_[j] + sum[j] / tally.weight;
    square += (mean - centre[j]) * (mean - centre[j]);
    centre[j] = mean;
  }
  return square;
}

double ClusterSums::mean_variance() const {
  double weight = 0;
  Vector mean(origin_.size());
  for (const Tally& tally : tallies_) weight += tally.weight;
  for (Index c = 0; c < tallies_.size(); ++c) {
    samples_.frame.ops.add_scaled(1 / weight, sums_.data() + c * stride_, mean.data(), mean.size());
  }
  double squares = 0;
  for (Index i = 0; i < samples_.count(); ++i) {
    squares += samples_.weight(i) * samples_.screened.square(i);
  }
  const double total = squares / weight / samples_.frame.in_units(1) -
                       samples_.frame.ops.dot(mean.data(), mean.data(), mean.size());
  return std::max(total, 0.0) / static_cast<double>(mean.size());
}

}  // namespace margent
