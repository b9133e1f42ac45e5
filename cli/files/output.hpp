// Results go to standard output or a file. Progress, notes and warnings go to standard error.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "common_arguments.hpp"
#include "margent/model.hpp"
#include "margent/online_file.hpp"
#include "output_file.hpp"

namespace margent::cli {

/// Named results, in the order in which they are shown.
using Report = nlohmann::ordered_json;

/// Adds a result whose name is new, without a search through the others.
inline void add_line(Report& report, std::string name, Report value) {
  report.get_ref<Report::object_t&>().emplace_back(std::move(name), std::move(value));
}

/// A value, or a list on one line, which is cut short if it is long.
std::string list_text(const Report& value);

/// As one JSON object, or as a line for each name.
void print_report(const Report& report, bool json);
/// Those lines.
std::string report_text(const Report& report);

/// "-" if `path` is the file or pipe that standard output goes to, and otherwise `path`.
std::string plain_output(const std::string& path);

/// Throws unless `path` can be written, and is none of the files that the command reads.
void check_output(const std::string& path, const std::vector<std::string>& inputs);

/// Throws `OptionError` if two outputs are one file. `flags` names their options.
void check_apart(const std::string& first, const std::string& second, std::string_view flags);

/// Throws `OptionError` if a model would go to a terminal, or among a report's JSON.
void check_model_output(const std::string& path, bool json);

/// To standard output or, if a file has gone there, to standard error.
void write_results(std::string_view text, bool output_is_taken);

void note(const CommonArguments& arguments, std::string_view text);
void warn(std::string_view text);

/// The shortest text that reads back as `value`, with whole numbers written out.
std::string number_text(double value);

/// In double quotes, with its own doubled.
std::string in_csv_quotes(std::string_view text);

/// Text as a CSV cell that a spreadsheet will not run as a formula.
std::string cell_of(std::string text);

/// A class's name, or else its label.
std::string class_text(const Model& model, std::size_t index);

/// Whether it was fitted to labels or targets, and so can be set against them.
bool takes_labels(const Model& model);

/// Whether its answer is what its steps give, as for a PCA or topics.
bool gives_coordinates(const Model& model);

/// A label or a prediction as a name, a whole number or a real number, as suits the model.
Report label_json(const Model& model, double label);
/// The same for a class of an online learner.
Report label_json(const StreamNames& names, double label);

/// While it lives, a terminal shows one line that follows the work.
class ProgressLine {
 public:
  ProgressLine(const CommonArguments& arguments, std::string activity,
               const char* units = "problems");
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  [[nodiscard]] const Execution& execution() const { return execution_; }

 private:
  Execution execution_;
};

}  // namespace margent::cli
