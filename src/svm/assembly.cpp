#include "svm/assembly.hpp"

#include <iterator>

namespace margent {

void number_support_vectors(SvmParts& parts, std::span<const std::vector<Index>> groups,
                            std::size_t rows) {
  std::vector<Index> number(rows);  // First a flag, and then the support vector's number.
  for (const Machine& machine : parts.machines) {
    for (const Index row : machine.vectors) number[row] = 1;
  }
  for (const std::vector<Index>& group : groups) {
    const std::size_t before = parts.support_rows.size();
    std::ranges::copy_if(group, std::back_inserter(parts.support_rows),
                         [&](Index row) { return number[row] != 0; });
    if (is_classifier(parts.options.type)) {
      parts.support_per_class.push_back(static_cast<Index>(parts.support_rows.size() - before));
    }
  }
  for (Index i = 0; i < parts.support_rows.size(); ++i) number[parts.support_rows[i]] = i;
  for (Machine& machine : parts.machines) machine.vectors = gather(number, machine.vectors);
}

FitSummary summary_of(std::span<const Machine> machines, double seconds) {
  FitSummary total{.seconds = seconds};
  for (const Machine& machine : machines) {
    total.reason = std::max(total.reason, machine.summary.reason);
    total.iterations += machine.summary.iterations;
    total.objective += machine.summary.objective;
    total.gap = std::max(total.gap, machine.summary.gap);
  }
  return total;
}

}  // namespace margent
