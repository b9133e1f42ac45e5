// Which class wins when the numbers do not say.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace margent {

/// The rules are LIBSVM's and LIBLINEAR's: the earlier class wins a tie of votes or scores, and the
/// later one a decision value of exactly 0. With no ranks the order is that of the labels, and of
/// just two classes the second needs a positive value.
struct Ties {
  std::span<const std::uint32_t> ranks = {};

  [[nodiscard]] bool precedes(std::size_t a, std::size_t b) const {
    return ranks.empty() ? a < b : ranks[a] < ranks[b];
  }

  [[nodiscard]] bool zero_favours_second(std::size_t first, std::size_t second,
                                         std::size_t classes) const {
    return ranks.empty() ? classes > 2 : precedes(first, second);
  }

  /// `value` is positive for the second class.
  [[nodiscard]] bool second_wins(double value, std::size_t first, std::size_t second,
                                 std::size_t classes) const {
    return value > 0 || (value == 0 && zero_favours_second(first, second, classes));
  }

  /// The class with the highest of the scores, which lie `stride` apart.
  [[nodiscard]] std::size_t best(const double* scores, std::size_t classes,
                                 std::size_t stride = 1) const {
    std::size_t leader = 0;
    for (std::size_t k = 1; k < classes; ++k) {
      const double lead = scores[k * stride] - scores[leader * stride];
      if (lead > 0 || (lead == 0 && precedes(k, leader))) leader = k;
    }
    return leader;
  }
};

}  // namespace margent
