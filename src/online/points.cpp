#include "online/points.hpp"

#include <bit>

namespace margent {

std::size_t dense_features_for(std::size_t features, std::size_t entries) {
  // Panels are the faster up to this width, or this sparsity. Even wide data gets a few, because
  // only they have a scale each, and measurements usually come before words.
  constexpr std::size_t narrow = 256;
  constexpr std::size_t sparsity = 8;
  constexpr std::size_t least = 32;
  return features <= narrow || features / sparsity <= entries ? features : least;
}

double sum_of_squares(std::span<const TailEntry> tail) {
  double sum = 0;
  for (const TailEntry& entry : tail) sum += entry.value * entry.value;
  return sum;
}

void Point::assign(const Row& row) {
  tail.clear();
  if (row.dense && row.values.size() == dense.size()) {
    std::ranges::copy(row.values, dense.begin());
    return;
  }
  std::ranges::fill(dense, 0);
  for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
    const std::size_t feature = row.column(entry);
    if (feature < dense.size()) {
      dense[feature] = row.values[entry];
    } else if (row.values[entry] != 0) {
      tail.push_back({static_cast<Index>(feature), row.values[entry]});
    }
  }
}

Points::Points(std::size_t slots, std::size_t width)
    : serials_(round_up(slots, point_padding)),
      tail_squares_(serials_.size()),
      tails_(serials_.size()) {
  widen(width);
}

void Points::multiply_tails(std::span<const TailEntry> tail, double* products) const {
  if (tail_entries_ == 0) return;
  for (const auto& [feature, value] : tail) {
    for (const Holder& holder : buckets_[bucket_of(feature)]) {
      if (holder.feature == feature) products[holder.slot] += value * holder.value;
    }
  }
}

void Points::set(Index slot, const Point& point) {
  double* values = column(slot);
  for (std::size_t feature = 0; feature < width_; ++feature) {
    values[feature * point_panel] = point.dense[feature];
  }
  serials_[slot] = point.serial;
  if (point.tail.empty()) return;
  tails_[slot] = point.tail;
  link_tail(slot);
}

void Points::link_tail(Index slot) {
  if (tails_[slot].empty()) return;
  buckets_.resize(std::bit_ceil(std::clamp<std::size_t>(64 * slots(), 1U << 13U, 1U << 20U)));
  for (const auto& [feature, value] : tails_[slot]) {
    buckets_[bucket_of(feature)].push_back({feature, slot, value});
  }
  tail_squares_[slot] = sum_of_squares(tails_[slot]);
  tail_entries_ += tails_[slot].size();
}

void Points::get(Index slot, Point& point) const {
  const double* values = column(slot);
  for (std::size_t feature = 0; feature < width_; ++feature) {
    point.dense[feature] = values[feature * point_panel];
  }
  point.tail = tails_[slot];
  point.serial = serials_[slot];
}

void Points::clear(Index slot) {
  double* values = column(slot);
  for (std::size_t feature = 0; feature < width_; ++feature) values[feature * point_panel] = 0;
  serials_[slot] = 0;
  clear_tail(slot);
}

void Points::clear_tail(Index slot) {
  for (const TailEntry& entry : tails_[slot]) {
    std::vector<Holder>& bucket = buckets_[bucket_of(entry.feature)];
    bucket.erase(
        std::ranges::find_if(bucket, [&](const Holder& holder) { return holder.slot == slot; }));
    // A word that was common once must not keep its memory for ever.
    if (bucket.capacity() > 4 * bucket.size() + 8) bucket.shrink_to_fit();
  }
  tail_entries_ -= tails_[slot].size();
  tail_squares_[slot] = 0;
  std::vector<TailEntry>().swap(tails_[slot]);
}

void Points::widen(std::size_t width) {
  Buffer<double> wider;
  std::fill_n(wider.reserve(slots() * width), slots() * width, 0);
  for (std::size_t first = 0; first < slots(); first += point_panel) {
    std::copy_n(panels() + first * width_, point_panel * width_, wider.data() + first * width);
  }
  panels_ = std::move(wider);
  width_ = width;
}

void Points::transfer(Archive& archive, std::size_t features) {
  archive.array(std::span(panels_.data(), slots() * width_));
  archive.array(serials_);
  if (features > width_) transfer_tails(archive, features);
}

void Points::transfer_tails(Archive& archive, std::size_t features) {
  for (Index slot = 0; slot < slots(); ++slot) {
    if (archive.is_reading()) clear_tail(slot);
    std::vector<TailEntry>& tail = tails_[slot];
    std::size_t size = tail.size();
    archive.bounded(size, archive.unread() / sizeof(double));
    tail.resize(size);
    std::size_t least = width_;
    for (auto& [feature, value] : tail) {
      archive(feature, value);
      archive.require(feature >= least && feature < features);
      least = feature + std::size_t{1};
    }
    if (!archive.ok()) tail.clear();
    if (archive.is_reading()) link_tail(slot);
  }
}

}  // namespace margent
