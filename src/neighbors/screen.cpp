#include "neighbors/screen.hpp"

#include <cstring>

#include "base/median.hpp"
#include "data/validation.hpp"
#include "neighbors/distance.hpp"

namespace margent {
namespace {

// Rounding moves two samples by e₁ and e₂, and so their distance d by at most e = e₁ + e₂. For any
// η, (d + e)² ≤ (1 + η) d² + 2 (1 + 1/η) (e₁² + e₂²). The first part is the margin, and the second
// each sample's slack. This η balances them for neighbours in a few hundred features.
constexpr double eta = 1.0 / 256;
// Each sample is scaled to this length, so that no value overflows 16 bits and no product 32.
constexpr double rounded_length = 32'000;
// The share of a result, or of the terms of a sum, that a few steps in float can be off by.
constexpr double float_error = 5e-7;

// Samples whose squared length is outside these would overflow or vanish in float. A tiny one
// counts as 0, and a wild one is never ruled out.
constexpr double tiny_square = 1e-30;
constexpr double wild_square = 1e30;
constexpr float highest_limit = 1e37F;
constexpr float padding_offset = 3 * highest_limit;

std::vector<Index> typical_rows(std::size_t rows, std::span<const double> weights) {
  constexpr std::size_t most = 15;
  std::vector<Index> weighted = first_indices(weights.size());
  std::erase_if(weighted, [&](Index i) { return weights[i] == 0; });
  const std::size_t count = weights.empty() ? rows : weighted.size();
  std::vector<Index> picked(std::min(most, count));
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = i * count / picked.size();
  return weights.empty() ? picked : gather(weighted, picked);
}

std::size_t pairs_in(const Frame& frame) { return divide_up(frame.origin.size(), 2); }

}  // namespace

bool is_wide_and_sparse(const MatrixView& x) {
  return x.is_sparse() && x.columns() > 64 && 16 * x.entries() < x.rows() * x.columns();
}

// Medians of a few rows, which outliers cannot move.
Frame::Frame(const RowTable& x, bool sparse, const Ops& ops, std::span<const double> weights)
    : ops(ops),
      sparse(sparse),
      origin(sparse ? 0 : x.width()),
      margin(1 + 2 * float_error + (sparse ? 0 : eta)) {
  const std::vector<Index> picked = typical_rows(x.rows(), weights);
  RowTable::Scratch scratch;
  const RowList rows = sparse ? x.read(picked, scratch) : x.read_dense(picked, scratch);
  for (std::size_t i = 0; i < picked.size(); ++i) check_row(rows.row(i), picked[i]);

  Vector values;
  values.reserve(picked.size() * origin.size());
  for (std::size_t i = 0; !sparse && i < picked.size(); ++i) {
    values.append_range(rows.row(i).values);
  }
  upper_medians(values, origin);
  values.resize(picked.size());
  for (std::size_t i = 0; i < picked.size(); ++i) {
    const Row row = rows.row(i);
    values[i] = sparse ? ops.dot(row.values.data(), row.values.data(), row.values.size())
                       : total_between(row, {origin}, origin.size());
  }
  std::erase(values, 0.0);
  if (!values.empty()) {
    factor = std::ldexp(1.0, std::clamp(-std::ilogb(upper_median(values)) / 2, -160, 160));
  }
}

float Frame::limit_for(double square) const {
  return static_cast<float>(std::min<double>(margin * square, highest_limit));
}

void ScreenRows::assign(const Frame& frame, const RowTable& table, std::size_t first,
                        std::size_t count, ScreenScratch& scratch) {
  resize(frame, table, first, count);
  fill(frame, 0, count, scratch);
}

void ScreenRows::assign(const Frame& frame, const RowTable& table, Executor& executor) {
  resize(frame, table, 0, table.rows());
  const std::size_t piece = 16 * table.block_rows();
  executor.for_each_with<ScreenScratch>(
      divide_up(table.rows(), piece),
      executor.threads_for(static_cast<double>(table.rows()) * (80 + table.row_cycles(1))),
      [&](ScreenScratch& scratch, std::size_t task) {
        fill(frame, task * piece, std::min(table.rows(), (task + 1) * piece), scratch);
      });
}

void ScreenRows::resize(const Frame& frame, const RowTable& table, std::size_t first,
                        std::size_t count) {
  table_ = &table;
  first_ = static_cast<Index>(first);
  pairs_ = pairs_in(frame);
  slacks_.reserve(count);
  squares_.reserve(count);
  if (frame.sparse) return;
  values_.reserve(count * 2 * pairs_);
  scales_.reserve(count);
  offsets_.reserve(count);
}

void ScreenRows::fill(const Frame& frame, std::size_t begin, std::size_t end,
                      ScreenScratch& scratch) {
  const std::size_t padded = round_up(2 * pairs_, group_columns);
  std::fill_n(scratch.floats.reserve(padded), padded, 0.0F);
  scratch.wholes.reserve(padded);
  std::array<Index, 8> numbers{};
  for (std::size_t top = begin; top < end; top += numbers.size()) {
    std::iota(numbers.begin(), numbers.end(), static_cast<Index>(first_ + top));
    const RowList list =
        table_->read(Indices(numbers).first(std::min(numbers.size(), end - top)), scratch.rows);
    for (std::size_t i = 0; i < list.rows.size(); ++i) {
      const Row row = list.row(i);
      if (!frame.sparse) {
        round(frame, top + i, row, scratch);
        continue;
      }
      const std::size_t entries = row.values.size();
      const double square =
          frame.in_units(frame.ops.dot(row.values.data(), row.values.data(), entries));
      set_square(frame, top + i, row, square, square * 3e-16 * static_cast<double>(entries + 8));
    }
  }
}

void ScreenRows::round(const Frame& frame, std::size_t i, const Row& row, ScreenScratch& scratch) {
  const std::size_t width = frame.origin.size();
  double outside = 0;  // Of the features that the frame lacks.
  if (!row.dense) scratch.doubles.assign(width, 0);
  for (std::size_t entry = 0; !row.dense && entry < row.values.size(); ++entry) {
    const double value = row.values[entry];
    row.column(entry) < width ? scratch.doubles[row.column(entry)] = value
                              : outside += value * value;
  }
  double square = frame.ops.floats.shift_and_scale(
      row.dense ? row.values.data() : scratch.doubles.data(), frame.origin.data(), frame.factor,
      width, scratch.floats.data());
  std::int16_t* out = values_.data() + i * 2 * pairs_;
  float scale = 0;
  double error = square;  // The most that the rounding moves the row, squared.
  if (square > tiny_square && square < wild_square) {
    scale = std::sqrt(static_cast<float>(square)) * static_cast<float>(1 / rounded_length);
    const double unit = static_cast<double>(scale) * scale;
    square = unit * frame.ops.screen.round(scratch.floats.data(), 1 / scale,
                                           round_up(width, group_columns), scratch.wholes.data());
    error = unit * 0.51 * 0.51 * static_cast<double>(width);
    std::memcpy(out, scratch.wholes.data(), 2 * pairs_ * sizeof *out);
  } else {
    std::fill_n(out, 2 * pairs_, 0);
  }
  scales_.data()[i] = scale;
  square += frame.in_units(outside);
  set_square(frame, i, row, square, 2 * (1 + 1 / eta) * error + float_error * square);
}

void ScreenRows::set_square(const Frame& frame, std::size_t i, const Row& row, double square,
                            double slack) {
  if (!(square < frame.in_units(0.1 * max_magnitude * max_magnitude))) check_row(row, first_ + i);
  squares_.data()[i] = std::min(square, 1e200);
  slacks_.data()[i] = square >= wild_square ? HUGE_VAL : slack + tiny_square;
  if (!frame.sparse) {
    offsets_.data()[i] = static_cast<float>(std::max<double>(offset(i), -highest_limit));
  }
}

ScreenColumns::ScreenColumns(const Frame& frame, const RowTable& table, Executor& executor)
    : frame_(frame), slacks_(round_up(table.rows(), group_columns)), pairs_(pairs_in(frame)) {
  if (frame.sparse) {
    index(table, executor);
    return;
  }
  panels_.reserve(padded() * 2 * pairs_);
  scales_.reserve(padded());
  offsets_.reserve(padded());
  struct Packing : ScreenScratch {
    ScreenRows group;
  };
  const std::size_t piece = round_up(8 * table.block_rows(), group_columns);
  executor.for_each_with<Packing>(
      divide_up(table.rows(), piece),
      executor.threads_for(static_cast<double>(table.rows()) * (80 + 2 * table.row_cycles(1))),
      [&](Packing& own, std::size_t task) {
        const std::size_t end = std::min(table.rows(), (task + 1) * piece);
        for (std::size_t first = task * piece; first < end; first += group_columns) {
          const std::size_t count = std::min(group_columns, end - first);
          own.group.assign(frame, table, first, count, own);
          pack(own.group, first, count);
        }
      });
}

void ScreenColumns::pack(const ScreenRows& rows, std::size_t first, std::size_t count) {
  std::int16_t* panel = panels_.data() + first * 2 * pairs_;
  if (count < group_columns) std::fill_n(panel, group_columns * 2 * pairs_, 0);
  for (std::size_t k = 0; k < 2 * pairs_; k += 2) {
    for (std::size_t c = 0; c < count; ++c) {
      std::memcpy(panel + k * group_columns + 2 * c, rows.values_.data() + c * 2 * pairs_ + k,
                  2 * sizeof *panel);
    }
  }
  for (std::size_t c = 0; c < group_columns; ++c) {
    scales_.data()[first + c] = c < count ? rows.scales_.data()[c] : 0;
    offsets_.data()[first + c] = c < count ? rows.offsets_.data()[c] : padding_offset;
  }
  std::copy_n(rows.slacks_.data(), count, &slacks_[first]);
}

void ScreenColumns::index(const RowTable& table, Executor& executor) {
  ScreenRows rows;
  rows.assign(frame_, table, executor);
  std::copy_n(rows.slacks_.data(), table.rows(), slacks_.begin());
  for (Index i = 0; i < table.rows(); ++i) precise_offsets_.push_back(rows.offset(i));
  // More centres than this have enough zeros to repay an index.
  constexpr std::size_t most_turned = 64;
  if (!table.is_sparse() && table.rows() <= most_turned) return turn(table);

  const std::vector<Index> used =
      table.is_sparse() ? used_features(table.view(), first_indices(table.rows()), executor)
                        : first_indices(table.width());
  features_ = FeatureIndex(used);
  Lists<double> entries;
  entries.clear();
  RowTable::Scratch scratch;
  for (Index i = 0; i < table.rows(); ++i) {
    executor.checkpoint_at(i);
    const Row row = table.row(i, scratch);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      const double value = row.values[entry];
      if (value != 0) {
        entries.entries.push_back({features_.find(row.column(entry)), frame_.in_units(-2 * value)});
      }
    }
    entries.end_list();
  }
  holders_.invert(entries, used.size());

