// The kernel values between the training samples, as the solver sees them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/executor.hpp"
#include "base/index.hpp"
#include "kernel/rounding.hpp"
#include "margent/kernel.hpp"
#include "margent/training_data.hpp"

namespace margent {

/// Some samples, made ready to meet any others. Samples are named by their training row. Arrays
/// with an element per column are padded to `column_padding`.
template <class T>
class KernelColumns {
 public:
  virtual ~KernelColumns() = default;

  virtual void assign(Indices samples) = 0;

  /// out[r][c] = k(rows[r], column c).
  virtual void store(Indices rows, std::span<T* const> out) = 0;

  /// The same where `rows` are the columns themselves, which may take half the work.
  virtual void store_square(Indices rows, std::span<T* const> out) { store(rows, out); }

  /// sums[c] += Σ weights[r] k(rows[r], column c).
  virtual void add(Indices rows, std::span<const double> weights, double* sums) = 0;
};

/// Shared by all the problems of one fit, from any thread.
class KernelSource {
 public:
  virtual ~KernelSource() = default;

  [[nodiscard]] virtual bool allows_float() const = 0;
  [[nodiscard]] Rounding rounding(Index sample) const { return roundings_[sample]; }

  /// Roughly, the processor cycles for one kernel value in float.
  [[nodiscard]] virtual double value_cycles() const = 0;
  /// Roughly, the numbers that `KernelColumns` holds for each column.
  [[nodiscard]] virtual std::size_t column_elements() const = 0;

  /// The second argument only names the type.
  [[nodiscard]] virtual std::unique_ptr<KernelColumns<float>> make_columns(Executor&,
                                                                           float) const = 0;
  [[nodiscard]] virtual std::unique_ptr<KernelColumns<double>> make_columns(Executor&,
                                                                            double) const = 0;

 protected:
  std::vector<Rounding> roundings_;
};

class Packer;

/// Computes the kernel from the features. `packer` was made for `x`, and must outlive the result.
std::unique_ptr<KernelSource> make_packed_source(const MatrixView& x, const Packer& packer);

/// Reads the kernel from `gram`. Throws `DataError` unless that is square and symmetric.
std::unique_ptr<KernelSource> make_precomputed_source(const MatrixView& gram, Executor& executor);

/// Checks the samples, and returns 1 / (features × variance of all values).
double usual_gamma(const MatrixView& x, std::span<const double> weights, Executor& executor);

/// Checks the samples, gives `kernel` its gamma if it has none, and makes whichever of those two
/// suits it. `shift_invariant` is as for `packer`, which the first kind of source needs.
std::unique_ptr<KernelSource> prepare_kernel(const TrainingData& data, Indices rows,
                                             bool shift_invariant, Kernel& kernel,
                                             std::optional<Packer>& packer, Executor& executor);

}  // namespace margent
