#include "results.hpp"

#include <fmt/ranges.h>

namespace margent::cli {

void check_outputs(const StructureArguments& arguments, const std::vector<std::string>& inputs) {
  check_model_output(arguments.output, arguments.common.json);
  if (arguments.csv == "-" && arguments.common.json) {
    throw OptionError("--csv and --json cannot both go to standard output");
  }
  if (!arguments.output.empty()) check_output(arguments.output, inputs);
  std::vector<std::string> files = inputs;
  files.append_range(std::array{arguments.output, arguments.csv});
  check_page(arguments.common, files);
  if (arguments.csv.empty()) return;
  check_output(arguments.csv, inputs);
  if (!arguments.output.empty()) check_apart(arguments.csv, arguments.output, "--csv and --output");
}

void remember_layout(const SampleFile& samples, Model& model) {
  model.notes.insert(samples.notes.begin(), samples.notes.end());
}

const char* origin_header(const SampleFile& documents) {
  return documents.files.empty() ? "line" : "file";
}

std::string origin_text(const SampleFile& documents, std::size_t row) {
  return documents.files.empty() ? std::to_string(documents.lines[row]) : documents.files[row];
}

std::string coordinates_csv(std::string_view stem, const SampleFile& samples) {
  const bool named = !samples.documents.empty();
  const std::size_t width = samples.x.columns();
  std::string text = named ? origin_header(samples) : "";
  for (std::size_t k = 1; k <= width; ++k) {
    text += fmt::format("{}{}_{}", text.empty() ? "" : ",", stem, k);
  }
  for (std::size_t row = 0; row < samples.x.rows(); ++row) {
    text += fmt::format("\n{}{}", named ? cell_of(origin_text(samples, row)) + ',' : "",
                        fmt::join(samples.x.values().subspan(row * width, width), ","));
  }
  return text + '\n';
}

void write_outputs(const StructureArguments& arguments, const Model& model,
                   const std::function<std::string()>& csv, const std::function<Page()>& page,
                   const Report& summary) {
  if (!arguments.output.empty()) write_output(arguments.output, to_bytes(model));
  if (!arguments.csv.empty()) write_output(arguments.csv, csv());
  if (!arguments.common.page.empty()) write_output(arguments.common.page, page().html());
  if (const auto warning = model.warning()) warn(*warning);
  if (arguments.output != "-" && arguments.csv != "-") print_report(summary, arguments.common.json);
}

}  // namespace margent::cli