  // From this share of the columns on, adding a whole row beats picking out its non-zeros. The
  // shortest rows always do, as they spare a branch that cannot be predicted.
  const std::size_t least = padded() == group_columns ? 0 : std::max<std::size_t>(padded() / 6, 4);
  dense_places_.assign(used.size(), FeatureIndex::absent);
  if (least == 0) frequent_.reserve(used.size() * padded());
  for (std::size_t j = 0; j < used.size(); ++j) {
    if (holders_.starts[j + 1] - holders_.starts[j] < least) continue;
    const std::size_t start = frequent_.size();
    dense_places_[j] = static_cast<Index>(start / padded());
    frequent_.resize(start + padded());
    for (std::size_t at = holders_.starts[j]; at < holders_.starts[j + 1]; ++at) {
      frequent_[start + holders_.entries[at].key] = holders_.entries[at].value;
    }
  }
}

void ScreenColumns::turn(const RowTable& table) {
  const std::size_t stride = round_up(table.rows(), least_product_columns);
  turned_ = {turned_values_.reserve(table.width() * stride), table.width(), stride, stride};
  RowTable::Scratch scratch;
  const std::vector<Index> all = first_indices(table.rows());
  const RowList rows = table.read(all, scratch);
  std::vector<const double*> sources(stride, rows.dense(0));
  for (const Index c : all) sources[c] = rows.dense(c);
  const double gain = frame_.in_units(-2);
  for (std::size_t j = 0; j < table.width(); ++j) {
    for (std::size_t c = 0; c < stride; ++c) turned_.row(j)[c] = gain * sources[c][j];
  }
}

