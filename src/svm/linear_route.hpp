// The short way to an SVM with the linear kernel. The primal solver finds nearly the whole answer,
// and the dual solver, which finishes and checks it, sums its kernel values through w.
#pragma once

#include "kernel/packer.hpp"
#include "kernel/source.hpp"
#include "linear/design.hpp"
#include "svm/formulation.hpp"

namespace margent {

class LinearRoute final : public KernelSource {
 public:
  /// `packed` has the linear kernel of `packer`. It and `x` must outlive the route.
  LinearRoute(const MatrixView& x, std::span<const double> weights, const Packer& packer,
              const KernelSource& packed, Executor& executor);

  /// Gives the task a start, if the primal solver has this kind of SVM. Returns its steps.
  std::uint64_t find_start(Task& task, const SvmOptions& options) const;

  /// sums[c] += Σ weights[r] k(rows[r], columns[c]).
  void add(Indices rows, std::span<const double> weights, Indices columns, double* sums) const;

  [[nodiscard]] bool allows_float() const override { return packed_.allows_float(); }
  [[nodiscard]] double value_cycles() const override { return packed_.value_cycles(); }
  [[nodiscard]] std::size_t column_elements() const override { return packed_.column_elements(); }
  [[nodiscard]] std::unique_ptr<KernelColumns<float>> make_columns(Executor&, float) const override;
  [[nodiscard]] std::unique_ptr<KernelColumns<double>> make_columns(Executor&,
                                                                    double) const override;

 private:
  std::uint64_t find_one_class_start(Task& task, double nu) const;

  const KernelSource& packed_;
  Design design_;
  Vector offset_;  ///< The design's origin, from the packer's.
};

}  // namespace margent
