// An online SVM within its prediction budget: a few samples that all the machines share, and each
// machine's coefficients on them. The policies differ in how they choose both.
#pragma once

#include <memory>

#include "online/kept_points.hpp"
#include "online/live_solver.hpp"

namespace margent {

class Reduction {
 public:
  Reduction(const Memory& memory, RowStore& rows, LiveSolver& solver, std::size_t budget,
            const PortableOps& ops);
  virtual ~Reduction() = default;

  /// Catches up with the machines that have changed.
  virtual void work(Work& work) = 0;
  [[nodiscard]] virtual std::size_t backlog() const { return solver_.changed().size(); }
  /// Stops using a sample that is about to leave.
  virtual void retire(Index slot, Work& work) = 0;
  virtual void clear();
  virtual void reshape(const Shape& shape);
  virtual void transfer(Archive& archive);

  [[nodiscard]] const Points& points() const { return kept_.points(); }
  /// The machine's value without its bias, from a kernel row over `points()`.
  [[nodiscard]] double sum(Pair pair, const double* row) const {
    return ops_.dot(coefficients_.data() + pair.number() * stride(), row, stride());
  }
  /// Calls `visit(slot, its place in such a row, its coefficient)` for each kept sample.
  template <class Visit>
  void for_each_term(Pair pair, Visit visit) const {
    for (std::size_t place = 0; place < budget(); ++place) {
      const Index slot = kept_.slots()[place];
      if (slot != no_slot) visit(slot, place, coefficients_[pair.number() * stride() + place]);
    }
  }
  /// |w - w'| / |w| over all machines. `row` is scratch space for a kernel row of the memory.
  [[nodiscard]] double error(double* row) const;

 protected:
  [[nodiscard]] std::size_t budget() const { return kept_.slots().size(); }
  [[nodiscard]] std::size_t stride() const { return points().slots(); }
  [[nodiscard]] std::size_t machines() const { return pair_count(solver().variables().classes()); }
  /// One for each place of the kept samples.
  [[nodiscard]] double* coefficients(std::size_t machine) {
    return coefficients_.data() + machine * stride();
  }

  [[nodiscard]] const Memory& memory() const { return memory_; }
  [[nodiscard]] RowStore& rows() const { return rows_; }
  [[nodiscard]] LiveSolver& solver() const { return solver_; }
  [[nodiscard]] const PortableOps& ops() const { return ops_; }
  [[nodiscard]] KeptPoints& kept() { return kept_; }

 private:
  const Memory& memory_;
  RowStore& rows_;
  LiveSolver& solver_;
  const PortableOps& ops_;
  KeptPoints kept_;
  std::vector<double> coefficients_;
};

/// The newest support vectors, with the coefficients that they have in the whole model.
class NewestVectors final : public Reduction {
 public:
  NewestVectors(const Memory& memory, RowStore& rows, LiveSolver& solver, std::size_t budget,
                const PortableOps& ops);

  void work(Work& work) override;
  void retire(Index slot, Work& work) override;

 private:
  std::vector<Index> chosen_;
};

}  // namespace margent
