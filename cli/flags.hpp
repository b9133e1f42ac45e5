// What the commands' options have in common.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "input.hpp"

namespace margent::cli {

/// CLI11 would read "-1" as a very large count, and "010" as eight.
inline CLI::Validator whole_number(std::uint64_t lowest, std::uint64_t highest) {
  const auto check = [=](std::string& text) {
    const std::optional<std::uint64_t> value = parse<std::uint64_t>(text);
    if (!value || *value < lowest || *value > highest) {
      return fmt::format("must be a whole number from {} to {}, got {}", lowest, highest, text);
    }
    text = std::to_string(*value);
    return std::string();
  };
  return {check, ""};
}

/// Adds an option to a group of the command's help.
struct OptionAdder {
  CLI::App& command;

  template <class Value>
  CLI::Option* operator()(const char* group, const char* name, Value& value, const char* type,
                          const char* help) const {
    return command.add_option(name, value, help)->type_name(type)->group(group);
  }
};

void add_output_flags(CLI::App& command, CommonArguments& common);
void add_report_flag(CLI::App& command, CommonArguments& common);
void add_model(CLI::App& command, std::string& model);
void add_threads(CLI::App& command, CommonArguments& common);
/// Those, with DATA and --first-index. `data` says what the file may be.
void add_common(CLI::App& command, CommonArguments& common,
                std::string_view data = "A LIBSVM file");

/// The options about how a table is written, and those that are wanted of --text, --target,
/// --ignore and --plain.
void add_table_flags(CLI::App& command, TableArguments& table,
                     std::initializer_list<std::string_view> wanted, bool reads_numbers = true);
void add_column_flags(CLI::App& command, ColumnArguments& columns);
void add_vocabulary_flags(CLI::App& command, VocabularyArguments& vocabulary);
void add_pca_flag(CLI::App& command, std::optional<std::string>& size);

/// The long name of each option that was given, apart from the general ones.
std::vector<std::string> options_given(const CLI::App& command, bool with_input = true);

void add_train(CLI::App& app, TrainArguments& arguments);
void add_predict(CLI::App& app, PredictArguments& arguments);
void add_evaluate(CLI::App& app, EvaluateArguments& arguments);
void add_inspect(CLI::App& app, InspectArguments& arguments);
void add_separable(CLI::App& app, SeparableArguments& arguments);
void add_convert(CLI::App& app, ConvertArguments& arguments);
void add_explain(CLI::App& app, ExplainArguments& arguments);
void add_roles(CLI::App& app, RolesArguments& arguments);
void add_reduce(CLI::App& app, ReduceArguments& arguments);
void add_cluster(CLI::App& app, ClusterArguments& arguments);
void add_topics(CLI::App& app, TopicsArguments& arguments);
void add_stream(CLI::App& app, StreamArguments& arguments);

}  // namespace margent::cli
