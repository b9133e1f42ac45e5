// The hot loops that rule out most pairs of samples, by distances between 16-bit roundings of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/index.hpp"

namespace margent {

/// Rounded columns are stored this many to a group, two features of each at a time.
inline constexpr std::size_t group_columns = 16;

/// Sample i is scales[i] times its whole numbers, which come in `pairs` pairs.
struct Rounded {
  const std::int16_t* values = nullptr;
  const float* scales = nullptr;
  const float* offsets = nullptr;
  std::size_t pairs = 0;
};

/// The least of some bounds, its place, and the least of the others.
struct TwoLeast {
  float first;
  float second;
  Index place;
};

/// Counts are multiples of `group_columns`, and arrays of floats are aligned.
struct ScreenOps {
  /// out = gain × x, to the nearest whole numbers. Returns the sum of their squares.
  std::int32_t (*round)(const float* x, float gain, std::size_t count, std::int16_t* out);

  /// out[r × count + c] = both offsets - 2 × the product of the listed row r and column c.
  void (*bound)(const Rounded& rows, Indices listed, const Rounded& columns, std::size_t count,
                float* out);

  /// Writes each i with bounds[i] ≤ limit to `found`. Returns how many.
  std::size_t (*find_within)(const float* bounds, std::size_t count, float limit, Index* found);

  /// For each of `rows` rows of `count` bounds.
  void (*two_least)(const float* bounds, std::size_t rows, std::size_t count, TwoLeast* out);
};

}  // namespace margent
