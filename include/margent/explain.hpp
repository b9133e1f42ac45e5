// Why a model predicts what it does: the part of each training row, or of each feature.
#pragma once

#include "margent/explanation.hpp"
#include "margent/model.hpp"

namespace margent {

/// Throws `OptionError` for a model that does not predict by a vote. `explain` starts with this,
/// and a caller may ask before it reads any data.
void check_votes(const Model& model);

/// An explanation for each row of `x`. SVMs, kernel perceptrons and neighbours hold the training
/// rows that vote. Other linear models give the part of each feature, or of each column of a table,
/// in the units of the input. Throws `OptionError` for a model that does not predict by a vote.
std::vector<Explanation> explain(const Model& model, const MatrixView& x, const Execution& = {});

/// The same with the part of each training row for linear models too, at about the cost of one or
/// two fits. `data` is what the model was fitted to, with its weights, before the model's steps.
/// Throws `DataError` if it is not, and `OptionError` for weights that are no sum of rows: those of
/// a layer, or of a loss other than the squared with no penalty.
std::vector<Explanation> explain(const Model& model, const MatrixView& x, const TrainingData& data,
                                 const Execution& = {});

/// Sets `model.row_runs`, from each training row's number in its file and its line. `rows` is empty
/// if none was left out.
void note_origins(Model& model, std::span<const std::uint32_t> rows,
                  std::span<const std::size_t> lines);

/// Where the file had a training row that the model holds, as a run that starts with it. Nothing if
/// that was not noted.
std::optional<RowRun> origin_of(const Model& model, std::uint64_t training_row);

}  // namespace margent
