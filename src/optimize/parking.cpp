#include "optimize/parking.hpp"

namespace margent {

void Parking::count_round(double cycles) {
  cycles_ += cycles;
  ++rounds_;
}

std::optional<std::vector<Index>> Parking::park(const GroupExtremes& extremes) {
  // Looking costs a pass over the frontier, so wait until the gap has fallen or some rounds passed.
  constexpr std::size_t rounds_between_looks = 12;
  const double gap = gap_of(extremes);
  if (rounds_ < 2 || (gap > 0.8 * gap_at_look_ && rounds_ < next_look_)) return std::nullopt;
  gap_at_look_ = gap;
  next_look_ = rounds_ + rounds_between_looks;

  const std::vector<Index> staying = frontier_.unsettled(extremes);
  if (2 * staying.size() > frontier_.size()) return std::nullopt;  // Not worth packing again.

  frontier_.unload();
  const std::vector<Index>& all = frontier_.samples();
  Batch& batch = batches_.emplace_back(Batch{{}, gather(all, staying), {}, gap, cycles_});
  std::set_difference(all.begin(), all.end(), batch.others.begin(), batch.others.end(),
                      std::back_inserter(batch.parked));
  for (const Index i : batch.others) batch.betas.push_back(state_.problem.beta(i));
  return batch.others;
}

bool Parking::return_is_due(double gap, std::size_t moving) const {
  const Batch& batch = batches_.back();
  constexpr std::size_t packing_in_rows = 100;  // Packing a sample costs about this many values.
  const double cost = static_cast<double>(batch.parked.size() * (moving + packing_in_rows)) *
                      state_.source.value_cycles();
  return gap < batch.gap / 10 && cycles_ - batch.cycles > 3 * cost;
}

template <class T>
std::vector<Index> Parking::bring_back(KernelMatrix<T>& kernel) {
  const DualProblem& problem = state_.problem;
  const Batch batch = std::move(batches_.back());
  batches_.pop_back();
  std::vector<Index> rows;
  std::vector<double> changes;
  for (std::size_t k = 0; k < batch.others.size(); ++k) {
    const double change = problem.beta(batch.others[k]) - batch.betas[k];
    if (change == 0) continue;
    rows.push_back(problem.samples[batch.others[k]]);
    changes.push_back(change);
  }
  const std::vector<double> missed =
      kernel.evaluate(rows, changes, gather(problem.samples, batch.parked));
  for (std::size_t k = 0; k < missed.size(); ++k) state_.sums[batch.parked[k]] += missed[k];

  frontier_.unload();
  gap_at_look_ = HUGE_VAL;
  std::vector<Index> all(batch.parked.size() + batch.others.size());
  std::merge(batch.parked.begin(), batch.parked.end(), batch.others.begin(), batch.others.end(),
             all.begin());
  return all;
}

template std::vector<Index> Parking::bring_back(KernelMatrix<float>&);
template std::vector<Index> Parking::bring_back(KernelMatrix<double>&);

}  // namespace margent
