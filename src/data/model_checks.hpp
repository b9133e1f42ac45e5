// The checks that every kind of model makes on its parts.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "base/index.hpp"
#include "base/message.hpp"

namespace margent {

inline void require_of_model(bool holds, std::string_view rule) {
  if (!holds) throw DataError(message("the model is not valid: ", rule));
}

inline bool all_finite(std::span<const double> values) {
  // Only an infinity or a NaN leaves anything after multiplying by 0.
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                               [](double value) { return value * 0; }) == 0;
}

template <class T>
bool rises(const std::vector<T>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

inline void check_class_ranks(std::vector<Index> ranks, std::size_t classes) {
  std::ranges::sort(ranks);
  require_of_model(ranks.empty() || ranks == first_indices(classes),
                   "its ranks must put the classes in an order");
}

}  // namespace margent
