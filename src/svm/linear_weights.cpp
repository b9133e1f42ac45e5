#include "svm/linear_weights.hpp"

#include "data/feature_index.hpp"

namespace margent {
namespace {

/// One feature's share of Σ β (x - origin).
struct Tally {
  double origin = 0;
  double sum = 0;
  double covered = 0;  ///< Σ β over the vectors in which the feature is not zero.
  bool touched = false;
};

}  // namespace

Matrix sum_linear_weights(const SvmParts& parts) {
  const MatrixView vectors = parts.support_vectors.view();
  const std::vector<Index> features = used_features(vectors, first_indices(vectors.rows()));
  const FeatureIndex slots(features);
  // Where Σβ = 0 any origin gives the same w, and one among the data keeps the terms small.
  const bool shift = parts.options.type != SvmType::one_class;

  std::vector<double> values;
  std::vector<std::int32_t> indices;
  std::vector<std::int64_t> starts{0};
  std::vector<Tally> tallies(features.size());
  RowBuffer buffer;
  for (const Machine& machine : parts.machines) {
    std::vector<Index> touched;
    double total = 0;
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      const Row row = vectors.row(machine.vectors[i], buffer);
      total += machine.coefficients[i];
      for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
        if (row.values[entry] == 0) continue;
        const Index slot = slots.find(row.column(entry));
        Tally& tally = tallies[slot];
        if (!std::exchange(tally.touched, true)) touched.push_back(slot);
        if (shift && i == 0) tally.origin = row.values[entry];
        tally.sum += machine.coefficients[i] * (row.values[entry] - tally.origin);
        tally.covered += machine.coefficients[i];
      }
    }
    std::sort(touched.begin(), touched.end());
    for (const Index slot : touched) {
      const Tally tally = std::exchange(tallies[slot], {});
      values.push_back(tally.sum - tally.origin * (total - tally.covered));
      indices.push_back(static_cast<std::int32_t>(features[slot]));
    }
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  return Matrix::sparse(std::move(values), std::move(indices), std::move(starts), parts.features);
}

}  // namespace margent
