// The type that numbers samples, and arithmetic on counts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace margent {

using Index = std::uint32_t;
using Indices = std::span<const Index>;

constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit;
}

constexpr std::size_t round_up(std::size_t count, std::size_t unit) {
  return divide_up(count, unit) * unit;
}

/// 0, 1, ... count - 1.
inline std::vector<Index> first_indices(std::size_t count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), Index{0});
  return indices;
}

/// Piece number `piece` of `all`, cut into pieces of `size`. The last may be shorter.
template <class T>
std::span<T> piece_of(std::span<T> all, std::size_t piece, std::size_t size) {
  return all.subspan(piece * size, std::min(size, all.size() - piece * size));
}

/// values[positions[0]], values[positions[1]], ...
template <class Values>
auto gather(const Values& values, Indices positions) {
  std::vector<typename Values::value_type> picked(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) picked[i] = values[positions[i]];
  return picked;
}

}  // namespace margent
