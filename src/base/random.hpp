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

}  // namespace margent
