// Keeps the votes on the latest predictions until their labels come, and finds them again by the
// sample's features. Judged on fresh votes instead, a voter would seem to have known the recent
// labels, and the shortest memory would always win.
#pragma once

#include <bit>
#include <vector>

#include "online/points.hpp"

namespace margent {

class BallotBox {
 public:
  static constexpr std::size_t capacity = 1024;

  explicit BallotBox(std::size_t voters) : voters_(voters), keys_(capacity) {}

  /// The new classes get a margin of -1.
  void reserve(std::size_t classes) {
    if (classes == classes_) return;
    std::vector<float> wider(capacity * voters_ * classes, -1);
    for (std::size_t row = 0; row < capacity * voters_; ++row) {
      std::copy_n(margins_.begin() + row * classes_, classes_, wider.begin() + row * classes);
    }
    margins_ = std::move(wider);
    classes_ = classes;
  }

  void put(const Point& x, std::span<const double> ballot) {
    next_ %= capacity;
    std::ranges::copy(ballot, margins_.begin() + next_ * ballot.size());
    keys_[next_++] = key_of(x);
  }

  /// Takes out the latest ballot on this sample, and returns false if there is none.
  bool take(const Point& x, std::span<double> ballot) {
    const std::uint64_t key = key_of(x);
    for (std::size_t age = 1; age <= capacity; ++age) {
      const std::size_t place = (next_ + capacity - age) % capacity;
      if (keys_[place] != key) continue;
      keys_[place] = 0;
      std::copy_n(margins_.begin() + place * ballot.size(), ballot.size(), ballot.begin());
      return true;
    }
    return false;
  }

  void transfer(Archive& archive) {
    archive.bounded(next_, capacity);
    archive.array(keys_);
    archive.array(margins_);
  }

 private:
  /// Never 0. Zeros are left out, so that new features do not change a key.
  static std::uint64_t key_of(const Point& x) {
    std::uint64_t key = 0;
    const auto mix = [&](std::uint64_t feature, double value) {
      const std::uint64_t bits = std::bit_cast<std::uint64_t>(value) + feature;
      if (value != 0) key = std::rotl((key ^ bits) * 0x9E3779B97F4A7C15U, 29);
    };
    for (std::size_t feature = 0; feature < x.dense.size(); ++feature) {
      mix(feature, x.dense[feature]);
    }
    for (const auto& [feature, value] : x.tail) mix(feature, value);
    return key | 1U;
  }

  std::size_t voters_;
  std::size_t classes_ = 0;
  std::size_t next_ = 0;
  std::vector<std::uint64_t> keys_;
  std::vector<float> margins_;
};

}  // namespace margent
