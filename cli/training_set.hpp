// The samples that a command learns from: a table with the plan for it, a LIBSVM file or documents.
#pragma once

#include "commands.hpp"
#include "margent/table_model.hpp"
#include "table_reader.hpp"

namespace margent::cli {

struct TrainingSet {
  /// Of a table, it has the lines and the targets of the plan's rows, and no features.
  SampleFile samples = {};
  std::optional<TableFile> table = {};
  TablePlan plan = {};
  std::vector<std::string> class_names = {};
  /// Empty, or one for each sample.
  std::vector<double> weights = {};

  /// As `input_to_draw` gives it, for a model that has its encoding. `own` is what that gave for
  /// the samples' own features.
  [[nodiscard]] std::optional<Matrix> input_for(const Model& model,
                                                std::optional<Matrix> own) const;

  /// `prepare_table`, under a value of --scale.
  [[nodiscard]] PreparedTable encode(const std::string& scale,
                                     std::span<const std::uint32_t> rows = {}) const;
};

struct SampleRequest {
  bool needs_labels = true;
  std::optional<TableTask> task = {};
  bool precomputed = false;
  /// The file of --weights, if any.
  std::string weights = {};
};

/// From a table or a LIBSVM file.
TrainingSet read_training_set(const CommonArguments& common, const TableArguments& table,
                              const ColumnArguments& columns, const SampleRequest& request);

}  // namespace margent::cli
