#include "online/reduction.hpp"

namespace margent {

Reduction::Reduction(const Memory& memory, RowStore& rows, LiveSolver& solver, std::size_t budget,
                     const PortableOps& ops)
    : memory_(memory), rows_(rows), solver_(solver), ops_(ops), kept_(memory, budget) {}

void Reduction::clear() {
  kept_.clear();
  std::ranges::fill(coefficients_, 0);
}

void Reduction::reshape(const Shape& shape) {
  kept_.reshape(shape);
  coefficients_.resize(pair_count(shape.classes) * stride());
}

void Reduction::transfer(Archive& archive) {
  kept_.transfer(archive);
  archive.array(coefficients_);
}

// |w - w'|² = |w|² + Σ β'ⱼ (w' - 2w)·φ(xⱼ), over the kept samples j.
double Reduction::error(double* row) const {
  const Variables& variables = solver_.variables();
  double whole = 0;
  variables.for_each_active([&](Pair pair) {
    const VariablePlane plane = variables.plane(pair);
    whole += variables.dot(pair, plane.applied, plane.sums);
  });
  double missed = whole;
  const Indices slots = kept_.slots();
  for (std::size_t place = 0; place < slots.size(); ++place) {
    if (slots[place] == no_slot) continue;
    rows_.compute(slots[place], row);
    variables.for_each_active([&](Pair pair) {
      const double* own = coefficients_.data() + pair.number() * stride();
      double reduced = 0;
      for (std::size_t other = 0; other < slots.size(); ++other) {
        if (slots[other] != no_slot) reduced += own[other] * row[slots[other]];
      }
      missed +=
          own[place] * (reduced - 2 * variables.dot(pair, variables.plane(pair).applied, row));
    });
  }
  return whole > 0 ? std::sqrt(std::max(0.0, missed) / whole) : 0;
}

NewestVectors::NewestVectors(const Memory& memory, RowStore& rows, LiveSolver& solver,
                             std::size_t budget, const PortableOps& ops)
    : Reduction(memory, rows, solver, budget, ops) {
  chosen_.reserve(budget);
}

void NewestVectors::work(Work& work) {
  if (backlog() == 0 || !work.remains()) return;
  solver().changed().clear();
  const Variables& variables = solver().variables();
  const Indices held = memory().held();
  chosen_.clear();
  auto next = held.rbegin();
  for (; next != held.rend() && chosen_.size() < budget(); ++next) {
    if (variables.is_support_vector(*next)) chosen_.push_back(*next);
  }
  kept().assign(chosen_, work);
  std::fill_n(coefficients(0), machines() * stride(), 0);
  for (const Index slot : chosen_) {
    variables.for_each_machine_of(memory().record(slot).group, [&](Pair pair) {
      coefficients(pair.number())[kept().place_of(slot)] = variables.plane(pair).values[slot];
    });
  }
  work.spend(cost::scattered * variables.classes() * (next - held.rbegin()) +
             machines() * stride());
}

void NewestVectors::retire(Index slot, Work& work) {
  const Index place = kept().place_of(slot);
  if (place == no_slot) return;
  solver().variables().for_each_machine_of(
      memory().record(slot).group, [&](Pair pair) { coefficients(pair.number())[place] = 0; });
  kept().remove(slot);
  work.spend(cost::scattered * solver().variables().classes());
}

}  // namespace margent
