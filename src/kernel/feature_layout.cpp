#include "kernel/feature_layout.hpp"

#include <algorithm>
#include <cmath>

#include "base/median.hpp"

namespace margent {
namespace {

// Up to this many features, a panel of them all stays in cache and an index gains nothing.
constexpr std::size_t always_plain_width = 256;

// A panel feature costs one vector step per 16 columns, and a rare one a scalar step per holder.
// Panels also take memory for their zeros, at most this many per non-zero.
constexpr std::size_t panel_rarity = 12;

/// A few rows from all over the data. A rough median serves as well as the true one.
std::vector<Index> choose_probes(Indices rows) {
  const std::size_t count = std::min(rows.size(), std::clamp<std::size_t>(rows.size() / 16, 5, 31));
  std::vector<Index> probes(count);
  for (std::size_t i = 0; i < count; ++i) probes[i] = rows[i * rows.size() / count];
  return probes;
}

bool is_mostly_zero(const MatrixView& x, Indices rows) {
  RowBuffer buffer;
  std::size_t non_zeros = 0;
  for (const Index index : rows) {
    const Row row = x.row(index, buffer);
    non_zeros += std::ranges::count_if(row.values, [](double v) { return v != 0; });
  }
  return 10 * non_zeros <= rows.size() * x.columns();
}

}  // namespace

FeatureLayout::FeatureLayout(const MatrixView& x, Indices rows, bool centre, double large,
                             Executor& executor) {
  const std::vector<Index> probes = choose_probes(rows);
  if (x.columns() > always_plain_width && is_mostly_zero(x, probes)) {
    split_by_frequency(x, rows, large, executor);
  } else {
    origin_.resize(x.columns());
  }
  if (!probes.empty()) find_origin(x, probes, centre, executor);
}

void FeatureLayout::split_by_frequency(const MatrixView& x, Indices rows, double large,
                                       Executor& executor) {
  const std::vector<Index> features = used_features(x, rows, executor);
  const FeatureIndex used(features);
  std::vector<std::size_t> holders(features.size());
  std::vector<bool> is_large(features.size());
  RowBuffer buffer;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    executor.checkpoint_at(i);
    const Row row = x.row(rows[i], buffer);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (row.values[entry] == 0) continue;
      const Index place = used.find(row.column(entry));
      ++holders[place];
      if (std::abs(row.values[entry]) > large) is_large[place] = true;
    }
  }
  const bool few_are_large =
      std::ranges::count(is_large, true) <= std::ptrdiff_t{always_plain_width};
  std::vector<Index> by_slot;
  std::vector<Index> rare;
  std::size_t entries = 0;
  for (std::size_t place = 0; place < features.size(); ++place) {
    // Among a handful of rows every feature is frequent, so one holder does not count.
    const bool in_panel =
        (holders[place] - 1) * panel_rarity >= rows.size() || (few_are_large && is_large[place]);
    (in_panel ? by_slot : rare).push_back(features[place]);
    if (!in_panel) entries += holders[place];
  }
  plain_ = false;
  origin_.resize(by_slot.size());
  rare_count_ = rare.size();
  by_slot.append_range(rare);
  executor.checkpoint();
  slots_ = FeatureIndex(by_slot);
  rare_entries_ =
      static_cast<double>(entries) / static_cast<double>(std::max<std::size_t>(rows.size(), 1));
}

void FeatureLayout::find_origin(const MatrixView& x, Indices probes, bool centre,
                                Executor& executor) {
  const std::size_t count = probes.size();
  std::vector<double> values(width() * count);
  RowBuffer buffer;
  for (std::size_t probe = 0; probe < count; ++probe) {
    const Row row = x.row(probes[probe], buffer);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      const Index slot = slot_of(row.column(entry));
      if (slot < width()) values[probe * width() + slot] = row.values[entry];
    }
  }
  if (centre) upper_medians(values, origin_);
  executor.checkpoint();
  std::size_t entries = 0;
  for (std::size_t probe = 0; probe < count; ++probe) {
    for (std::size_t slot = 0; slot < width(); ++slot) {
      entries += values[probe * width() + slot] != origin_[slot] ? 1 : 0;
    }
  }
  panel_entries_ = static_cast<double>(entries) / static_cast<double>(count);
}

}  // namespace margent
