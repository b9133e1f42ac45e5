// The plane that a picture shows, and the way from the samples on to it and back.
#pragma once

#include <array>

#include "report/sample.hpp"

namespace margent {

using Spot = std::array<double, 2>;

class View {
 public:
  /// The plane of sparse data leans along no more than these, since `lift` pays for each.
  static constexpr std::size_t most_sparse_features = 256;

  /// Chooses the plane that suits these rows. The arguments must outlive the view.
  View(const Model& model, const TrainingData& data, Indices rows, const Execution& execution);

  [[nodiscard]] bool is_projection() const { return model_.features() > 2; }
  [[nodiscard]] double variance_share() const { return variance_share_; }
  /// The chosen rows.
  [[nodiscard]] TrainingData seen() const { return sample_.data(); }
  /// Where they are. With one feature, the second coordinate is 0.
  [[nodiscard]] const std::vector<Spot>& spots() const { return spots_; }

  /// Where points are that have been through the model's steps. It is empty if they cannot be
  /// taken back through them.
  [[nodiscard]] std::vector<Spot> place(const MatrixView& seen) const;
  /// What the learner sees at these spots.
  [[nodiscard]] Matrix lift(std::span<const Spot> spots) const;

 private:
  void find_axes();
  [[nodiscard]] Matrix narrowed(const MatrixView& seen) const;

  const Model& model_;
  const Execution& execution_;
  SampleOfRows sample_;
  std::vector<Spot> spots_;
  /// The features that the plane of sparse data leans along. All others are 0 on it.
  std::vector<Index> kept_;
  std::optional<Pca> axes_;
  double variance_share_ = 1;
};

}  // namespace margent
