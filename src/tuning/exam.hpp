// The folds that settings are judged on, with their features, and the marking of predictions.
#pragma once

#include <memory>
#include <vector>

#include "base/executor.hpp"
#include "base/index.hpp"
#include "margent/tuning.hpp"

namespace margent {

/// The score on one fold's test rows.
struct Mark {
  double score = 0;
  /// Roughly, the standard deviation of the score over other samples of as many rows.
  double noise = 0;
};

/// What a model says of a fold's test rows. `values` are two classes' decision values.
struct Answers {
  std::vector<double> predictions;
  std::vector<double> values = {};
};

class Exam {
 public:
  /// The arguments must outlive the exam. Throws `OptionError` or `DataError`.
  Exam(const TrainingData& data, const TuningOptions& options, const Preparation& prepare,
       Executor& executor);

  /// The same with only some rows, drawn evenly from the classes.
  [[nodiscard]] Exam sample(std::size_t rows) const;

  [[nodiscard]] const TuningOptions& options() const { return *options_; }
  [[nodiscard]] Scoring scoring() const { return scoring_; }
  [[nodiscard]] std::span<const double> y() const { return data_->y; }
  /// Rising. Empty for a regression.
  [[nodiscard]] const std::vector<double>& labels() const { return labels_; }
  [[nodiscard]] const std::vector<Fold>& folds() const { return folds_; }
  /// The rows of all the folds, rising.
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }

  /// Whether all folds have the same features.
  [[nodiscard]] bool shares_features() const { return !prepared_; }
  [[nodiscard]] MatrixView features(std::size_t fold) const;
  /// For every row: its own weight if the fold trains on it, and otherwise 0.
  [[nodiscard]] std::vector<double> weights(std::size_t fold) const;

  [[nodiscard]] Mark mark(std::size_t fold, const Answers& answers) const;
  /// The commonest label of the fold's training rows, or their mean target, for each test row.
  [[nodiscard]] Answers blind_answers(std::size_t fold) const;

 private:
  void check_folds() const;
  void keep_only(const std::vector<double>& presence);

  const TrainingData* data_;
  const TuningOptions* options_;
  Scoring scoring_;
  std::vector<double> labels_;
  std::vector<double> weights_;
  std::vector<Fold> folds_;
  std::vector<Index> rows_;
  std::shared_ptr<const std::vector<Matrix>> prepared_;
};

}  // namespace margent
