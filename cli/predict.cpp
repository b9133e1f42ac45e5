// margent predict
#include <unistd.h>

#include "answers.hpp"
#include "documents.hpp"
#include "results.hpp"

namespace margent::cli {
namespace {

std::string kept_name(const PredictArguments& arguments, const Chunk& chunk, std::size_t k) {
  return chunk.kept[k].name.empty() ? "column_" + arguments.keep[k] : chunk.kept[k].name;
}

class PredictionCsv {
 public:
  PredictionCsv(const PredictArguments& arguments, const Model& model, bool from_spreadsheet)
      : arguments_(arguments),
        model_(model),
        to_terminal_(arguments.output == "-" && isatty(STDOUT_FILENO) != 0),
        has_bom_(arguments.bom.value_or(from_spreadsheet && arguments.output != "-" &&
                                        may_leave_ascii())),
        file_(arguments.output) {
    for (const std::string& name : model.class_names) class_cells_.push_back(cell(name));
  }

  void write(const Chunk& chunk, const ChunkAnswers& answers) {
    std::string text = std::exchange(started_, true) ? "" : header(chunk, answers.extras);
    const std::vector<double>& classes = model_.classes();
    for (std::size_t i = 0; i < answers.predictions.size(); ++i) {
      const double prediction = answers.predictions[i];
      text += class_cells_.empty()
                  ? number_text(prediction)
                  : class_cells_[std::ranges::lower_bound(classes, prediction) - classes.begin()];
      for (const Extra& extra : answers.extras) {
        for (const double value : extra.row(i)) text.append(1, ',').append(number_text(value));
      }
      for (const Column& column : chunk.kept) text.append(1, ',').append(cell(column.cell(i)));
      if (model_.text) text.append(1, ',').append(cell(origin_text(chunk, i)));
      text += '\n';
    }
    file_.write(text);
  }

  void finish() { file_.finish(); }

 private:
  [[nodiscard]] bool may_leave_ascii() const {
    return !arguments_.keep.empty() ||
           std::ranges::any_of(model_.class_names, [](const std::string& name) {
             return std::ranges::any_of(name, [](unsigned char c) { return c >= 0x80; });
           });
  }

  [[nodiscard]] std::string cell(const std::string& text) const {
    return cell_of(to_terminal_ ? printable(text) : text);
  }

  [[nodiscard]] std::string header(const Chunk& chunk, const std::vector<Extra>& extras) const {
    // Without a byte-order mark, Excel does not take the file for UTF-8.
    std::string text = has_bom_ ? "\uFEFFprediction" : "prediction";
    for (const Extra& extra : extras) {
      for (const std::string& name : extra.names) text.append(1, ',').append(cell(name));
    }
    for (std::size_t k = 0; k < chunk.kept.size(); ++k) {
      text.append(1, ',').append(cell(kept_name(arguments_, chunk, k)));
    }
    if (model_.text) text.append(1, ',').append(origin_header(chunk));
    return text + '\n';
  }

  const PredictArguments& arguments_;
  const Model& model_;
  bool to_terminal_;
  bool has_bom_;
  OutputFile file_;
  std::vector<std::string> class_cells_;
  bool started_ = false;
};

/// Each prediction of coordinates is a list.
void add_results(const PredictArguments& arguments, const Model& model, const Chunk& chunk,
                 Report& report) {
  const auto [predictions, extras] = answer(arguments, model, chunk, gives_coordinates(model));
  const std::size_t rows = chunk.x.rows();
  Report& list = report["predictions"];
  const std::size_t width = predictions.size() / rows;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto first = predictions.begin() + static_cast<std::ptrdiff_t>(i * width);
    list.push_back(gives_coordinates(model)
                       ? Report(std::vector(first, first + static_cast<std::ptrdiff_t>(width)))
                       : label_json(model, *first));
  }
  for (const Extra& extra : extras) {
    Report& values = report[extra.key];
    for (std::size_t i = 0; i < rows; ++i) {
      values.push_back(std::vector(extra.row(i).begin(), extra.row(i).end()));
    }
  }
  for (std::size_t k = 0; k < chunk.kept.size(); ++k) {
    Report& cells = report["kept"][kept_name(arguments, chunk, k)];
    for (std::size_t i = 0; i < rows; ++i) cells.push_back(chunk.kept[k].cell(i));
  }
  if (model.text && chunk.files.empty()) report["lines"] = chunk.lines;
  if (!chunk.files.empty()) report["files"] = chunk.files;
}

}  // namespace

void predict(const PredictArguments& arguments) {
  const bool as_json = arguments.common.json && arguments.output == "-";
  if (as_json && arguments.bom) throw OptionError("--bom and --no-bom apply only to CSV");
  check_one_reads_stdin({arguments.model, arguments.common.data});
  check_output(arguments.output, {arguments.model, arguments.common.data});
  const Model model = read_model(arguments.model);
  if (model.text) check_output(arguments.output, files_in(arguments.common.data));
  if (gives_coordinates(model) && (arguments.probability || arguments.decision_values)) {
    model.refuse("gives coordinates, and no probabilities or decision values");
  }
  ModelInput input(model, arguments.common, arguments.table, false, arguments.keep);
  std::optional<PredictionCsv> csv;
  if (!as_json) csv.emplace(arguments, model, input.is_from_spreadsheet());
  Report report{{"rows", 0}};
  std::size_t rows = 0;
  while (const std::optional<Chunk> chunk = input.next()) {
    rows += chunk->x.rows();
    csv ? csv->write(*chunk, answer(arguments, model, *chunk, false))
        : add_results(arguments, model, *chunk, report);
  }
  if (csv) csv->finish();
  report["rows"] = rows;
  if (arguments.common.json) print_report(report, true);
}

}  // namespace margent::cli
