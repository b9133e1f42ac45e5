// Reads a model's training file again, and says how that file knows each row.
#pragma once

#include "model_input.hpp"
#include "output.hpp"

namespace margent::cli {

class TrainingRows {
 public:
  /// Reads `common.data`, and leaves out the rows with no target, as training did.
  TrainingRows(const Model& model, const CommonArguments& common, const TableArguments& table,
               const std::string& weights, const std::vector<std::string>& keep);

  [[nodiscard]] TrainingData data() const { return {samples_.x.view(), samples_.y, weights_}; }
  [[nodiscard]] const SampleFile& samples() const { return samples_; }

  [[nodiscard]] bool is_from_spreadsheet() const { return is_from_spreadsheet_; }

  /// Its `row` from 1, its `line` or `file`, and the columns that are `kept`.
  [[nodiscard]] Report identify(std::size_t training_row) const;

 private:
  void add(const Model& model, const TableArguments& table, Chunk& chunk);

  SampleFile samples_;
  bool is_from_spreadsheet_ = false;
  std::vector<double> weights_;
  std::vector<std::size_t> rows_;
  std::size_t rows_read_ = 0;
  std::vector<std::pair<std::string, std::vector<std::string>>> kept_;
  std::vector<double> values_;
  std::vector<std::int32_t> columns_;
  std::vector<std::int64_t> starts_{0};
};

}  // namespace margent::cli
