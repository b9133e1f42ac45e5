#include "training_set.hpp"

#include "describe_plan.hpp"
#include "steps.hpp"

namespace margent::cli {
namespace {

TrainingSet read_libsvm_set(DataFile& file, const SampleRequest& request) {
  const CommonArguments& common = file.common();
  TrainingSet set{read_samples(common.data,
                               {.first_index = common.first_index,
                                .labels_optional = !request.needs_labels,
                                .precomputed = request.precomputed},
                               common.threads, file.take())};
  set.samples.notes[first_index_note] = std::to_string(set.samples.first_index);
  set.weights = read_weights(request.weights, set.samples.x.rows());
  set.samples.with_locations([&] { check_indices(set.samples); });
  return set;
}

[[noreturn]] void ask_for_target(const std::string& path, const Table& header) {
  Report names = Report::array();
  for (const Column& column : header.columns) names.push_back(short_name(column.name));
  throw OptionError(
      header.has_header()
          ? fmt::format("which column of {} is to be predicted? Pass --target with one of: {}",
                        name_of_input(path), list_text(names))
          : fmt::format("{} is not a LIBSVM file, and as a table it has no header; pass --target "
                        "with the number of the column to predict, from 1 to {}",
                        name_of_input(path), names.size()));
}

/// It also tells the reader which columns are text, whatever they look like.
TableOptions table_options_from(const DataFile& file, const ColumnArguments& columns,
                                TableReader& reader) {
  const TableArguments& table = file.arguments();
  TableOptions options{.target = table.target, .exact_case = columns.exact_case};
  const auto place_of = [&](std::string_view flag, const std::string& name) {
    return column_for(flag, name, reader.header(), file.common().data);
  };
  const auto add = [&](std::string_view flag, const std::vector<std::string>& names,
                       ColumnUse use) {
    for (const std::string& name : names) {
      const std::size_t place = place_of(flag, name);
      if (use == ColumnUse::category) reader.set(place, Reading::text);
      options.columns.emplace_back(name, use);
    }
  };
  if (table.target) place_of("--target", *table.target);
  add("--ignore", table.ignore, ColumnUse::ignore);
  add("--use", columns.use, ColumnUse::keep);
  add("--number", columns.numbers, ColumnUse::number);
  add("--date", columns.dates, ColumnUse::date);
  add("--category", columns.categories, ColumnUse::category);
  return options;
}

/// The flags that settle it.
std::string remedy_for(const ColumnError& error, bool has_labels) {
  using enum ColumnError::Fault;
  const std::string column = as_argument(error.column());
  switch (error.fault()) {
    case stray_text:
      return fmt::format(
          "; mend the cell, or pass --number {0} or --date {0} to count such cells as missing, "
          "--category {0} or --ignore {0}",
          column);
    case many_categories:
      return fmt::format("; leave it out with --ignore {}", column);
    case many_classes:
      return "; pass --task regression, or another --target";
    case none_left:
      return fmt::format("; --use COLUMN keeps one{}",
                         has_labels ? ", and train --text COLUMN learns from its words" : "");
    default:
      return "";
  }
}

TrainingSet read_table_set(DataFile& file, const ColumnArguments& columns,
                           const SampleRequest& request) {
  TableReader reader(file);
  if (request.needs_labels && !file.arguments().target) {
    ask_for_target(file.common().data, reader.header());
  }
  TableOptions options = table_options_from(file, columns, reader);
  options.task = request.task;
  TrainingSet set{.table = reader.read_all()};
  const TableFile& table = *set.table;
  try {
    set.plan = plan_table(table.table, options);
  } catch (const ColumnError& error) {
    throw DataError(table.locate(error).what() + remedy_for(error, request.needs_labels));
  } catch (const DataError& error) {
    throw table.locate(error);
  }
  set.samples.name = table.name;
  set.samples.notes = table.notes;
  set.samples.y = set.plan.y;
  set.class_names = set.plan.class_names;
  const std::vector<double> weights = read_weights(request.weights, table.lines.size());
  for (const std::uint32_t row : set.plan.rows) {
    set.samples.lines.push_back(table.lines[row]);
    if (!weights.empty()) set.weights.push_back(weights[row]);
  }
  return set;
}

}  // namespace

PreparedTable TrainingSet::encode(const std::string& scale,
                                  std::span<const std::uint32_t> rows) const {
  PreparationOptions options{.weights = weights};
  if (scale != "auto") {
    options.scaling = scale == "none" ? std::nullopt : std::optional(scaling_type_named(scale));
  }
  return prepare_table(table.value().table, plan, options, rows);
}

std::optional<Matrix> TrainingSet::input_for(const Model& model, std::optional<Matrix> own) const {
  if (!own || model.text || (model.encoding && model.features() > 2)) return std::nullopt;
  return table ? model.encoding.apply_to_rows(table->table, plan.rows) : std::move(own);
}

TrainingSet read_training_set(const CommonArguments& common, const TableArguments& table,
                              const ColumnArguments& columns, const SampleRequest& request) {
  DataFile file(common, table);
  if (!file.is_libsvm(!request.needs_labels)) {
    if (request.precomputed) throw OptionError("--kernel precomputed needs a LIBSVM file");
    return read_table_set(file, columns, request);
  }
  if (columns.any()) {
    throw OptionError("this is a LIBSVM file, which has no columns to choose or describe");
  }
  return read_libsvm_set(file, request);
}

}  // namespace margent::cli
