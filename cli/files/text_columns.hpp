// Decides whether lines of text are a table, and which columns hold its documents and labels.
#pragma once

#include "input.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

struct TextRequest {
  const CommonArguments& common;
  const TableArguments& table;
  /// Null in training. Otherwise its notes and classes stand in for the options that are not given.
  const Model* model;
  bool need_labels;
};

/// Fills in the documents, their lines and labels, and the notes that describe the layout. Returns
/// false if each line is to be a document.
bool read_text_columns(std::span<const std::string> lines, const TextRequest& request,
                       SampleFile& samples);

}  // namespace margent::cli
