// Reads documents: the files of a folder, the lines of a file, or a column of a table.
#pragma once

#include "input.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

/// Throws a `DataError` with the file and the line, unless it is all text in UTF-8.
std::vector<std::string> read_text_lines(const std::string& path, const ByteSource& opened = {});

/// The files that `path` stands for: itself or, in sorted order, those below it that are not
/// hidden.
std::vector<std::string> files_in(const std::string& path);

/// Without labels, a file is a table only if `table` names its text.
SampleFile read_documents(const CommonArguments& common, const TableArguments& table,
                          bool need_labels, const ByteSource& opened = {});

/// Documents laid out as in training, or one to a line, with the features that the model gives
/// them.
SampleFile read_documents_for(const Model& model, const CommonArguments& common,
                              const TableArguments& table, bool need_labels);

/// Notes how many documents have no term, once they have their features or topics.
void note_empty_rows(const CommonArguments& common, const SampleFile& samples, const MatrixView& x);

}  // namespace margent::cli
