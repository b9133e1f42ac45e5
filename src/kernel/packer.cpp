#include "kernel/packer.hpp"

#include <cmath>
#include <numbers>

#include "base/message.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

// Past this norm, the RBF exponent from |x|² + |y|² - 2x·y has errors of a few per cent in float.
// Such data takes differences, in double.
constexpr double largest_expandable_norm = 2e5;

// The rows to pack are scattered, so each is fetched this many rows ahead.
constexpr std::size_t prefetch_distance = 4;

// A listed entry costs about two dense ones, and more once a panel outgrows the first-level cache.
bool listing_pays(const FeatureLayout& layout) {
  const double entry_cost = layout.width() <= 160 ? 2 : 4;
  return entry_cost * layout.panel_entries() + 4 < static_cast<double>(layout.width());
}

Activation activation_of(KernelType type) {
  switch (type) {
    case KernelType::polynomial:
      return Activation::power;
    case KernelType::rbf:
      return Activation::exp2;
    case KernelType::sigmoid:
      return Activation::tanh;
    default:
      return Activation::identity;
  }
}

/// With f = √(2γ log₂e), exp(-γ|x - y|²) = 2^(fx·fy - |fx|²/2 - |fy|²/2).
double factor_of(const Kernel& kernel) {
  if (kernel.type == KernelType::linear) return 1;
  return std::sqrt(kernel.gamma.value() *
                   (kernel.type == KernelType::rbf ? 2 * std::numbers::log2e : 1));
}

/// Only panel features can take differences, so RBF wants its large values there.
double large_value(const Kernel& kernel) {
  return kernel.type == KernelType::rbf ? std::sqrt(largest_expandable_norm) / factor_of(kernel)
                                        : HUGE_VAL;
}

/// Adds one list in which the non-zeros of two rows take turns. Zeros fill up the shorter row.
template <class T>
void list_twins(const T* rows, std::size_t width, Lists<T>& lists,
                std::vector<typename Lists<T>::Entry>& found) {
  found.assign(2 * width + 2, {0, 0});
  std::size_t length = 0;
  for (std::size_t twin = 0; twin < 2; ++twin) {
    const T* values = rows + twin * width;
    std::size_t count = 0;
    for (Index i = 0; i < width; ++i) {
      found[2 * count + twin] = {i, values[i]};
      count += values[i] != 0;
    }
    length = std::max(length, count);
  }
  lists.entries.insert(lists.entries.end(), found.data(), found.data() + 2 * length);
  lists.end_list();
}

}  // namespace

Packer::Packer(const MatrixView& x, Indices rows, const Kernel& kernel, bool shift_invariant,
               Executor& executor)
    : kernel_(kernel),
      layout_(x, rows, shift_invariant || kernel.type == KernelType::rbf, large_value(kernel),
              executor),
      formula_{listing_pays(layout_) ? Product::listed : Product::dense, activation_of(kernel.type),
               layout_.width(), kernel.degree},
      factor_(factor_of(kernel)),
      origin_(layout_.origin()) {
  measure_norms(x, rows, executor);
  if (kernel.type == KernelType::rbf && !(largest_norm_ <= largest_expandable_norm)) {
    formula_.product = Product::distance;
    formula_.gain = -factor_ * factor_ / 2;
    origin_.assign(origin_.size(), 0);
    allows_float_ = false;
    measure_norms(x, rows, executor);
  }
  check_range();
}

void Packer::measure_norms(const MatrixView& x, Indices rows, Executor& executor) {
  const std::size_t rows_per_task =
      std::clamp<std::size_t>((1 << 20) / (formula_.width + 1), 1, 256);
  const Ops& ops = ops_for(executor.execution());
  norms_.assign(x.rows(), 0);
  const std::size_t threads =
      executor.threads_for(static_cast<double>(rows.size()) * packing_cycles() / 2);
  executor.for_each_with<PackScratch<double>>(
      divide_up(rows.size(), rows_per_task), threads,
      [&](PackScratch<double>& scratch, std::size_t task) {
        scratch.rare.clear();
        for (const Index row : piece_of(rows, task, rows_per_task)) {
          norms_[row] =
              encode(ops, x, row, scratch.rows.reserve(formula_.width), scratch.rare, scratch);
        }
      });
  largest_norm_ = std::accumulate(norms_.begin(), norms_.end(), 0.0,
                                  [](double a, double b) { return std::max(a, b); });
}

