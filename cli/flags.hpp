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

inline void add_output_flags(CLI::App& command, CommonArguments& common) {
  command.add_flag("--json", common.json, "Print the result as one JSON object");
  command.add_flag("-q,--quiet", common.quiet, "Show no progress and no notes, only warnings");
}

inline void add_common(CLI::App& command, CommonArguments& common) {
  command
      .add_option("DATA", common.data,
                  "A LIBSVM file: plain, gzip, bzip2 or xz; - is standard input")
      ->required()
      ->type_name("");
  command
      .add_option("--first-index", common.first_index,
                  "The first feature's index, 0 or 1 [as in training, or 0 if the file has one]")
      ->transform(whole_number(0, 1))
      ->type_name("N");
  command.add_option("--threads", common.threads, "It never changes the result [every core]")
      ->transform(whole_number(1, 4096))
      ->type_name("N");
  add_output_flags(command, common);
}

void add_train(CLI::App& app, TrainArguments& arguments);
void add_stream(CLI::App& app, StreamArguments& arguments);

}  // namespace margent::cli
