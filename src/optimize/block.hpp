// A working set: the dual problem over a few variables, with their kernel values in memory.
#pragma once

#include <cstdint>
#include <vector>

#include "compute/blocks.hpp"
#include "optimize/dual_problem.hpp"

namespace margent {

template <class T>
struct Block {
  Gram<T> gram;
  std::vector<double> scores;
  std::vector<double> values;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<std::uint8_t> group;

  void reserve(std::size_t count) {
    resize(count);
    resize(0);
  }

  void resize(std::size_t count) {
    for (std::vector<double>* array : {&scores, &values, &lower, &upper}) array->resize(count);
    group.resize(count);
  }

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] const T* row(std::size_t i) const { return gram.row(i); }
  [[nodiscard]] bool can_rise(std::size_t i) const { return values[i] < upper[i]; }
  [[nodiscard]] bool can_fall(std::size_t i) const { return values[i] > lower[i]; }

  [[nodiscard]] GroupExtremes extremes() const {
    Extremes first;
    Extremes second;
    for (std::size_t i = 0; i < size(); ++i) {
      if (group[i] == 0) {
        first.include(scores[i], can_rise(i), can_fall(i));
      } else {
        second.include(scores[i], can_rise(i), can_fall(i));
      }
    }
    return {first, second};
  }
};

}  // namespace margent