void Packer::check_range() {
  const double size = rounding(largest_norm_).size;
  const double largest_value = size * size;
  allows_float_ =
      allows_float_ && largest_norm_ < 1e12 && largest_value > 1e-12 && largest_value < 1e12;
  if (largest_value < 1e120 && largest_norm_ < 1e250 && std::isfinite(formula_.gain)) return;
  throw DataError(
      message("the ", name_of(kernel_.type),
              " kernel overflows on these features: its values pass 1e120. ", "Scale the features",
              kernel_.type == KernelType::polynomial ? ", or lower gamma or degree" : ""));
}

double Packer::value_cycles() const {
  const double products = formula_.product == Product::listed ? 2 * layout_.panel_entries()
                                                              : static_cast<double>(formula_.width);
  return (products + 12) / 32 + (layout_.rare_count() > 0 ? 1 + layout_.rare_entries() / 16 : 0);
}

double Packer::packing_cycles() const {
  return 60 + static_cast<double>(formula_.width) + 10 * layout_.rare_entries();
}

Rounding Packer::rounding(double norm) const {
  // The roundings of a sum grow like the root of its number of terms.
  const std::size_t dense_terms =
      std::min(formula_.width, slice_features) + formula_.width / slice_features;
  const double terms = formula_.product == Product::listed ? 2 * layout_.panel_entries()
                                                           : static_cast<double>(dense_terms);
  const double product_error = std::sqrt(terms + layout_.rare_entries() + 4) / 4;
  const double reach = norm + 2 * std::abs(offset_for(0));
  switch (formula_.activation) {
    case Activation::exp2:
      return {1, summing_sensitivity + product_error * (norm + 2)};
    case Activation::tanh:
      return {1, summing_sensitivity +
                     product_error * (std::sqrt(norm * largest_norm_) + std::abs(kernel_.coef0))};
    case Activation::power: {
      const double size = std::pow(reach, kernel_.degree / 2.0);
      return {size, size * (summing_sensitivity + kernel_.degree * product_error)};
    }
    default:
      return {std::sqrt(reach), std::sqrt(reach) * (summing_sensitivity + product_error)};
  }
}

double Packer::offset_for(double norm) const {
  if (kernel_.type == KernelType::rbf) return -norm / 2;
  return kernel_.type == KernelType::linear ? 0 : kernel_.coef0 / 2;
}

template <class T>
std::size_t Packer::chunk_columns(std::size_t count, std::size_t threads) const {
  if (layout_.rare_count() > 0) {
    // Long chunks make long index lists, and keep the index's size in step with the non-zeros.
    const auto in_step = static_cast<std::size_t>(static_cast<double>(layout_.rare_count()) /
                                                  (layout_.rare_entries() + 1));
    return round_up(
        std::clamp<std::size_t>(divide_up(count, threads), 1, std::max<std::size_t>(4096, in_step)),
        column_padding);
  }
  // A chunk stays in the second-level cache while the strips pass over it.
  constexpr std::size_t chunk_bytes = 384 << 10;
  const std::size_t fitting = chunk_bytes / (sizeof(T) * (formula_.width + 1));
  const std::size_t share = threads > 1 ? count / (8 * threads) : count;
  return round_up(std::max<std::size_t>(std::min(fitting, share), 1), column_padding);
}

template <class T>
double Packer::encode(const Ops& ops, const MatrixView& x, Index index, T* panel, Lists<T>& rare,
                      PackScratch<T>& scratch) const {
  const std::size_t width = formula_.width;
  const Row row = x.row(index, scratch.input);
  const double* values = row.values.data();
  double norm = 0;
  if (!(row.dense && layout_.is_plain() && row.values.size() == width)) {
    scratch.spread.assign(width, 0);
    values = scratch.spread.data();
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (row.values[entry] == 0) continue;
      const Index slot = layout_.slot_of(row.column(entry));
      if (slot < width) {
        scratch.spread[slot] = row.values[entry];
        continue;
      }
      const double value = row.values[entry] * factor_;
      norm += value * value;
      if (slot != FeatureIndex::absent) {
        rare.entries.push_back({static_cast<Index>(slot - width), static_cast<T>(value)});
      }
    }
  }
  if (layout_.rare_count() > 0) rare.end_list();
  const bool by_distance = formula_.product == Product::distance;
  const double panel_norm =
      ops.of<T>().shift_and_scale(values, origin_.data(), by_distance ? 1 : factor_, width, panel);
  if (!(norm + panel_norm < max_magnitude)) check_row(row, index);
  return by_distance ? norm : norm + panel_norm;
}

