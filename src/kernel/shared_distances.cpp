#include "kernel/shared_distances.hpp"

#include "kernel/packer.hpp"

namespace margent {
namespace {

/// To fetch a distance from memory and take its exp.
constexpr double fetching_cycles = 3;

class FetchedColumns final : public KernelColumns<float> {
 public:
  FetchedColumns(const SharedDistances& distances, float gain, Executor& executor)
      : distances_(distances),
        gain_(gain),
        executor_(executor),
        ops_(ops_for(executor.execution())) {}

  void assign(Indices samples) override {
    places_.assign(round_up(samples.size(), column_padding), 0);
    for (std::size_t c = 0; c < samples.size(); ++c) places_[c] = distances_.place_of(samples[c]);
  }

  void store(Indices rows, std::span<float* const> out) override {
    executor_.for_each(rows.size(), threads_for(rows),
                       [&](std::size_t r) { fetch(rows[r], 0, places_.size(), out[r]); });
  }

  void add(Indices rows, std::span<const double> weights, double* sums) override {
    constexpr std::size_t width = 8 * column_padding;
    const std::vector<float> rounded(weights.begin(), weights.end());
    executor_.for_each_with<Buffer<float>>(
        divide_up(places_.size(), width), threads_for(rows),
        [&](Buffer<float>& memory, std::size_t task) {
          const std::size_t count = std::min(width, places_.size() - task * width);
          std::array<float*, strip_rows> strip{memory.reserve(strip_rows * width)};
          for (std::size_t r = 1; r < strip_rows; ++r) strip[r] = strip[r - 1] + width;
          for (std::size_t top = 0; top < rows.size(); top += strip_rows) {
            const std::size_t height = std::min(strip_rows, rows.size() - top);
            for (std::size_t r = 0; r < height; ++r) {
              fetch(rows[top + r], task * width, count, strip[r]);
            }
            ops_.floats.sum_rows(strip.data(), &rounded[top], height, 0, count,
                                 sums + task * width);
          }
        });
  }

 private:
  std::size_t threads_for(Indices rows) {
    return executor_.threads_for(fetching_cycles *
                                 static_cast<double>(rows.size() * places_.size()));
  }

  void fetch(Index row, std::size_t first, std::size_t count, float* out) const {
    const float* exponents = distances_.exponents(row);
    for (std::size_t c = 0; c < count; ++c) out[c] = exponents[places_[first + c]];
    ops_.floats.raise_two(gain_, count, out);
  }

  const SharedDistances& distances_;
  float gain_;
  Executor& executor_;
  const Ops& ops_;
  std::vector<Index> places_;
};

class FetchedSource final : public KernelSource {
 public:
  FetchedSource(std::unique_ptr<KernelSource> exact, const SharedDistances& distances, float gain,
                std::size_t rows)
      : exact_(std::move(exact)), distances_(distances), gain_(gain) {
    for (Index row = 0; row < rows; ++row) roundings_.push_back(exact_->rounding(row));
  }

  [[nodiscard]] bool allows_float() const override { return true; }
  [[nodiscard]] double value_cycles() const override { return fetching_cycles; }
  [[nodiscard]] std::size_t column_elements() const override { return exact_->column_elements(); }
  [[nodiscard]] std::unique_ptr<KernelColumns<float>> make_columns(Executor& executor,
                                                                   float /*type*/) const override {
    return std::make_unique<FetchedColumns>(distances_, gain_, executor);
  }
  [[nodiscard]] std::unique_ptr<KernelColumns<double>> make_columns(Executor& executor,
                                                                    double type) const override {
    return exact_->make_columns(executor, type);
  }

 private:
  std::unique_ptr<KernelSource> exact_;
  const SharedDistances& distances_;
  float gain_;
};

}  // namespace

double SharedDistances::bytes_for(std::size_t rows) {
  return static_cast<double>(rows) *
         static_cast<double>(spread_stride<float>(rows) * sizeof(float));
}

std::unique_ptr<SharedDistances> SharedDistances::if_dear(const MatrixView& x, Indices rows,
                                                          Executor& executor) {
  const Kernel kernel{.gamma = usual_gamma(x, {}, executor)};
  Packer packer(x, rows, kernel, false, executor);
  if (!packer.allows_float() || packer.value_cycles() < 1.5 * fetching_cycles) return nullptr;
  packer.drop_activation();

  auto distances = std::make_unique<SharedDistances>();
  distances->gamma_ = *kernel.gamma;
  distances->stride_ = spread_stride<float>(rows.size());
  distances->places_.resize(x.rows());
  float* memory = distances->exponents_.reserve(rows.size() * distances->stride_);
  std::vector<float*> out(rows.size());
  for (Index i = 0; i < rows.size(); ++i) {
    distances->places_[rows[i]] = i;
    out[i] = memory + i * distances->stride_;
  }
  const std::unique_ptr<KernelSource> source = make_packed_source(x, packer);
  const std::unique_ptr<KernelColumns<float>> columns = source->make_columns(executor, 0.0F);
  columns->assign(rows);
  columns->store_square(rows, out);
  return distances;
}

std::unique_ptr<KernelSource> SharedDistances::speed_up(std::unique_ptr<KernelSource> source,
                                                        const Kernel& kernel) const {
  if (!source->allows_float()) return source;
  return std::make_unique<FetchedSource>(
      std::move(source), *this, static_cast<float>(*kernel.gamma / gamma_), places_.size());
}

}  // namespace margent
