// Seeded draws and shuffles that are the same on every platform, which the standard ones are not.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <utility>

namespace margent {

template <class T>
void shuffle(std::span<T> items, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[random() % left]);
  }
}

/// SplitMix64, for where starting a Mersenne twister would cost more than the work.
class QuickRandom {
 public:
  explicit QuickRandom(std::uint64_t seed) : state_(mix(seed)) {}

  std::uint64_t bits() { return mix(state_ += 0x9E3779B97F4A7C15); }
  /// From 0 to under 1.
  double share() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

/// For a shuffle on every pass.
template <class T>
void shuffle_quickly(std::span<T> items, std::uint64_t seed) {
  QuickRandom random(seed);
  for (std::uint64_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[((random.bits() >> 32U) * left) >> 32U]);
  }
}

}  // namespace margent
