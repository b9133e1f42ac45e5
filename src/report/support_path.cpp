// Counts the support vectors as C changes.
#include "data/validation.hpp"
#include "margent/picture.hpp"
#include "report/sample.hpp"

namespace margent {

SupportPath support_path_of(const Model& model, const TrainingData& data,
                            const Execution& execution) {
  constexpr std::size_t most_rows = 1000;
  if (!model.svm) return {};
  const SvmParts& parts = model.svm.parts();
  SvmOptions options = parts.options;
  if (!uses_c(options.type) || std::isinf(options.c) ||
      options.kernel.type == KernelType::precomputed) {
    return {};
  }
  check_training_data(data, "label or target", false);
  std::vector<Index> rows = spread_rows(data.x.rows(), most_rows);
  std::erase_if(rows, [&](Index row) { return !data.weights.empty() && data.weights[row] == 0; });
  const SampleOfRows sample(model, data, rows, execution);
  TrainingData seen = sample.data();

  // The sample may lack a class that has a weight, so the classes' factors go into the rows'.
  std::vector<double> weights(std::from_range, seen.weights);
  weights.resize(rows.size(), 1);
  std::vector<double> heard;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto place = std::ranges::find(parts.classes, seen.y[i]);
    if (place != parts.classes.end()) {
      weights[i] *= parts.class_factors[place - parts.classes.begin()];
    }
    if (weights[i] > 0) heard.push_back(seen.y[i]);
  }
  if (heard.empty() || std::ranges::min(heard) == std::ranges::max(heard)) return {};
  seen.weights = weights;
  options.class_weights.clear();
  options.balance_classes = options.probability = false;
  options.time_limit.reset();
  options.max_iterations = 100 * rows.size();

  SupportPath path{.rows = rows.size()};
  SvmModel last;
  for (int power = -6; power <= 6; power += 2) {
    options.c = std::ldexp(parts.options.c, power);
    last = fit_svm(seen, options, execution, last ? &last : nullptr);
    if (last.parts().summary.reason == StopReason::iteration_limit) break;
    path.cs.push_back(options.c);
    path.support_vectors.push_back(last.parts().support_rows.size());
  }
  return path;
}

}  // namespace margent
