#include "output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>

#include "input.hpp"
#include "margent/error.hpp"
#include "margent/files.hpp"

namespace margent::cli {
namespace {

constexpr const char* clear_line = "\r\033[K";

std::string text_of(const Report& value) {
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  return value.is_string() ? printable(value.get<std::string>()) : value.dump();
}

bool may_be_formula(std::string_view text) {
  // A spreadsheet may drop spaces, and in East Asian languages takes the full-width signs too.
  constexpr std::array signs{"=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠"};
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  if (std::ranges::none_of(signs, [&](const char* sign) { return text.starts_with(sign); })) {
    return false;
  }
  // To a spreadsheet, -inf and +-1 are formulas.
  const std::optional<double> number = parse<double>(text);
  return !number || !std::isfinite(*number) || text.starts_with("+-");
}

}  // namespace

std::string list_text(const Report& value) {
  constexpr std::size_t longest = 30;
  if (!value.is_structured()) return text_of(value);
  std::string line = value.empty() ? "none" : "";
  std::size_t shown = 0;
  for (auto item = value.begin(); item != value.end() && shown < longest; ++item, ++shown) {
    line += fmt::format("{}{}", shown == 0 ? "" : ", ",
                        value.is_object() ? printable(item.key()) + ":" : "");
    line += item->is_structured() ? fmt::format("({})", list_text(*item)) : text_of(*item);
  }
  return value.size() > longest ? fmt::format("{} and {} more", line, value.size() - longest)
                                : line;
}

void print_report(const Report& report, bool json) {
  if (json) {
    return write_output("-", report.dump(-1, ' ', false, Report::error_handler_t::replace) + '\n');
  }
  write_output("-", report_text(report));
}

std::string report_text(const Report& report) {
  std::size_t width = 0;
  for (const auto& item : report.items()) width = std::max(width, item.key().size());
  std::string text;
  for (const auto& item : report.items()) {
    std::string name = item.key();
    std::ranges::replace(name, '_', ' ');
    text += fmt::format("{:{}}  {}\n", name, width, list_text(item.value()));
  }
  return text;
}

std::string plain_output(const std::string& path) {
  struct stat named{};
  struct stat standard{};
  const bool same = stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
                    named.st_dev == standard.st_dev && named.st_ino == standard.st_ino;
  return same && !S_ISCHR(named.st_mode) ? "-" : path;
}

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  if (path == "-") return;
  for (const std::string& input : inputs) {
    std::error_code missing;
    if (std::filesystem::equivalent(path, input == "-" ? "/dev/stdin" : input, missing) &&
        std::filesystem::is_regular_file(path)) {
      throw OptionError(
          fmt::format("the output {} is also an input, and would be overwritten", path));
    }
  }
  check_replaceable(path);
}

void check_apart(const std::string& first, const std::string& second, std::string_view flags) {
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  if (place(first) == place(second)) throw OptionError(fmt::format("{} must differ", flags));
}

void check_model_output(const std::string& path, bool json) {
  if (path != "-" || (!json && isatty(STDOUT_FILENO) == 0)) return;
  throw OptionError(
      fmt::format("a model can go to standard output only if that is a pipe or a file{}",
                  json ? ", and without --json" : ""));
}

void write_results(std::string_view text, bool output_is_taken) {
  output_is_taken ? fmt::print(stderr, "{}", text) : write_output("-", text);
}

void note(const CommonArguments& arguments, std::string_view text) {
  if (!arguments.quiet) fmt::print(stderr, "margent: {}\n", printable(text));
}

void warn(std::string_view text) { fmt::print(stderr, "margent: warning: {}\n", printable(text)); }

std::string number_text(double value) { return fmt::format("{}", value); }

std::string in_csv_quotes(std::string_view text) {
  std::string cell(1, '"');
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string cell_of(std::string text) {
  if (may_be_formula(text)) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return in_csv_quotes(text);
}

std::string class_text(const Model& model, std::size_t index) {
  return model.class_names.empty() ? number_text(model.classes()[index]) : model.class_names[index];
}

bool takes_labels(const Model& model) {
  return !model.classes().empty() || model.predicts_quantities();
}

bool gives_coordinates(const Model& model) {
  return !model.has_learner() ||
         (model.neighbors && model.neighbors.parts().options.task == NeighborsTask::search);
}

Report label_json(const Model& model, double label) {
  if (!model.class_names.empty()) {
    const std::vector<double>& classes = model.classes();
    return model.class_names[std::ranges::lower_bound(classes, label) - classes.begin()];
  }
  return model.predicts_quantities() ? Report(label) : Report(std::llround(label));
}

Report label_json(const StreamNames& names, double label) {
  const auto name = names.classes.find(label);
  return name == names.classes.end() ? Report(std::llround(label)) : Report(name->second);
}

ProgressLine::ProgressLine(const CommonArguments& arguments, std::string activity,
                           const char* units) {
  execution_.threads = arguments.threads;
  if (arguments.quiet || isatty(STDERR_FILENO) == 0) return;
  execution_.on_progress = [activity = std::move(activity), units,
                            due = 0.0](const Progress& progress) mutable {
    if (progress.seconds < due) return true;
    due = progress.seconds + 0.1;
    std::string line = fmt::format("{} {:.1f} s", activity, progress.seconds);
    if (progress.problems > 1) {
      line += fmt::format(", {} of {} {}", progress.problems_done, progress.problems, units);
    }
    if (progress.iterations > 0) {
      line += fmt::format(", {} steps, gap {:.2g}", progress.iterations, progress.gap);
    }
    fmt::print(stderr, "{}{}", clear_line, line);
    return true;
  };
}

ProgressLine::~ProgressLine() {
  if (execution_.on_progress) std::fputs(clear_line, stderr);
}

}  // namespace margent::cli
