#include "svm/voting.hpp"

#include <cmath>

#include "data/ties.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

void label_by_sign(const SvmParts& parts, const OutputBlock& block, std::span<double> labels) {
  const bool one_class = parts.options.type == SvmType::one_class;
  const std::array choices{one_class ? -1 : parts.classes[0], one_class ? 1 : parts.classes[1]};
  const bool zero_is_second = one_class || Ties{parts.class_ranks}.zero_favours_second(0, 1, 2);
  for (std::size_t c = 0; c < block.rows.size(); ++c) {
    const double value = block.values[c];
    const bool sure =
        block.row_errors.empty() || std::abs(value) > block.output_errors[0] * block.row_errors[c];
    labels[block.rows[c]] = sure ? choices[zero_is_second ? value >= 0 : value > 0] : NAN;
  }
}

void label_by_votes(const SvmParts& parts, const OutputBlock& block, std::span<double> labels) {
  const std::size_t classes = parts.classes.size();
  const std::size_t count = block.rows.size();
  const Ties ties{parts.class_ranks};
  std::vector<double> row_errors(block.row_errors.begin(), block.row_errors.end());
  row_errors.resize(count);
  // The contests that each class has surely won, and surely lost.
  std::vector<double> wins(classes * count);
  std::vector<double> losses(classes * count);
  std::vector<double> outcome(count);
  for_each_pair(classes, [&](std::size_t machine, std::size_t first, std::size_t second) {
    const double* values = block.values + machine * block.stride;
    const double error = block.output_errors.empty() ? 0 : block.output_errors[machine];
    const auto tally = [&](std::size_t winner, std::size_t loser) {
      for (std::size_t c = 0; c < count; ++c) wins[winner * count + c] += outcome[c];
      for (std::size_t c = 0; c < count; ++c) losses[loser * count + c] += outcome[c];
    };
    const bool mirrored = ties.zero_favours_second(first, second, classes);
    const double sign = mirrored ? -1 : 1;
    const auto [strict, favoured] = mirrored ? std::pair(first, second) : std::pair(second, first);
    for (std::size_t c = 0; c < count; ++c) {
      outcome[c] = sign * values[c] > error * row_errors[c] ? 1 : 0;
    }
    tally(strict, favoured);
    for (std::size_t c = 0; c < count; ++c) {
      outcome[c] = sign * values[c] <= -error * row_errors[c] ? 1 : 0;
    }
    tally(favoured, strict);
  });

  for (std::size_t c = 0; c < count; ++c) {
    const std::size_t leader = ties.best(&wins[c], classes, count);
    bool sure = true;
    for (std::size_t k = 0; k < classes; ++k) {
      const double most_wins = static_cast<double>(classes - 1) - losses[k * count + c];
      sure &=
          k == leader || most_wins + (ties.precedes(k, leader) ? 1 : 0) <= wins[leader * count + c];
    }
    labels[block.rows[c]] = sure ? parts.classes[leader] : NAN;
  }
}

}  // namespace

void elect_labels(const SvmParts& parts, const OutputBlock& block, std::span<double> labels) {
  parts.machines.size() == 1 ? label_by_sign(parts, block, labels)
                             : label_by_votes(parts, block, labels);
}

void score_classes(std::size_t classes, const OutputBlock& block, std::span<double> scores) {
  std::vector<double> confidence(classes);
  for (std::size_t c = 0; c < block.rows.size(); ++c) {
    score_votes(scores.subspan(block.rows[c] * classes, classes), confidence,
                [&](std::size_t machine, std::size_t /*first*/, std::size_t /*second*/) {
                  return block.values[machine * block.stride + c];
                });
  }
}

}  // namespace margent
