#include "number_table.hpp"

#include <cmath>

#include "output.hpp"

namespace margent::cli {
namespace {

/// A LIBSVM file is known by its first lines.
constexpr std::size_t most_lines_to_see = 1000;

/// Numbers alone would be LIBSVM labels, with no features.
bool has_no_index(Lines& lines) {
  for (std::size_t ahead = 0; ahead < most_lines_to_see && lines.peek(ahead) != nullptr; ++ahead) {
    if (lines.peek(ahead)->contains(':')) return false;
  }
  return true;
}

void take_features_of(const Model& model, NumberTable& table) {
  if (table.columns.has_header() && !model.feature_names.empty()) {
    table.features = table.columns.matching(model.feature_names, table.features, "the model");
  } else if (table.features.size() != model.features()) {
    throw DataError(fmt::format(
        "the table has {} features, and the model has {}{}", table.features.size(),
        model.features(),
        table.features.size() > model.features() ? "; leave the others out with --ignore" : ""));
  }
}

/// Whether the last row is the sum of the others, as a spreadsheet's totals are.
bool ends_with_totals(std::span<const double> values, std::size_t width) {
  constexpr std::size_t fewest_rows = 5;
  constexpr double rounding = 1e-4;
  if (values.size() < fewest_rows * width) return false;
  const std::span<const double> last = values.last(width);
  for (std::size_t column = 0; column < width; ++column) {
    double sum = 0;
    for (std::size_t at = column; at + width < values.size(); at += width) sum += values[at];
    if (std::abs(sum - last[column]) > rounding * std::abs(sum)) return false;
  }
  return std::ranges::any_of(last, [](double total) { return total != 0; });
}

/// One bad cell in a first row of numbers makes that row look like a header.
bool mixes_words_and_numbers(std::span<const std::string> names) {
  return std::ranges::any_of(names, looks_numeric) && !std::ranges::all_of(names, looks_numeric);
}

void read_number_table(Lines& lines, const CommonArguments& common, const TableArguments& arguments,
                       const Model* model, SampleFile& samples) {
  NumberTable table(lines, arguments, false);
  const std::size_t header_line = lines.number();
  const Cells* cells = table.reader.next();
  if (cells == nullptr) throw DataError("the input ends here without a sample");
  const std::size_t last = cells->size() - 1;
  const bool has_closing_delimiter = !table.columns.has_header() && cells->back().empty();
  table.choose_features(has_closing_delimiter ? std::vector{last} : std::vector<std::size_t>());
  if (model != nullptr) take_features_of(*model, table);
  std::vector<double> values;
  for (; cells != nullptr; cells = table.reader.next()) {
    if (has_closing_delimiter && !cells->back().empty() && !table.is_ignored(last)) {
      throw DataError(fmt::format("column {} has a value here, and is empty in line {}", last + 1,
                                  samples.lines[0]));
    }
    table.read_features(*cells, values);
    samples.lines.push_back(lines.number());
  }
  if (ends_with_totals(values, table.features.size())) {
    warn(fmt::format("{}, line {}: this row is the sum of the others, and is read as a sample",
                     samples.name, samples.lines.back()));
  }
  if (!arguments.header && mixes_words_and_numbers(table.columns.names_of(table.features))) {
    warn(
        fmt::format("{}, line {}: this row is read as a header, though it has numbers; pass "
                    "--header or --no-header",
                    samples.name, header_line));
  }
  samples.x = Matrix::dense(std::move(values), samples.lines.size(), table.features.size());
  samples.feature_names = table.columns.names_of(table.features);
  if (model != nullptr) return;
  note(common,
       fmt::format("reading {} of the table's {} columns, with {} header", table.features.size(),
                   table.reader.columns(), table.columns.has_header() ? "a" : "no"));
}

}  // namespace

NumberTable::NumberTable(Lines& lines, const TableArguments& arguments, bool has_roles)
    : reader(lines, arguments.header),
      columns(reader.header(), reader.columns()),
      numbers(mark_named(arguments.decimal), reader.delimiter() == ';'),
      has_roles_(has_roles) {
  for (const std::string& name : arguments.ignore) {
    ignored_.push_back(columns.find("--ignore", name));
  }
}

void NumberTable::choose_features(std::vector<std::size_t> taken) {
  taken.append_range(ignored_);
  features = columns.all_but(taken);
  if (features.empty()) throw DataError("the table has no column left for a feature");
}

void NumberTable::read_features(const Cells& cells, std::vector<double>& values) {
  for (std::size_t i = 0; i < features.size() && !numbers.is_settled(); ++i) {
    numbers.observe(cells[features[i]]);
  }
  for (const std::size_t column : features) values.push_back(feature_in(cells[column], column));
}

double NumberTable::feature_in(const std::string& cell, std::size_t column) {
  const std::optional<double> number = numbers.read(cell);
  if (number && std::isfinite(*number)) return *number;
  if (const std::optional<bool> flag = parse_flag(cell)) return *flag ? 1 : 0;
  if (number || is_missing(cell)) {
    throw DataError(fmt::format("{} is {}; every feature must be a finite number",
                                columns.name_of(column), cell.empty() ? "empty" : in_quotes(cell)));
  }
  const bool is_date = parse_date(cell).has_value();
  const char* remedy = !is_date && looks_numeric(cell) ? "other numbers have the other decimal mark"
                       : !has_roles_                   ? "leave it out with --ignore"
                       : is_date ? "name it with --time, or leave it out with --ignore"
                                 : "leave it out with --ignore, or name it with --target";
  throw DataError(fmt::format("{} must be a number, got {}; {}", columns.name_of(column),
                              in_quotes(cell), remedy));
}

char mark_named(const std::optional<std::string>& name) {
  if (!name) return 0;
  if (*name == "point" || *name == ".") return '.';
  if (*name == "comma" || *name == ",") return ',';
  throw OptionError(fmt::format("--decimal must be point or comma, got '{}'", *name));
}

bool is_libsvm(Lines& lines) {
  for (std::size_t ahead = 0; ahead < most_lines_to_see; ++ahead) {
    const std::string* line = lines.peek(ahead);
    if (line == nullptr) throw DataError("the input is empty: it ends without a sample");
    const std::string_view text = trimmed(std::string_view(*line).substr(0, line->find('#')));
    if (text.empty()) continue;
    const std::string_view start = text.substr(0, text.find(':'));
    if (start.size() == text.size()) return parse_number(text).has_value();
    const std::size_t word = start.find_last_of(" \t\xA0") + 1;
    return (start.substr(word) == "qid" || parse<std::size_t>(start.substr(word))) &&
           (word == 0 || parse_number(trimmed(start.substr(0, word))));
  }
  return true;
}

void check_options_suit(bool libsvm, const CommonArguments& common, const TableArguments& table) {
  if (!libsvm && common.first_index) throw OptionError("--first-index does not apply to a table");
  if (libsvm && table.describes_columns()) {
    throw OptionError("this is a LIBSVM file, which has no columns to choose or describe");
  }
}

SampleFile read_unlabelled(const CommonArguments& common, const TableArguments& table,
                           const Model* model) {
  bool libsvm = false;
  const bool may_have_one_column = model == nullptr || model->features() == 1;
  const ByteSource source = open_after_look(common.data, [&](Lines& lines) {
    libsvm = is_libsvm(lines) && !(may_have_one_column && has_no_index(lines));
  });
  check_options_suit(libsvm, common, table);
  if (libsvm && model != nullptr) return read_samples_for(*model, common, false, source);
  if (libsvm) {
    SampleFile samples =
        read_samples(common.data, {.first_index = common.first_index, .labels_optional = true},
                     common.threads, source);
    samples.with_locations([&] { check_indices(samples); });
    samples.notes[first_index_note] = std::to_string(samples.first_index);
    return samples;
  }
  SampleFile samples;
  samples.name = name_of_input(common.data);
  Lines lines(source);
  naming_line(common.data, lines, [&] { read_number_table(lines, common, table, model, samples); });
  return samples;
}

}  // namespace margent::cli
