#include "catalogue.hpp"

#include <algorithm>

namespace margent::cli {
namespace {

OptionEntry entry_of(const CLI::Option& option) {
  OptionEntry entry{.names = {},
                    .value = option.get_expected_max() > 0 ? option.get_type_name() : "",
                    .help = option.get_description(),
                    .group = option.get_group()};
  entry.value.erase(std::min(entry.value.find(':'), entry.value.size()));  // CLI11 adds its checks.
  for (const std::string& name : option.get_snames()) entry.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) entry.names.push_back("--" + name);
  if (entry.names.empty()) entry.names.push_back(option.get_name());
  return entry;
}

CommandEntry entry_of(const CLI::App& command) {
  CommandEntry entry{command.get_name(), command.get_description(), "", command.get_footer(), {}};
  for (const CLI::Option* option : command.get_options()) {
    const OptionEntry& added = entry.options.emplace_back(entry_of(*option));
    if (!option->get_required()) continue;
    entry.operands += (entry.operands.empty() ? "" : " ") + added.names.front();
    if (!added.is_operand()) entry.operands += " " + added.value;
  }
  return entry;
}

CommandEntry entry_of(const Tool& tool) {
  CommandEntry entry{std::string(tool.name),
                     std::string(tool.summary),
                     std::string(tool.files),
                     std::string(tool_notes),
                     {}};
  for (const ToolFlag& flag : tool.flags) {
    entry.options.push_back(
        {{flag.name()}, std::string(flag.values), std::string(flag.help), "Options"});
  }
  return entry;
}

}  // namespace

Catalogue catalogue_of(const CLI::App& app, std::span<const Tool> tools) {
  Catalogue catalogue{entry_of(app), {}};
  for (const CLI::App* command : app.get_subcommands({})) {
    const auto tool = std::ranges::find(tools, command->get_name(), &Tool::name);
    catalogue.commands.push_back(tool == tools.end() ? entry_of(*command) : entry_of(*tool));
  }
  return catalogue;
}

}  // namespace margent::cli
