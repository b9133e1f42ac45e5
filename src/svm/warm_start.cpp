#include "svm/warm_start.hpp"

#include <unordered_map>

#include "svm/pairs.hpp"

namespace margent {
namespace {

const Machine* machine_between(const SvmParts& parts, double first_label, double second_label) {
  if (parts.classes.empty()) return parts.machines.data();
  const auto place = [&](double label) -> std::size_t {
    return std::ranges::find(parts.classes, label) - parts.classes.begin();
  };
  const std::size_t count = parts.classes.size();
  const std::size_t first = place(first_label);
  const std::size_t second = place(second_label);
  if (first == count || second == count) return nullptr;
  return &parts.machines[pair_number(count, first, second)];
}

/// Coefficients at their bound follow C. Where few are, a larger C hardly moves the solution.
double factor_for(const Machine& machine, const SvmOptions& earlier, const SvmOptions& options) {
  const double ratio = options.c / earlier.c;
  if (!std::isnormal(ratio) || options.type == SvmType::nu_svc ||
      options.type == SvmType::one_class) {
    return 1;
  }
  const std::size_t bounded = std::ranges::count_if(
      machine.coefficients, [&](double beta) { return std::abs(beta) >= earlier.c; });
  return 4 * bounded > machine.coefficients.size() ? ratio : 1;
}

}  // namespace

std::vector<double> earlier_coefficients(const SvmParts& earlier, const SvmOptions& options,
                                         const Task& task, double first_label,
                                         double second_label) {
  const Machine* machine = machine_between(earlier, first_label, second_label);
  if (machine == nullptr) return {};
  const double factor = factor_for(*machine, earlier.options, options);
  std::unordered_map<Index, double> by_row;
  for (std::size_t i = 0; i < machine->vectors.size(); ++i) {
    by_row[earlier.support_rows[machine->vectors[i]]] = factor * machine->coefficients[i];
  }

  std::vector<double> start(task.rows.size());
  for (std::size_t i = 0; i < start.size(); ++i) {
    if (const auto found = by_row.find(task.rows[i]); found != by_row.end()) {
      start[i] = found->second;
    }
  }
  return start;
}

}  // namespace margent
