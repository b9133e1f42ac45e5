// Samples in numbered slots, laid out so that one can be compared with all of them quickly.
//
// The first features are dense, and stored in panels. Any others, which only wide sparse data has,
// are the tail: they are stored as lists, and meet through an inverted index.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/index.hpp"
#include "compute/blocks.hpp"
#include "margent/matrix.hpp"
#include "online/archive.hpp"

namespace margent {

struct TailEntry {
  Index feature;
  double value;

  bool operator==(const TailEntry&) const = default;
};

/// One sample's features, unscaled.
struct Point {
  std::vector<double> dense;
  std::vector<TailEntry> tail;  ///< The non-zeros, by rising feature.
  double serial = 0;            ///< Its place in the stream, for kernels that prefer the recent.

  /// Keeps the number of dense features.
  void assign(const Row& row);

  bool operator==(const Point&) const = default;
};

class Points {
 public:
  Points(std::size_t slots, std::size_t width);

  /// A multiple of `point_padding`.
  [[nodiscard]] std::size_t slots() const { return serials_.size(); }
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const double* panels() const { return panels_.data(); }
  [[nodiscard]] const double* serials() const { return serials_.data(); }

  [[nodiscard]] std::size_t tail_entries() const { return tail_entries_; }
  /// Adds to each slot's element the product of its tail and this one, summed by rising feature.
  void multiply_tails(std::span<const TailEntry> tail, double* products) const;
  /// The sum of the squares of each slot's tail.
  [[nodiscard]] const double* tail_squares() const { return tail_squares_.data(); }

  /// The slot must be clear.
  void set(Index slot, const Point& point);
  void get(Index slot, Point& point) const;
  /// Leaves no trace of the sample.
  void clear(Index slot);

  /// Adds dense features that are zero in every slot.
  void widen(std::size_t width);

  void transfer(Archive& archive, std::size_t features);

 private:
  struct Holder {
    Index feature;
    Index slot;
    double value;
  };

  [[nodiscard]] std::size_t bucket_of(Index feature) const {
    return (feature ^ (feature >> 13U) * 40503U) & (buckets_.size() - 1);
  }
  [[nodiscard]] double* column(Index slot) const {
    return panels_.data() + (slot - slot % point_panel) * width_ + slot % point_panel;
  }
  void link_tail(Index slot);
  void clear_tail(Index slot);
  void transfer_tails(Archive& archive, std::size_t features);

  std::size_t width_ = 0;
  Buffer<double> panels_;
  std::vector<double> serials_;
  std::vector<double> tail_squares_;
  std::vector<std::vector<TailEntry>> tails_;
  std::vector<std::vector<Holder>> buckets_;  ///< The inverted index, as a hash table.
  std::size_t tail_entries_ = 0;
};

/// How many of the features to store as dense, if a typical sample has values for `entries`.
std::size_t dense_features_for(std::size_t features, std::size_t entries);

double sum_of_squares(std::span<const TailEntry> tail);

}  // namespace margent
