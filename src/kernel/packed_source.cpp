// Kernel values computed from packed features, chunk by chunk on all threads.
#include "data/validation.hpp"
#include "kernel/kernel_options.hpp"
#include "kernel/packer.hpp"
#include "kernel/source.hpp"

namespace margent {
namespace {

template <class T>
class PackedColumns final : public KernelColumns<T> {
 public:
  PackedColumns(const MatrixView& x, const Packer& packer, Executor& executor)
      : x_(x), packer_(packer), executor_(executor), ops_(ops_for(executor.execution())) {}

  void assign(Indices samples) override {
    count_ = samples.size();
    chunk_columns_ =
        packer_.chunk_columns<T>(count_, executor_.threads_for(cycles_for(4 * strip_rows)));
    chunk_count_ = divide_up(count_, chunk_columns_);
    chunks_.resize(std::max(chunks_.size(), chunk_count_));
    T* memory = memory_.reserve(packer_.chunk_elements(count_));
    executor_.for_each_with<PackScratch<T>>(
        chunk_count_, packing_threads(count_), [&](PackScratch<T>& scratch, std::size_t i) {
          packer_.pack_columns(ops_, x_, piece_of(samples, i, chunk_columns_),
                               memory + i * packer_.chunk_elements(chunk_columns_),
                               chunks_[i].columns, scratch);
        });
  }

  void store(Indices rows, std::span<T* const> out) override {
    for_each_tile(
        rows, [&](const RowStrip<T>& strip, std::size_t row, Chunk& chunk, std::size_t column) {
          ops_.of<T>().store_kernel(packer_.formula(), strip, chunk.columns, &out[row], column);
        });
  }

  void store_square(Indices rows, std::span<T* const> out) override {
    for_each_tile(
        rows, [&](const RowStrip<T>& strip, std::size_t row, Chunk& chunk, std::size_t column) {
          if (column + chunk_columns_ <= row) return;  // Wholly below the diagonal.
          ops_.of<T>().store_kernel(packer_.formula(), strip, chunk.columns, &out[row], column);
        });
    constexpr std::size_t band = 16;  // Rows that are mirrored together share their cache lines.
    const std::size_t threads = executor_.threads_for(static_cast<double>(count_ * count_));
    executor_.for_each(divide_up(count_, band), threads, [&](std::size_t task) {
      const std::size_t end = std::min(count_, (task + 1) * band);
      for (std::size_t j = 0; j < end; ++j) {
        for (std::size_t i = std::max(task * band, j + 1); i < end; ++i) out[i][j] = out[j][i];
      }
    });
  }

  void add(Indices rows, std::span<const double> weights, double* sums) override {
    const std::vector<T> rounded(weights.begin(), weights.end());
    for_each_tile(rows,
                  [&](const RowStrip<T>& strip, std::size_t row, Chunk& chunk, std::size_t column) {
                    ops_.of<T>().sum_kernel(packer_.formula(), strip, chunk.columns, &rounded[row],
                                            sums + column, chunk.scratch);
                  });
  }

 private:
  struct Chunk {
    ColumnChunk<T> columns;
    Buffer<T> scratch;
  };

  [[nodiscard]] double cycles_for(std::size_t rows) const {
    return static_cast<double>(rows * count_) * packer_.value_cycles() * sizeof(T) / sizeof(float);
  }

  std::size_t packing_threads(std::size_t samples) {
    return executor_.threads_for(static_cast<double>(samples) * packer_.packing_cycles());
  }

  /// Calls `visit(strip, its first row, chunk, its first column)`, for each chunk in row order.
  template <class Visit>
  void for_each_tile(Indices rows, Visit visit) {
    // Rows are packed a batch at a time, which bounds their memory.
    constexpr std::size_t batch_bytes = 1 << 20;
    const std::size_t strip_bytes = strip_rows * sizeof(T) * (packer_.formula().width + 1);
    const std::size_t batch_rows =
        strip_rows * std::clamp<std::size_t>(batch_bytes / strip_bytes, 2, 48);

    for (std::size_t batch = 0; batch * batch_rows < rows.size(); ++batch) {
      const Indices batch_samples = piece_of(rows, batch, batch_rows);
      const std::size_t strip_count = divide_up(batch_samples.size(), strip_rows);
      strips_.resize(std::max(strips_.size(), strip_count));
      T* memory = strip_memory_.reserve(strip_count * packer_.strip_elements());
      executor_.for_each_with<PackScratch<T>>(
          strip_count, packing_threads(batch_samples.size()),
          [&](PackScratch<T>& scratch, std::size_t i) {
            packer_.pack_rows(ops_, x_, piece_of(batch_samples, i, strip_rows),
                              memory + i * packer_.strip_elements(), strips_[i], scratch);
          });
      executor_.for_each(chunk_count_, executor_.threads_for(cycles_for(batch_samples.size())),
                         [&](std::size_t chunk) {
                           for (std::size_t i = 0; i < strip_count; ++i) {
                             visit(strips_[i], batch * batch_rows + i * strip_rows, chunks_[chunk],
                                   chunk * chunk_columns_);
                           }
                         });
    }
  }

  const MatrixView& x_;
  const Packer& packer_;
  Executor& executor_;
  const Ops& ops_;
  std::size_t count_ = 0;
  std::size_t chunk_columns_ = 0;
  std::size_t chunk_count_ = 0;
  Buffer<T> memory_;
  std::vector<Chunk> chunks_;
  Buffer<T> strip_memory_;
  std::vector<RowStrip<T>> strips_;
};

class PackedSource final : public KernelSource {
 public:
  PackedSource(const MatrixView& x, const Packer& packer) : x_(x), packer_(packer) {
    roundings_.reserve(x.rows());
    for (const double norm : packer.norms()) roundings_.push_back(packer.rounding(norm));
  }

  [[nodiscard]] bool allows_float() const override { return packer_.allows_float(); }
  [[nodiscard]] double value_cycles() const override { return packer_.value_cycles(); }
  [[nodiscard]] std::size_t column_elements() const override {
    const FeatureLayout& layout = packer_.layout();
    return layout.width() + 1 +
           (layout.rare_count() > 0
                ? strip_rows + 2 * static_cast<std::size_t>(layout.rare_entries())
                : 0);
  }

  [[nodiscard]] std::unique_ptr<KernelColumns<float>> make_columns(Executor& executor,
                                                                   float /*type*/) const override {
    return std::make_unique<PackedColumns<float>>(x_, packer_, executor);
  }
  [[nodiscard]] std::unique_ptr<KernelColumns<double>> make_columns(
      Executor& executor, double /*type*/) const override {
    return std::make_unique<PackedColumns<double>>(x_, packer_, executor);
  }

 private:
  MatrixView x_;
  const Packer& packer_;
};

}  // namespace

std::unique_ptr<KernelSource> make_packed_source(const MatrixView& x, const Packer& packer) {
  return std::make_unique<PackedSource>(x, packer);
}

double usual_gamma(const MatrixView& x, std::span<const double> weights, Executor& executor) {
  return gamma_for_variance(checked_variance(x, weights, executor), x.columns());
}

std::unique_ptr<KernelSource> prepare_kernel(const TrainingData& data, Indices rows,
                                             bool shift_invariant, Kernel& kernel,
                                             std::optional<Packer>& packer, Executor& executor) {
  kernel.gamma = kernel.gamma.value_or(usual_gamma(data.x, data.weights, executor));
  if (kernel.type == KernelType::precomputed) return make_precomputed_source(data.x, executor);
  return make_packed_source(data.x,
                            packer.emplace(data.x, rows, kernel, shift_invariant, executor));
}

}  // namespace margent
