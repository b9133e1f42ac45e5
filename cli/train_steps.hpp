// Fits what comes before the learner of margent train, to all the rows or to one training fold.
#pragma once

#include "margent/tuning.hpp"
#include "training_set.hpp"

namespace margent::cli {

class TrainSteps {
 public:
  /// It checks the options, and reads the file of stop words.
  explicit TrainSteps(TrainArguments arguments);

  /// A model that lacks only its learner, and what that learns from. Unless `for_folds` is to
  /// follow, it takes the features out of `set`.
  [[nodiscard]] PreparedTable fit(TrainingSet& set) const;
  /// The same, with the steps of an earlier model.
  [[nodiscard]] PreparedTable repeat(TrainingSet& set, const Model& earlier) const;

  /// Refits the steps of `model`, which `fit` gave. It is empty if they learn nothing from the
  /// rows.
  [[nodiscard]] Preparation for_folds(const TrainingSet& set, const Model& model) const;

 private:
  /// With no `rows`, it is fitted to all.
  [[nodiscard]] PreparedTable fit_to(const TrainingSet& set, Matrix x,
                                     std::span<const std::uint32_t> rows) const;
  [[nodiscard]] PreparedTable fit_text_to(const SampleFile& samples,
                                          std::span<const std::uint32_t> rows) const;

  TrainArguments arguments_;
  TextOptions text_;
  std::optional<PcaOptions> pca_;
  std::string scale_;
};

}  // namespace margent::cli
