#include "training_rows.hpp"

#include "margent/table_model.hpp"
#include "steps.hpp"

namespace margent::cli {

TrainingRows::TrainingRows(const Model& model, const CommonArguments& common,
                           const TableArguments& table, const std::string& weights,
                           const std::vector<std::string>& keep) {
  ModelInput input(model, common, table, takes_labels(model), keep);
  if (keep.empty()) input.keep_an_unused_column();
  is_from_spreadsheet_ = input.is_from_spreadsheet();
  std::size_t width = 0;
  bool is_sparse = false;
  while (std::optional<Chunk> chunk = input.next()) {
    chunk->with_locations([&] { add(model, table, *chunk); });
    width = std::max(width, chunk->x.columns());
    is_sparse = chunk->x.is_sparse();
  }
  samples_.name = name_of_input(common.data);
  samples_.x =
      is_sparse ? Matrix::sparse(std::move(values_), std::move(columns_), std::move(starts_), width)
                : Matrix::dense(std::move(values_), rows_.size(), width);
  const std::vector<double> all = read_weights(weights, rows_read_);
  for (const std::size_t row : rows_) {
    if (!all.empty()) weights_.push_back(all[row]);
  }
}

void TrainingRows::add(const Model& model, const TableArguments& table, Chunk& chunk) {
  if (model.predicts_quantities()) {
    take_quantities(model, table, chunk);
  } else if (model.classes().empty()) {
    chunk.y.assign(chunk.x.rows(), 1);
  } else {
    const Column labels = labels_in(model, chunk);
    const Targets targets = targets_for(model, labels);
    if (!targets.unknown.empty()) {
      const std::size_t row = targets.unknown[0];
      throw DataError(row, "the model was not trained on this file, as it has no class " +
                               in_quotes(labels.cell(row)));
    }
    chunk.y = targets.y;
  }
  kept_.resize(chunk.kept.size());
  RowBuffer buffer;
  for (std::size_t i = 0; i < chunk.x.rows(); ++i, ++rows_read_) {
    if (std::isnan(chunk.y[i])) continue;
    const Row row = chunk.x.view().row(i, buffer);
    values_.append_range(row.values);
    if (!row.dense) columns_.append_range(std::span(row.columns, row.values.size()));
    starts_.push_back(std::ssize(values_));
    rows_.push_back(rows_read_);
    samples_.y.push_back(chunk.y[i]);
    chunk.files.empty() ? samples_.lines.push_back(chunk.lines[i])
                        : samples_.files.push_back(chunk.files[i]);
    for (std::size_t k = 0; k < kept_.size(); ++k) {
      kept_[k].first =
          chunk.kept[k].name.empty() ? fmt::format("kept {}", k + 1) : chunk.kept[k].name;
      kept_[k].second.push_back(chunk.kept[k].cell(i));
    }
  }
}

Report TrainingRows::identify(std::size_t training_row) const {
  Report report{{"row", rows_[training_row] + 1}};
  if (samples_.files.empty()) {
    report["line"] = samples_.lines[training_row];
  } else {
    report["file"] = samples_.files[training_row];
  }
  for (const auto& [name, cells] : kept_) report["kept"][name] = cells[training_row];
  return report;
}

}  // namespace margent::cli
