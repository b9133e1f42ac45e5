#include "report/sample.hpp"

#include "base/random.hpp"

namespace margent {

std::vector<Index> spread_rows(std::size_t rows, std::size_t most) {
  std::vector<Index> chosen = first_indices(std::min(rows, most));
  QuickRandom random(0);
  for (std::size_t i = 0; rows > most && i < most; ++i) {
    const std::size_t first = i * rows / most;
    chosen[i] = static_cast<Index>(first + random.bits() % ((i + 1) * rows / most - first));
  }
  return chosen;
}

SampleOfRows::SampleOfRows(const Model& model, const TrainingData& data, Indices rows,
                           const Execution& execution)
    : x_(Matrix::copy_rows(data.x, rows)) {
  if (std::optional<Matrix> prepared = model.prepare(x_.view(), execution)) {
    x_ = std::move(*prepared);
  }
  if (!data.y.empty()) y_ = gather(data.y, rows);
  if (!data.weights.empty()) weights_ = gather(data.weights, rows);
}

Model learner_of(const Model& model) {
  return {.svm = model.svm,
          .linear = model.linear,
          .kmeans = model.kmeans,
          .neighbors = model.neighbors};
}

double prediction_work(const Model& model) {
  constexpr std::size_t per_kernel_value = 20;
  const auto work_of = [](const Matrix& vectors) {
    return static_cast<double>(vectors.values().size() + per_kernel_value * vectors.rows());
  };
  if (model.kmeans) return work_of(model.kmeans.parts().centres);
  if (model.linear) {
    return work_of(model.linear.parts().weights) + work_of(model.linear.parts().vectors);
  }
  if (model.neighbors) {
    // Over a few features, a tree finds them.
    const NeighborsParts& parts = model.neighbors.parts();
    return std::min(static_cast<double>(parts.samples.values().size()),
                    1e4 * std::exp2(static_cast<double>(parts.features) / 2));
  }
  const SvmParts& parts = model.svm.parts();
  const std::size_t terms = parts.support_rows.size() * parts.classes.size();
  const bool is_one_plane =
      parts.options.kernel.type == KernelType::linear && parts.machines.size() == 1;
  return is_one_plane ? static_cast<double>(parts.features)
                      : work_of(parts.support_vectors) + static_cast<double>(terms);
}

}  // namespace margent
