// Reads new samples in the form that a saved model takes, a chunk at a time.
#pragma once

#include "libsvm_chunks.hpp"
#include "table_reader.hpp"

namespace margent::cli {

/// Samples with the model's features.
struct Chunk : SampleFile {
  /// If labels were asked for, and these are a table's rows.
  std::optional<Column> target = {};
  std::vector<Column> kept = {};
};

/// Documents for a model of text, which come in one chunk, and otherwise a table or a LIBSVM file.
class ModelInput {
 public:
  /// `keep` names the columns for `Chunk::kept`. The model and the arguments must outlive this.
  /// Throws `OptionError` for an option that does not suit the model or the file.
  ModelInput(const Model& model, const CommonArguments& common, const TableArguments& table,
             bool need_labels, const std::vector<std::string>& keep = {});

  /// Before any rows: keeps a table's first column that is not read, which is likely an id.
  void keep_an_unused_column();

  /// The first has at least one row. At the end, it notes any unseen categories.
  std::optional<Chunk> next();

  [[nodiscard]] bool is_from_spreadsheet() const { return file_ && file_->is_from_spreadsheet(); }

 private:
  void open_table(bool need_labels, const std::vector<std::string>& keep);
  void choose_columns(bool need_labels);
  std::optional<Chunk> next_of_table();
  void note_unseen() const;

  const Model& model_;
  const CommonArguments& common_;
  std::optional<Chunk> documents_;
  std::optional<DataFile> file_;
  std::optional<LibsvmChunks> libsvm_;

  std::optional<TableReader> table_;
  Encoding encoding_;
  /// For each of the table's columns, whether an option hides it from the encoding.
  std::vector<bool> hidden_;
  std::vector<bool> is_read_;
  std::optional<std::size_t> target_;
  std::vector<Unseen> unseen_;
};

/// A chunk's true classes, as they are written.
Column labels_in(const Model& model, Chunk& chunk);
/// Sets `chunk.y` to its true quantities, with NaN for each that is missing.
void take_quantities(const Model& model, const TableArguments& table, Chunk& chunk);

}  // namespace margent::cli
