// Makes sure that the data given with a model is what it was fitted to.
#pragma once

#include "linear/training.hpp"
#include "margent/model.hpp"

namespace margent {

/// Training data after a model's steps.
class PreparedData {
 public:
  /// Throws `DataError` unless its shape suits the model.
  PreparedData(const Model& model, const TrainingData& given, const Execution& execution);
  PreparedData(const PreparedData&) = delete;
  PreparedData& operator=(const PreparedData&) = delete;

  [[nodiscard]] const TrainingData& get() const { return data_; }

 private:
  std::optional<Matrix> prepared_;
  TrainingData data_;
};

/// The label of each support vector, or NaN if it is no classifier.
Vector labels_of_vectors(const SvmParts& parts);

/// But for the rounding of a step, or of the rows to float.
bool is_same_row(const Row& held, const Row& given, std::size_t width);

/// Throws `DataError` unless the data has the support vectors in their places.
void check_support_vectors(const SvmParts& parts, const TrainingData& data);
/// The same for all the rows of a neighbours model.
void check_held_rows(const NeighborsParts& parts, const TrainingData& data);

[[noreturn]] void refuse_data(std::string_view cause, std::optional<std::size_t> row = {});

struct Refit {
  LinearParts parts;
  Pulls pulls;
};

/// Fits a linear model again, to find what each row does for it. Throws `DataError` unless that
/// gives the same model.
Refit refit(const LinearModel& model, const TrainingData& data, const Execution& execution);

}  // namespace margent
