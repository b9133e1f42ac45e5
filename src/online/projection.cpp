#include "online/projection.hpp"

namespace margent {
namespace {

/// More exchanges for each change follow the model more closely, at a pass over B rows each.
constexpr std::size_t exchanges_per_change = 2;
/// A sample enters only if this share of its k(x, x) lies outside the span, for a sound factor.
constexpr double least_novelty = 1e-8;

/// In a stream the next samples tend to be like the latest, so a miss at one of those counts for
/// more. That costs little where the order means nothing.
double urgency_of(const Memory& memory, Index slot) {
  constexpr double newest_bonus = 8;
  constexpr double halved_after = 2;
  const SampleId id = memory.record(slot).id;
  const SampleId newest = memory.held().empty() ? id : memory.record(memory.held().back()).id;
  return 1 + newest_bonus / (1 + static_cast<double>(std::max(newest, id) - id) / halved_after);
}

}  // namespace

Projection::Projection(const Memory& memory, RowStore& rows, LiveSolver& solver, std::size_t budget,
                       const PortableOps& ops)
    : Reduction(memory, rows, solver, budget, ops),
      factor_(budget + 1, ops),
      inverse_diagonal_(budget + 1),
      column_(budget + 1),
      direction_(budget + 1),
      fitted_(memory.slots()) {
  basis_.reserve(budget + 1);
}

void Projection::reshape(const Shape& shape) {
  Reduction::reshape(shape);
  weights_.resize(pair_count(shape.classes) * (budget() + 1));
}

void Projection::clear() {
  Reduction::clear();
  basis_.clear();
  factor_.clear();
  std::ranges::fill(inverse_diagonal_, 0);
  std::ranges::fill(weights_, 0);
  exchanges_left_ = 0;
}

std::size_t Projection::backlog() const {
  return Reduction::backlog() + (exchanges_left_ > 0 ? 1 : 0);
}

void Projection::work(Work& work) {
  PairQueue& changed = solver().changed();
  while (!changed.empty() && work.remains()) project(changed.pop(), work);
  while (exchanges_left_ > 0 && work.remains()) {
    if (complete_support(work)) continue;
    const bool filling = basis_.size() < budget();
    if (!exchange(work)) exchanges_left_ = 0;
    if (!filling && exchanges_left_ > 0) --exchanges_left_;
  }
}

void Projection::project(Pair pair, Work& work) {
  double* own = weights(pair.number());
  for (std::size_t i = 0; i < basis_.size(); ++i) own[i] = solver().sum_at(pair, basis_[i], work);
  factor_.solve({own, basis_.size()});
  publish(pair.number());
  work.spend(cost::solve(basis_.size()));
  if (!solver().variables().is_active(pair)) return;
  guide_ = pair;
  exchanges_left_ = exchanges_per_change;
}

void Projection::publish(std::size_t machine) {
  double* published = coefficients(machine);
  const double* own = weights(machine);
  std::fill_n(published, stride(), 0);
  for (std::size_t i = 0; i < basis_.size(); ++i) published[kept().place_of(basis_[i])] = own[i];
}

void Projection::publish_all(Work& work) {
  kept().assign(basis_, work);
  for (std::size_t machine = 0; machine < machines(); ++machine) publish(machine);
  work.spend(cost::scattered * machines() * basis_.size());
}

std::optional<Index> Projection::worst_missed(Work& work) {
  const std::size_t extent = memory().extent();
  std::fill_n(fitted_.begin(), extent, 0);
  std::array<const double*, RowStore::least_rows> group{};
  for (std::size_t first = 0; first < basis_.size(); first += group.size()) {
    const std::size_t size = std::min(group.size(), basis_.size() - first);
    for (std::size_t i = 0; i < size; ++i) group[i] = rows().get(basis_[first + i], work);
    ops().sum_rows(group.data(), weights(guide_.number()) + first, size, 0, extent, fitted_.data());
  }
  const double* sums = solver().variables().plane(guide_).sums;
  std::optional<Index> worst;
  double most = 1e-9;
  solver().variables().for_each_member(guide_, [&](Index slot) {
    const double miss = std::abs(sums[slot] - fitted_[slot]) * urgency_of(memory(), slot);
    if (miss > most && kept().place_of(slot) == no_slot) {
      most = miss;
      worst = slot;
    }
  });
  work.spend((basis_.size() + cost::scattered) * extent);
  return worst;
}

/// If the budget has room for all the support vectors, they make w' equal w. Takes in one that B
/// lacks, in place of a sample that is not one. Returns whether B has changed.
bool Projection::complete_support(Work& work) {
  const Variables& variables = solver().variables();
  const auto supports = [&](Index slot) {
    work.spend(cost::scattered * variables.classes());
    return variables.is_support_vector(slot);
  };
  std::size_t count = 0;
  for (const Index slot : variables.members()) {
    if (supports(slot) && ++count > budget()) return false;
  }
  // One that cannot enter is in the span already. If several are, the span is nearly whole.
  int refusals_left = 4;
  for (const Index slot : variables.members()) {
    if (kept().place_of(slot) != no_slot || !supports(slot)) continue;
    if (!enter(slot, work)) {
      if (--refusals_left == 0 || !work.remains()) return false;
      continue;
    }
    if (basis_.size() > budget()) {
      leave(std::ranges::find_if_not(basis_, supports) - basis_.begin(), work);
    }
    publish_all(work);
    return true;
  }
  return false;
}

/// Returns whether B has changed.
bool Projection::exchange(Work& work) {
  const std::optional<Index> entrant = worst_missed(work);
  if (!entrant || !enter(*entrant, work)) return false;
  if (basis_.size() > budget()) leave(most_spare(work), work);
  if (basis_.back() != *entrant) return false;
  publish_all(work);
  return true;
}

// With c = K_BB⁻¹ K_Bj, the part of sample j outside the span is φ(xⱼ) - Σ cᵢ φ(xᵢ). Each machine
// takes as much of that as makes its value at j right.
bool Projection::enter(Index slot, Work& work) {
  const std::size_t size = basis_.size();
  const double* row = rows().get(slot, work);
  for (std::size_t i = 0; i < size; ++i) direction_[i] = column_[i] = row[basis_[i]];
  const double novelty = row[slot] - factor_.forward(direction_);
  work.spend(cost::solve(size));
  if (!(novelty > least_novelty * row[slot]) || !(novelty > 1e-100)) return false;
  factor_.append(direction_, std::sqrt(novelty));
  factor_.backward(std::span(direction_).first(size));

  solver().variables().for_each_active([&](Pair pair) {
    double* own = weights(pair.number());
    const double miss = solver().sum_at(pair, slot, work) - ops().dot(own, column_.data(), size);
    own[size] = miss / novelty;
    ops().add_scaled(-own[size], direction_.data(), own, size);
  });
  for (std::size_t i = 0; i < size; ++i) {
    inverse_diagonal_[i] += direction_[i] * direction_[i] / novelty;
  }
  inverse_diagonal_[size] = 1 / novelty;
  basis_.push_back(slot);
  work.spend(machines() * (2 * size + cost::call));
  return true;
}

// Without sample i, |w - w'|² grows by β'ᵢ² / (K_BB⁻¹)ᵢᵢ.
std::size_t Projection::most_spare(Work& work) {
  const std::size_t size = basis_.size();
  std::fill_n(column_.begin(), size, 0);
  for (std::size_t machine = 0; machine < machines(); ++machine) {
    const double* own = weights(machine);
    for (std::size_t i = 0; i < size; ++i) column_[i] += own[i] * own[i];
  }
  for (std::size_t i = 0; i < size; ++i) {
    column_[i] *= urgency_of(memory(), basis_[i]) / std::max(inverse_diagonal_[i], 1e-100);
  }
  work.spend(4 * (machines() + 2) * size);
  return std::min_element(column_.begin(), column_.begin() + size) - column_.begin();
}

void Projection::leave(std::size_t position, Work& work) {
  const std::size_t size = basis_.size();
  std::fill_n(direction_.begin(), size, 0);
  direction_[position] = 1;
  factor_.solve(direction_);
  const auto close_gap = [&](double* values) {
    std::copy(values + position + 1, values + size, values + position);
    values[size - 1] = 0;
  };
  for (std::size_t machine = 0; machine < machines(); ++machine) {
    double* own = weights(machine);
    ops().add_scaled(-own[position] / direction_[position], direction_.data(), own, size);
    close_gap(own);
  }
  for (std::size_t i = 0; i < size; ++i) {
    inverse_diagonal_[i] -= direction_[i] * direction_[i] / direction_[position];
  }
  close_gap(inverse_diagonal_.data());
  factor_.remove(position);
  basis_.erase(basis_.begin() + position);
  work.spend(2 * cost::solve(size) + machines() * (2 * size + cost::call));
}

void Projection::retire(Index slot, Work& work) {
  if (kept().place_of(slot) == no_slot) return;
  leave(std::ranges::find(basis_, slot) - basis_.begin(), work);
  publish_all(work);
  exchanges_left_ = exchanges_per_change;
}

void Projection::transfer(Archive& archive) {
  Reduction::transfer(archive);
  archive.list(basis_, budget(), memory().extent());
  // The basis must be the kept samples, each once.
  const Indices slots = kept().slots();
  archive.require(basis_.size() + std::ranges::count(slots, no_slot) == budget());
  for (const Index slot : archive.is_reading() ? slots : Indices()) {
    archive.require(slot == no_slot || std::ranges::count(basis_, slot) == 1);
  }
  factor_.resize(basis_.size());
  for (std::size_t i = 0; i < budget(); ++i) {
    const std::span<double> entries = i < basis_.size() ? factor_.entries(i) : std::span<double>();
    archive.array(entries);
    archive.pad((budget() - i - entries.size()) * sizeof(double));
  }
  archive.array(inverse_diagonal_);
  archive.array(weights_);
  archive(guide_.first, guide_.second);
  archive.require(guide_.first < guide_.second && guide_.second < solver().variables().classes());
  archive.bounded(exchanges_left_, max_budget);
}

}  // namespace margent