double ScreenColumns::row_cycles(double entries) const {
  const auto columns = static_cast<double>(padded());
  return 30 + (frame_.sparse ? columns + entries * (10 + columns / 20)
                             : columns * static_cast<double>(pairs_ + 6) / 16);
}

const float* ScreenColumns::bounds(const ScreenRows& rows, Indices listed, std::size_t first,
                                   std::size_t count, ScreenScratch& scratch) const {
  float* out = scratch.bounds.reserve(listed.size() * count);
  if (frame_.sparse) {
    for (std::size_t r = 0; r < listed.size(); ++r) {
      const Index number = rows.first_ + listed[r];
      const RowList row = rows.table_->read({&number, 1}, scratch.rows);
      scratch.doubles.assign(padded(), 0);
      if (turned_.values != nullptr) {
        frame_.ops.matrix.multiply_sparse(row, turned_,
                                          {scratch.doubles.data(), 1, turned_.columns, padded()});
      } else {
        multiply_by_index(row.row(0), scratch.doubles);
      }
      bound_products(scratch.doubles, rows.offset(listed[r]), out + r * count);
    }
    return out;
  }
  frame_.ops.screen.bound({rows.values_.data(), rows.scales_.data(), rows.offsets_.data(), pairs_},
                          listed,
                          {panels_.data() + first * 2 * pairs_, scales_.data() + first,
                           offsets_.data() + first, pairs_},
                          count, out);
  return out;
}

void ScreenColumns::multiply_by_index(const Row& row, Vector& products) const {
  for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
    const double value = row.values[entry];
    const Index j = value == 0 ? FeatureIndex::absent : features_.find(row.column(entry));
    if (j == FeatureIndex::absent) continue;
    if (dense_places_[j] != FeatureIndex::absent) {
      frame_.ops.add_scaled(value, &frequent_[dense_places_[j] * padded()], products.data(),
                            padded());
      continue;
    }
    const auto* end = holders_.entries.data() + holders_.starts[j + 1];
    for (const auto* holder = holders_.entries.data() + holders_.starts[j]; holder != end;
         ++holder) {
      products[holder->key] += value * holder->value;
    }
  }
}

void ScreenColumns::bound_products(const Vector& products, double offset, float* out) const {
  const std::size_t columns = precise_offsets_.size();
  for (std::size_t c = 0; c < columns; ++c) {
    out[c] = static_cast<float>(
        std::max<double>(-highest_limit, offset + precise_offsets_[c] + products[c]));
  }
  std::fill(out + columns, out + padded(), padding_offset);
}

}  // namespace margent
