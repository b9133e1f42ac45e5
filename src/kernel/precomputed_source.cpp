// Kernel values read from a matrix that the user computed.
#include <cmath>
#include <random>

#include "base/message.hpp"
#include "compute/ops.hpp"
#include "data/dense_reader.hpp"
#include "kernel/source.hpp"

namespace margent {
namespace {

constexpr double lookup_cycles = 2;

template <class T>
class PrecomputedColumns final : public KernelColumns<T> {
 public:
  PrecomputedColumns(const MatrixView& gram, Executor& executor)
      : gram_(gram), executor_(executor) {}

  void assign(Indices samples) override { columns_.assign(samples.begin(), samples.end()); }

  void store(Indices rows, std::span<T* const> out) override {
    executor_.for_each_with<DenseReader>(
        rows.size(), threads_for(rows), [&](DenseReader& reader, std::size_t r) {
          const auto values = reader.read(gram_, rows[r]);
          for (std::size_t c = 0; c < columns_.size(); ++c) {
            out[r][c] = static_cast<T>(values[columns_[c]]);
          }
          std::fill(out[r] + columns_.size(), out[r] + round_up(columns_.size(), column_padding),
                    T{0});
        });
  }

  void add(Indices rows, std::span<const double> weights, double* sums) override {
    const std::size_t threads = threads_for(rows);
    const std::size_t share = divide_up(columns_.size(), threads);
    executor_.for_each_with<DenseReader>(
        threads, threads, [&](DenseReader& reader, std::size_t part) {
          const std::size_t end = std::min(columns_.size(), (part + 1) * share);
          for (std::size_t r = 0; r < rows.size(); ++r) {
            const auto values = reader.read(gram_, rows[r]);
            for (std::size_t c = part * share; c < end; ++c) {
              sums[c] += weights[r] * values[columns_[c]];
            }
            if (r % strip_rows == 0) executor_.checkpoint();
          }
        });
  }

 private:
  std::size_t threads_for(Indices rows) {
    return executor_.threads_for(lookup_cycles *
                                 static_cast<double>(rows.size() * columns_.size()));
  }

  const MatrixView& gram_;
  Executor& executor_;
  std::vector<Index> columns_;
};

[[noreturn]] void report_asymmetry(const MatrixView& gram, std::size_t i) {
  DenseReader own_reader;
  DenseReader reader;
  const auto row = own_reader.read(gram, i);
  std::size_t worst = i;
  double mirrored = row[i];
  for (std::size_t j = 0; j < row.size(); ++j) {
    const double value = reader.read(gram, j)[i];
    if (std::abs(value - row[j]) > std::abs(mirrored - row[worst])) {
      worst = j;
      mirrored = value;
    }
  }
  throw DataError(i, message("a precomputed kernel must be a symmetric matrix of shape (",
                             row.size(), ", ", row.size(), "), but entry [", i, ", ", worst,
                             "] is ", row[worst], " and its mirror is ", mirrored));
}

class PrecomputedSource final : public KernelSource {
 public:
  /// Compares K v with Kᵀ v for a random v, which needs only one pass over the rows.
  PrecomputedSource(const MatrixView& gram, Executor& executor) : gram_(gram) {
    const std::size_t n = gram.rows();
    const Ops& ops = ops_for(executor.execution());
    std::minstd_rand random;
    std::vector<double> probe(n);
    for (double& value : probe) value = 1 + static_cast<double>(random()) / std::minstd_rand::max();
    std::vector<double> asymmetry(n);
    std::vector<double> lengths(n);
    DenseReader reader;
    for (std::size_t i = 0; i < n; ++i) {
      const double* row = reader.read(gram, i).data();
      asymmetry[i] += ops.dot(row, probe.data(), n);
      ops.add_scaled(-probe[i], row, asymmetry.data(), n);
      lengths[i] = std::sqrt(ops.dot(row, row, n));
      const double size =
          std::sqrt(std::max(std::abs(row[i]), lengths[i] / std::sqrt(static_cast<double>(n))));
      roundings_.push_back({size, summing_sensitivity * size});
      if (i % strip_rows == 0) executor.checkpoint();
    }
    constexpr double allowance = 1e-4;  // For a matrix that was computed in float.
    for (std::size_t i = 0; i < n; ++i) {
      if (std::abs(asymmetry[i]) > allowance * lengths[i]) report_asymmetry(gram, i);
    }
  }

  [[nodiscard]] bool allows_float() const override { return false; }
  [[nodiscard]] double value_cycles() const override { return lookup_cycles; }
  [[nodiscard]] std::size_t column_elements() const override { return 1; }

  [[nodiscard]] std::unique_ptr<KernelColumns<float>> make_columns(Executor& executor,
                                                                   float /*type*/) const override {
    return std::make_unique<PrecomputedColumns<float>>(gram_, executor);
  }
  [[nodiscard]] std::unique_ptr<KernelColumns<double>> make_columns(
      Executor& executor, double /*type*/) const override {
    return std::make_unique<PrecomputedColumns<double>>(gram_, executor);
  }

 private:
  MatrixView gram_;
};

}  // namespace

std::unique_ptr<KernelSource> make_precomputed_source(const MatrixView& gram, Executor& executor) {
  if (gram.rows() != gram.columns()) {
    throw DataError(message("a precomputed kernel must be a square matrix of shape (", gram.rows(),
                            ", ", gram.rows(), "), got (", gram.rows(), ", ", gram.columns(), ")"));
  }
  return std::make_unique<PrecomputedSource>(gram, executor);
}

}  // namespace margent
