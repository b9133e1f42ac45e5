#include "pipeline/survey.hpp"

#include "data/feature_index.hpp"
#include "data/validation.hpp"

namespace margent {

Survey survey_features(const MatrixView& x, std::span<const double> weights) {
  check_rows(x);
  check_weights(weights, x.rows());
  const auto weight_of = [&](Index row) { return weights.empty() ? 1 : weights[row]; };
  std::vector<Index> present = first_indices(x.rows());
  std::erase_if(present, [&](Index row) { return weight_of(row) == 0; });

  Survey survey;
  const Execution unwatched;
  Executor executor(unwatched);
  survey.features = used_features(x, present, executor);
  survey.statistics.resize(survey.features.size());
  const FeatureIndex slots(survey.features);
  RowBuffer buffer;
  double rows = 0;
  for (const Index i : present) {
    const Row row = x.row(i, buffer);
    rows += weight_of(i);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (row.values[entry] != 0) {
        survey.statistics[slots.find(row.column(entry))].add(row.values[entry], weight_of(i));
      }
    }
  }
  for (Statistics& feature : survey.statistics) {
    survey.density += feature.count / rows / static_cast<double>(survey.features.size());
    survey.mostly_zero.push_back(2 * feature.count < rows);
    if (feature.count < rows) feature.add(0, rows - feature.count);
  }
  return survey;
}

}  // namespace margent
