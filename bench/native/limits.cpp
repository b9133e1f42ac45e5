// Measures one core's peak of multiply-adds and of reading memory, and the kernel tiles beside
// them.
#include <array>
#include <map>
#include <numeric>
#include <print>
#include <random>
#include <thread>

#include "kernel/packer.hpp"
#include "timing.hpp"

namespace {

using namespace margent;

#ifdef __AVX512F__
constexpr std::size_t vector_bytes = 64;
#elifdef __AVX2__
constexpr std::size_t vector_bytes = 32;
#else
constexpr std::size_t vector_bytes = 16;
#endif
using Floats [[gnu::vector_size(vector_bytes)]] = float;

constexpr double seconds_each = 0.25;
volatile float sink = 1;  // Keeps the optimiser from knowing an input or dropping a result.

constexpr std::size_t chains = 12;

/// The chains are independent, and stay in registers.
void multiply_and_add(std::size_t steps) {
  volatile float own = 1;
  const Floats factor = Floats{} + own / 2;
  std::array<Floats, chains> sums{};
  for (Floats& sum : sums) sum += own;
  for (std::size_t step = 0; step < steps; ++step) {
#pragma GCC unroll 12
    for (Floats& sum : sums) sum = sum * factor + factor;
  }
  const Floats total = std::accumulate(sums.begin(), sums.end(), Floats{});
  for (std::size_t lane = 0; lane < sizeof(Floats) / sizeof(float); ++lane) own = total[lane];
}

/// In floating-point operations a second.
double multiply_add_peak(std::size_t threads, std::size_t steps) {
  const double seconds = best_seconds(seconds_each, [&] {
    std::vector<std::jthread> others(threads - 1);
    for (std::jthread& other : others) other = std::jthread(multiply_and_add, steps);
    multiply_and_add(steps);
  });
  return static_cast<double>(2 * threads * chains * steps * sizeof(Floats)) / sizeof(float) /
         seconds;
}

/// In bytes a second, over four streams that together far outgrow the caches.
double reading_peak() {
  constexpr std::size_t streams = 4;
  constexpr std::size_t length = (std::size_t{128} << 20U) / sizeof(Floats);
  Buffer<Floats> buffer;
  Floats* memory = buffer.reserve(streams * length);
  std::fill_n(memory, streams * length, Floats{} + sink);
  const double seconds = best_seconds(seconds_each, [&] {
    std::array<Floats, streams> sums{};
    for (std::size_t i = 0; i < length; ++i) {
      for (std::size_t s = 0; s < streams; ++s) sums[s] += memory[s * length + i];
    }
    const Floats total = std::accumulate(sums.begin(), sums.end(), Floats{});
    for (std::size_t lane = 0; lane < sizeof(Floats) / sizeof(float); ++lane) sink = total[lane];
    sink = 1;
  });
  return streams * length * sizeof(Floats) / seconds;
}

/// Of the solver's own loop: strips of rows against a chunk, summed with weights. Only the
/// products' operations are counted, so the activation and the sum are overhead.
double tile_rate(KernelType type, std::size_t features) {
  constexpr std::size_t samples = 4096;
  constexpr std::size_t strip_count = 8;
  std::mt19937 random(0);  // NOLINT(bugprone-random-generator-seed)
  std::vector<double> values(samples * features);
  std::ranges::generate(values, [&] { return std::normal_distribution<>()(random); });
  const MatrixView x = MatrixView::dense(values.data(), samples, features);
  const std::vector<Index> rows = first_indices(samples);
  const Execution execution;
  Executor executor(execution);
  const Ops& ops = ops_for(execution);
  const Packer packer(x, rows, {.type = type, .gamma = 1.0 / static_cast<double>(features)}, false,
                      executor);

  PackScratch<float> scratch;
  Buffer<float> chunk_memory;
  Buffer<float> strip_memory;
  Buffer<float> rare;
  ColumnChunk<float> chunk;
  const std::size_t columns = packer.chunk_columns<float>(samples, 1);
  packer.pack_columns(ops, x, Indices(rows).first(columns),
                      chunk_memory.reserve(packer.chunk_elements(columns)), chunk, scratch);
  std::array<RowStrip<float>, strip_count> strips;
  float* memory = strip_memory.reserve(strip_count * packer.strip_elements());
  for (std::size_t i = 0; i < strip_count; ++i) {
    packer.pack_rows(ops, x, piece_of(Indices(rows), i, strip_rows),
                     memory + i * packer.strip_elements(), strips[i], scratch);
  }

  const std::vector<float> weights(strip_rows, 1);
  std::vector<double> sums(columns);
  const double seconds = best_seconds(seconds_each, [&] {
    for (const RowStrip<float>& strip : strips) {
      ops.floats.sum_kernel(packer.formula(), strip, chunk, weights.data(), sums.data(), rare);
    }
  });
  return 2.0 * static_cast<double>(strip_count * strip_rows * columns * features) / seconds;
}

}  // namespace

int main() try {
  // Some of many short runs escape a virtual machine's neighbours. Long ones hide a thread's start.
  constexpr std::size_t short_run = 100'000;
  constexpr std::size_t long_run = 10'000'000;
  double peak = 0;
  double one_core = 0;
  double two_cores = 0;
  std::map<std::size_t, std::pair<double, double>> tiles;
  for (int round = 0; round < 6; ++round) {
    peak = std::max(peak, multiply_add_peak(1, short_run));
    one_core = std::max(one_core, multiply_add_peak(1, long_run));
    two_cores = std::max(two_cores, multiply_add_peak(2, long_run));
    for (const std::size_t features : {16, 64, 128, 256, 784, 2000}) {
      auto& [linear, rbf] = tiles[features];
      linear = std::max(linear, tile_rate(KernelType::linear, features));
      rbf = std::max(rbf, tile_rate(KernelType::rbf, features));
    }
  }
  std::println(
      "One core: {:.0f} GFLOP/s of fused multiply-adds in float, and {:.1f} GB/s from memory.",
      peak / 1e9, reading_peak() / 1e9);
  std::println("Two cores: {:.2f} times those multiply-adds.", two_cores / one_core);
  std::println("\n| Features | Linear tile, GFLOP/s | Of the peak | RBF tile | Of the peak |");
  std::println("| --- | --- | --- | --- | --- |");
  for (const auto& [features, rates] : tiles) {
    const auto [linear, rbf] = rates;
    std::println("| {} | {:.0f} | {:.0f}% | {:.0f} | {:.0f}% |", features, linear / 1e9,
                 100 * linear / peak, rbf / 1e9, 100 * rbf / peak);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
