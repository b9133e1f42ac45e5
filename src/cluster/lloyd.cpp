#include "cluster/lloyd.hpp"

#include "neighbors/distance.hpp"

namespace margent {

Lloyd::Lloyd(const ClusterSamples& samples, Vector centres)
    : samples_(samples),
      centres_(std::move(centres)),
      sums_(samples, centres_.size() / samples.width()),
      labels_(samples.count()),
      drift_(centres_.size() / samples.width()),
      sure_until_(samples.count()) {
  assign();
}

/// Returns how many rows changed their cluster.
std::size_t Lloyd::assign() {
  constexpr std::size_t run_rows = ClusterSamples::run_rows;
  const bool is_first = transfers_of_runs_.empty();
  transfers_of_runs_.resize(divide_up(samples_.count(), run_rows));
  const Centres centres(centres_, samples_.width());
  const CentreScreen screen(samples_.frame, centres, samples_.executor);
  std::atomic<std::size_t> screened = 0;
  const double row_cycles = 3 + share_screened_ * screen.row_cycles(samples_.table.row_entries());
  samples_.for_each_run(row_cycles, [&](ScreenScratch& scratch, Indices rows) {
    std::array<Index, run_rows> doubtful;
    std::array<Closest, run_rows> found;
    std::size_t count = 0;
    for (const Index i : rows) {
      doubtful[count] = i;
      count += drift_[labels_[i]] >= sure_until_[i] ? 1 : 0;
    }
    screened += count;
    screen.find(samples_.screened, Indices(doubtful).first(count), scratch, found.data());
    std::vector<Transfer>& transfers = transfers_of_runs_[rows[0] / run_rows];
    transfers.clear();
    for (std::size_t k = 0; k < count; ++k) {
      const Index i = doubtful[k];
      const Index from = is_first ? Transfer::nowhere : labels_[i];
      labels_[i] = found[k].centre;
      sure_until_[i] = drift_[labels_[i]] + found[k].lead;
      if (labels_[i] != from) transfers.push_back({i, from, labels_[i]});
    }
  });
  share_screened_ = static_cast<double>(screened) / static_cast<double>(samples_.count());
  transfers_.clear();
  for (const auto& some : transfers_of_runs_) {
    transfers_.append_range(some);
  }
  sums_.apply(transfers_, labels_);
  return transfers_.size();
}

double Lloyd::move_centres() {
  Vector moves(drift_.size());
  double total = 0;
  double longest = 0;
  double second = 0;
  for (Index c = 0; c < moves.size(); ++c) {
    const double square = sums_.move_to_mean(c, &centres_[c * samples_.width()]);
    total += square;
    moves[c] = 1.000001 * samples_.frame.factor * std::sqrt(square);
    second = std::max(second, std::min(longest, moves[c]));
    longest = std::max(longest, moves[c]);
  }
  // The factor keeps small moves from being rounded away.
  for (Index c = 0; c < moves.size(); ++c) {
    drift_[c] = (1 + 1e-15) * (drift_[c] + moves[c] + (moves[c] == longest ? second : longest));
  }
  return total;
}

Vector Lloyd::squares_to_centres() const {
  const Centres centres(centres_, samples_.width());
  Vector squares(samples_.count());
  samples_.for_each_run(
      20 + samples_.table.row_cycles(1), [&](ScreenScratch& scratch, Indices rows) {
        for (const Index i : rows) {
          squares[i] = centres.square(samples_.table.row(i, scratch.rows), labels_[i]);
        }
      });
  return squares;
}

// Each empty cluster gets one of the rows that are furthest from their centres. A cluster gives at
// most one, and none if its rows are all the same.
std::vector<Transfer> Lloyd::refills() const {
  std::vector<Index> empty = first_indices(drift_.size());
  std::erase_if(empty, [&](Index c) { return sums_.weight(c) > 0; });
  if (empty.empty()) return {};
  struct Donor {
    double square = -1;
    Index furthest = 0;
    bool varied = false;
  };
  std::vector<Donor> donors(drift_.size());
  const Vector squares = squares_to_centres();
  std::array<RowTable::Scratch, 2> scratch;
  for (Index i = 0; i < samples_.count(); ++i) {
    if (samples_.weight(i) == 0) continue;
    Donor& donor = donors[labels_[i]];
    if (donor.square >= 0 && !donor.varied) {
      donor.varied =
          total_between(samples_.table.row(i, scratch[0]),
                        samples_.table.row(donor.furthest, scratch[1]), samples_.width()) > 0;
    }
    if (squares[i] > donor.square) donor = {squares[i], i, donor.varied};
  }
  std::erase_if(donors, [](const Donor& donor) { return !donor.varied; });
  std::ranges::stable_sort(donors, std::greater(), &Donor::square);
  std::vector<Transfer> refills;
  for (std::size_t k = 0; k < std::min(empty.size(), donors.size()); ++k) {
    refills.push_back({donors[k].furthest, labels_[donors[k].furthest], empty[k]});
  }
  return refills;
}

FitSummary Lloyd::run(std::uint64_t max_iterations, double tol) {
  const double variance = sums_.mean_variance();
  FitSummary summary{StopReason::iteration_limit};
  std::vector<Transfer> pending = refills();
  while (summary.iterations < max_iterations && summary.reason != StopReason::converged) {
    for (const Transfer& refill : pending) {
      labels_[refill.row] = refill.to;
      sure_until_[refill.row] = 0;
    }
    sums_.apply(pending, labels_);
    const double moved = move_centres();
    const bool at_rest = assign() == 0;
    summary.gap = at_rest || variance == 0 ? 0 : moved / variance;
    ++summary.iterations;
    samples_.executor.record_round(1, summary.gap);
    pending = refills();
    if (pending.empty() && (at_rest || moved <= tol * variance)) {
      summary.reason = StopReason::converged;
    }
  }
  return summary;
}

Vector Lloyd::sizes() const {
  Vector sizes(drift_.size());
  for (Index i = 0; i < labels_.size(); ++i) sizes[labels_[i]] += samples_.weight(i);
  return sizes;
}

double Lloyd::inertia() const {
  const Vector squares = squares_to_centres();
  double total = 0;
  for (Index i = 0; i < squares.size(); ++i) total += samples_.weight(i) * squares[i];
  return total;
}

}  // namespace margent
