// Weighted votes of stored samples: f_o(x) = Σ weight(i, o) k(vector i, x) + bias(o).
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "kernel/packer.hpp"

namespace margent {

/// The outputs for some rows of the input.
struct OutputBlock {
  Executor& executor;  ///< For the checkpoints of a slow consumer.
  Indices rows;
  const double* values = nullptr;  ///< Output o of rows[c] is values[o × stride + c].
  std::size_t stride = 0;
  /// When screening, that value is within output_errors[o] × row_errors[c] of the one in double.
  std::span<const double> output_errors = {};
  std::span<const double> row_errors = {};

  /// Into a table with a row for each of the input's.
  void copy_to(std::span<double> table, std::size_t outputs) const {
    for (std::size_t c = 0; c < rows.size(); ++c) {
      for (std::size_t o = 0; o < outputs; ++o)
        table[rows[c] * outputs + o] = values[o * stride + c];
    }
  }
};

/// Called from several threads at once, with different rows.
using OutputConsumer = std::function<void(const OutputBlock&)>;

/// Each kernel value is computed once, however many outputs use it. Safe to share between threads.
class KernelExpansion {
 public:
  /// `terms` lists (output, weight) for each row of `vectors` or, with a precomputed kernel, for
  /// each column of the input. `vectors` must outlive the expansion.
  KernelExpansion(const MatrixView& vectors, const Kernel& kernel, Lists<double> terms,
                  std::vector<double> biases, Executor& executor);

  /// Computes the outputs in double.
  void evaluate(const MatrixView& x, Indices rows, Executor& executor,
                const OutputConsumer& consume) const;

  /// Whether `screen` is possible, and enough faster than `evaluate` to be worth a second pass.
  [[nodiscard]] bool screening_pays(std::size_t rows) const;

  /// Computes the outputs in float, at twice the speed, with bounds on their errors.
  void screen(const MatrixView& x, Indices rows, Executor& executor,
              const OutputConsumer& consume) const;

 private:
  /// The vectors in one precision, packed when first needed.
  template <class T>
  struct Packed {
    std::mutex mutex;
    Buffer<T> memory;
    std::vector<RowStrip<T>> strips;
    std::vector<T> weights;  ///< For each vector, if there is one output.
  };
  template <class T>
  struct Scratch;

  template <class T>
  const Packed<T>& packed(Executor& executor) const;
  template <class T>
  void run(const MatrixView& x, Indices rows, Executor& executor,
           const OutputConsumer& consume) const;
  template <class T>
  void sum_chunk(const Ops& ops, const Packed<T>& vectors, std::size_t stride, Scratch<T>& scratch,
                 Executor& executor) const;
  void look_up(const MatrixView& x, Indices rows, Executor& executor,
               const OutputConsumer& consume) const;
  void bound_errors();

  MatrixView vectors_;
  Lists<double> terms_;
  std::vector<double> biases_;
  std::optional<Packer> packer_;
  std::vector<double> output_errors_;
  mutable std::tuple<Packed<float>, Packed<double>> packed_;
};

/// Terms by which vector i is all of output i.
Lists<double> identity_terms(std::size_t count);

/// The rows of x × the vectors, in double. The kernel must not be a precomputed one.
std::vector<double> kernel_values(const MatrixView& x, const MatrixView& vectors,
                                  const Kernel& kernel, Executor& executor);

}  // namespace margent
