// Projects each machine onto the span of the kept samples B: its coefficients solve K_BB β' = K_BS
// β, which leaves the least |w - w'|. After each change a few exchanges improve B. The sample that
// w' misses by most enters, and the one that w' can best spare leaves. Both choices favour the
// latest samples.
#pragma once

#include "online/reduction.hpp"
#include "optimize/cholesky.hpp"

namespace margent {

class Projection final : public Reduction {
 public:
  Projection(const Memory& memory, RowStore& rows, LiveSolver& solver, std::size_t budget,
             const PortableOps& ops);

  void work(Work& work) override;
  [[nodiscard]] std::size_t backlog() const override;
  void retire(Index slot, Work& work) override;
  void clear() override;
  void reshape(const Shape& shape) override;
  void transfer(Archive& archive) override;

 private:
  [[nodiscard]] double* weights(std::size_t machine) {
    return weights_.data() + machine * (budget() + 1);
  }
  void project(Pair pair, Work& work);
  std::optional<Index> worst_missed(Work& work);
  bool complete_support(Work& work);
  bool exchange(Work& work);
  bool enter(Index slot, Work& work);
  std::size_t most_spare(Work& work);
  void leave(std::size_t position, Work& work);
  void publish(std::size_t machine);
  void publish_all(Work& work);

  std::vector<Index> basis_;  ///< B, with room for one more during an exchange.
  Cholesky factor_;           ///< Of K_BB.
  std::vector<double> inverse_diagonal_;
  std::vector<double> weights_;  ///< For each machine, β' in the order of `basis_`.
  Pair guide_;                   ///< The machine whose misses choose who enters.
  std::size_t exchanges_left_ = 0;
  std::vector<double> column_;
  std::vector<double> direction_;
  std::vector<double> fitted_;
};

}  // namespace margent
