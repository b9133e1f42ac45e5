#include "kernel/expansion.hpp"

#include <cmath>

#include "data/dense_reader.hpp"
#include "data/validation.hpp"

namespace margent {

template <class T>
struct KernelExpansion::Scratch {
  PackScratch<T> packing;
  Buffer<T> memory;
  ColumnChunk<T> chunk;
  Buffer<T> rare;
  Buffer<T> spread;
  Buffer<double> values;
  std::vector<double> norms;
};

KernelExpansion::KernelExpansion(const MatrixView& vectors, const Kernel& kernel,
                                 Lists<double> terms, std::vector<double> biases,
                                 Executor& executor)
    : vectors_(vectors), terms_(std::move(terms)), biases_(std::move(biases)) {
  if (kernel.type == KernelType::precomputed) return;
  packer_.emplace(vectors, first_indices(vectors.rows()), kernel, false, executor);
  bound_errors();
}

// A label must never differ from the one in double, so here the errors of all terms are taken to
// have the same sign.
void KernelExpansion::bound_errors() {
  output_errors_.assign(biases_.size(), 0);
  std::vector<double> counts(biases_.size());
  for (std::size_t i = 0; i < vectors_.rows(); ++i) {
    const double size = packer_->rounding(packer_->norms()[i]).size;
    for (std::size_t t = terms_.starts[i]; t < terms_.starts[i + 1]; ++t) {
      const auto [output, weight] = terms_.entries[t];
      output_errors_[output] += std::abs(weight) * size;
      ++counts[output];
    }
  }
  for (std::size_t output = 0; output < biases_.size(); ++output) {
    // Several outputs are summed in float throughout, and not only within a strip.
    const double long_sums =
        biases_.size() > 1 ? std::sqrt(counts[output]) / summing_sensitivity : 0;
    output_errors_[output] = (output_errors_[output] * (1 + long_sums) + 1e-20) * epsilon<float>;
  }
}

bool KernelExpansion::screening_pays(std::size_t rows) const {
  constexpr double fewest_cycles = 1e5;
  return packer_ && packer_->allows_float() &&
         static_cast<double>(round_up(rows, 16) * vectors_.rows()) * packer_->value_cycles() >
             fewest_cycles &&
         vectors_.rows() > strip_rows;
}

void KernelExpansion::evaluate(const MatrixView& x, Indices rows, Executor& executor,
                               const OutputConsumer& consume) const {
  packer_ ? run<double>(x, rows, executor, consume) : look_up(x, rows, executor, consume);
}

void KernelExpansion::screen(const MatrixView& x, Indices rows, Executor& executor,
                             const OutputConsumer& consume) const {
  run<float>(x, rows, executor, consume);
}

template <class T>
const KernelExpansion::Packed<T>& KernelExpansion::packed(Executor& executor) const {
  auto& packed = std::get<Packed<T>>(packed_);
  const std::lock_guard lock(packed.mutex);
  if (!packed.strips.empty() || vectors_.rows() == 0) return packed;

  const Ops& ops = ops_for(executor.execution());
  const std::vector<Index> all = first_indices(vectors_.rows());
  std::vector<RowStrip<T>> strips(divide_up(all.size(), strip_rows));
  const std::size_t threads =
      executor.threads_for(static_cast<double>(all.size()) * packer_->packing_cycles());
  T* memory = packed.memory.reserve(strips.size() * packer_->strip_elements());
  executor.for_each_with<PackScratch<T>>(
      strips.size(), threads, [&](PackScratch<T>& scratch, std::size_t i) {
        packer_->pack_rows(ops, vectors_, piece_of(Indices(all), i, strip_rows),
                           memory + i * packer_->strip_elements(), strips[i], scratch);
      });
  packed.weights.assign(biases_.size() == 1 ? all.size() : 0, 0);
  for (std::size_t i = 0; i < packed.weights.size(); ++i) {
    if (terms_.starts[i] < terms_.starts[i + 1]) {
      packed.weights[i] = static_cast<T>(terms_.entries[terms_.starts[i]].value);
    }
  }
  packed.strips = std::move(strips);
  return packed;
}

template <class T>
void KernelExpansion::run(const MatrixView& x, Indices rows, Executor& executor,
                          const OutputConsumer& consume) const {
  if (rows.empty()) return;
  const Ops& ops = ops_for(executor.execution());
  const double row_cycles =
      static_cast<double>(vectors_.rows()) * packer_->value_cycles() * sizeof(T) / sizeof(float) +
      static_cast<double>(terms_.entries.size()) / 8 + packer_->packing_cycles();
  const std::size_t threads = executor.threads_for(static_cast<double>(rows.size()) * row_cycles);
  const Packed<T>& vectors = packed<T>(executor);

  constexpr std::size_t most_sums = 1 << 15;  // They should stay in cache beside the chunk.
  const std::size_t chunk_rows =
      std::min(packer_->chunk_columns<T>(rows.size(), threads),
               round_up(divide_up(most_sums, biases_.size()), column_padding));
  executor.for_each_with<Scratch<T>>(
      divide_up(rows.size(), chunk_rows), threads, [&](Scratch<T>& scratch, std::size_t i) {
        const Indices piece = piece_of(rows, i, chunk_rows);
        const std::size_t stride = spread_stride<T>(piece.size());
        scratch.norms.resize(piece.size());
        packer_->pack_columns(ops, x, piece,
                              scratch.memory.reserve(packer_->chunk_elements(piece.size())),
                              scratch.chunk, scratch.packing, scratch.norms.data());
        sum_chunk(ops, vectors, stride, scratch, executor);
        if constexpr (std::is_same_v<T, double>) {
          return consume({executor, piece, scratch.values.data(), stride});
        }

        // A value that has overflowed says nothing, not even its sign.
        for (std::size_t output = 0; output < biases_.size(); ++output) {
          for (double& value : std::span(scratch.values.data() + output * stride, piece.size())) {
            value = std::abs(value) < HUGE_VAL ? value : NAN;
          }
        }
        for (double& norm : scratch.norms) {
          norm = norm < 1e12 ? packer_->rounding(norm).sensitivity : HUGE_VAL;
        }
        consume({executor, piece, scratch.values.data(), stride, output_errors_, scratch.norms});
      });
}

template <class T>
void KernelExpansion::sum_chunk(const Ops& ops, const Packed<T>& vectors, std::size_t stride,
                                Scratch<T>& scratch, Executor& executor) const {
  const std::size_t outputs = biases_.size();
  double* values = scratch.values.reserve(outputs * stride);
  T* spread = scratch.spread.reserve(outputs * stride);
  std::fill_n(spread, outputs * stride, T{0});
  std::fill_n(values, stride, biases_[0]);
  for (std::size_t i = 0; i < vectors.strips.size(); ++i) {
    if (outputs == 1) {
      ops.of<T>().sum_kernel(packer_->formula(), vectors.strips[i], scratch.chunk,
                             &vectors.weights[i * strip_rows], values, scratch.rare);
    } else {
      ops.of<T>().spread_kernel(packer_->formula(), vectors.strips[i], scratch.chunk, terms_,
                                i * strip_rows, spread, stride, scratch.rare);
    }
    if (i % 32 == 31) executor.checkpoint();
  }
  for (std::size_t output = 0; outputs > 1 && output < outputs; ++output) {
    for (std::size_t c = 0; c < scratch.chunk.count; ++c) {
      values[output * stride + c] = spread[output * stride + c] + biases_[output];
    }
  }
}

void KernelExpansion::look_up(const MatrixView& x, Indices rows, Executor& executor,
                              const OutputConsumer& consume) const {
  struct LookUpScratch {
    DenseReader reader;
    std::vector<double> values;
  };
  const std::size_t threads = executor.threads_for(
      static_cast<double>(rows.size() * (x.columns() + 2 * terms_.entries.size())));
  executor.for_each_with<LookUpScratch>(
      rows.size(), threads, [&](LookUpScratch& scratch, std::size_t i) {
        const std::span<const double> kernel_values = scratch.reader.read(x, rows[i]);
        check_row({kernel_values}, rows[i]);
        scratch.values = biases_;
        for (std::size_t column = 0; column < kernel_values.size(); ++column) {
          for (std::size_t t = terms_.starts[column]; t < terms_.starts[column + 1]; ++t) {
            scratch.values[terms_.entries[t].key] +=
                terms_.entries[t].value * kernel_values[column];
          }
        }
        consume({executor, rows.subspan(i, 1), scratch.values.data(), 1});
      });
}

Lists<double> identity_terms(std::size_t count) {
  Lists<double> terms;
  terms.clear();
  for (Index i = 0; i < count; ++i) {
    terms.entries.push_back({i, 1});
    terms.end_list();
  }
  return terms;
}

std::vector<double> kernel_values(const MatrixView& x, const MatrixView& vectors,
                                  const Kernel& kernel, Executor& executor) {
  const std::size_t count = vectors.rows();
  std::vector<double> values(x.rows() * count);
  if (values.empty()) return values;
  KernelExpansion(vectors, kernel, identity_terms(count), std::vector<double>(count), executor)
      .evaluate(x, first_indices(x.rows()), executor,
                [&](const OutputBlock& block) { block.copy_to(values, count); });
  return values;
}

}  // namespace margent
