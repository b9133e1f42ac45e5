// Where a learner enters the parts of a score.
#pragma once

#include "margent/explanation.hpp"
#include "online/memory.hpp"

namespace margent {

struct Ledger {
  Tally& tally;
  double now;
  double share = 1;  ///< Multiplies all that is entered.

  [[nodiscard]] Ledger times(double factor) const { return {tally, now, share * factor}; }

  void add_bias(double bias) const { tally.bias += share * bias; }
  void add(const Record& sample, double weight, double factor = 1, double distance = NAN) const {
    if (share * weight == 0) return;
    tally.votes.push_back(
        {sample.id, share * weight, factor, sample.target, distance, now - sample.date});
  }
};

}  // namespace margent
