// What reduce, cluster and topics write: a model, each row's result as CSV, and a summary.
#pragma once

#include "commands.hpp"
#include "input.hpp"
#include "page_file.hpp"

namespace margent::cli {

/// Throws unless the outputs can be written, and are apart from each other and from `inputs`.
void check_outputs(const StructureArguments& arguments, const std::vector<std::string>& inputs);

/// Gives the model what it needs to read later input as it read these samples.
void remember_layout(const SampleFile& samples, Model& model);

/// "file" or "line", and each document's.
const char* origin_header(const SampleFile& documents);
std::string origin_text(const SampleFile& documents, std::size_t row);

/// Dense rows as CSV, with the columns `stem`_1, `stem`_2 and so on. Documents have their origin
/// first.
std::string coordinates_csv(std::string_view stem, const SampleFile& samples);

/// Writes the outputs that were asked for. `csv` and `page` are called only for those.
void write_outputs(const StructureArguments& arguments, const Model& model,
                   const std::function<std::string()>& csv, const std::function<Page()>& page,
                   const Report& summary);

}  // namespace margent::cli
