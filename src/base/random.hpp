// Seeded shuffling that gives the same order on every platform, which std::shuffle does not.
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

/// The same for a shuffle on every pass, where a Mersenne twister would cost more than the pass.
/// It draws from SplitMix64.
template <class T>
void shuffle_quickly(std::span<T> items, std::uint64_t seed) {
  const auto mix = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31U);
  };
  std::uint64_t state = mix(seed);
  for (std::uint64_t left = items.size(); left > 1; --left) {
    state += 0x9E3779B97F4A7C15;
    std::swap(items[left - 1], items[((mix(state) >> 32U) * left) >> 32U]);
  }
}

}  // namespace margent