template <class T>
void Packer::pack_rows(const Ops& ops, const MatrixView& x, Indices rows, T* memory,
                       RowStrip<T>& strip, PackScratch<T>& scratch) const {
  const std::size_t width = formula_.width;
  const std::size_t padded = round_up(rows.size(), row_padding);
  const bool listed = formula_.product == Product::listed;
  strip.count = rows.size();
  strip.offsets.assign(padded, 0);
  strip.values = memory;
  strip.listed.clear();
  strip.rare.clear();
  T* twins = scratch.rows.reserve(2 * width);
  for (std::size_t r = 0; r < padded; ++r) {
    if (r + prefetch_distance < rows.size()) x.prefetch(rows[r + prefetch_distance]);
    T* values = twins + r % 2 * width;
    if (r < rows.size()) {
      strip.offsets[r] =
          static_cast<T>(offset_for(encode(ops, x, rows[r], values, strip.rare, scratch)));
    } else {
      std::fill_n(values, width, T{0});
    }
    if (listed && r % 2 == 1) list_twins(twins, width, strip.listed, scratch.found);
    for (std::size_t feature = 0; !listed && feature < width; feature += slice_features) {
      const std::size_t length = std::min(slice_features, width - feature);
      std::copy_n(values + feature, length, &strip.values[strip.slice_start(r, feature, length)]);
    }
  }
}

template <class T>
void Packer::pack_columns(const Ops& ops, const MatrixView& x, Indices rows, T* memory,
                          ColumnChunk<T>& chunk, PackScratch<T>& scratch, double* norms) const {
  const std::size_t width = formula_.width;
  const std::size_t padded = round_up(rows.size(), column_padding);
  const std::size_t panel_columns = ops.of<T>().panel_columns;
  chunk.count = rows.size();
  chunk.offsets = memory;
  chunk.panels = memory + padded;
  chunk.has_rare = layout_.rare_count() > 0;
  std::fill(chunk.offsets + rows.size(), chunk.offsets + padded, T{0});
  scratch.rare.clear();
  T* staged = scratch.rows.reserve(panel_columns * width);
  for (std::size_t first = 0; first < rows.size(); first += panel_columns) {
    const std::size_t count = std::min(panel_columns, rows.size() - first);
    for (std::size_t c = 0; c < count; ++c) {
      if (first + c + prefetch_distance < rows.size()) {
        x.prefetch(rows[first + c + prefetch_distance]);
      }
      const double norm =
          encode(ops, x, rows[first + c], staged + c * width, scratch.rare, scratch);
      chunk.offsets[first + c] = static_cast<T>(offset_for(norm));
      if (norms != nullptr) norms[first + c] = norm;
    }
    std::fill(staged + count * width, staged + panel_columns * width, T{0});
    ops.of<T>().transpose(staged, width, chunk.panels + first * width);
  }
  if (chunk.has_rare) chunk.rare.invert(scratch.rare, layout_.rare_count());
}

template std::size_t Packer::chunk_columns<float>(std::size_t, std::size_t) const;
template void Packer::pack_rows(const Ops&, const MatrixView&, Indices, float*, RowStrip<float>&,
                                PackScratch<float>&) const;
template void Packer::pack_columns(const Ops&, const MatrixView&, Indices, float*,
                                   ColumnChunk<float>&, PackScratch<float>&, double*) const;
template std::size_t Packer::chunk_columns<double>(std::size_t, std::size_t) const;
template void Packer::pack_rows(const Ops&, const MatrixView&, Indices, double*, RowStrip<double>&,
                                PackScratch<double>&) const;
template void Packer::pack_columns(const Ops&, const MatrixView&, Indices, double*,
                                   ColumnChunk<double>&, PackScratch<double>&, double*) const;

}  // namespace margent
