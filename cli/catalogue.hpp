// The commands and their options as plain data, for the manual page and the shells' completion.
#pragma once

#include <CLI/CLI.hpp>
#include <span>
#include <string>
#include <vector>

#include "tools.hpp"

namespace margent::cli {

struct OptionEntry {
  std::vector<std::string> names;  ///< With their dashes. An operand has one name, with none.
  std::string value;               ///< What follows it, such as "FILE". Empty for a switch.
  std::string help;
  std::string group;

  [[nodiscard]] bool is_operand() const { return !names.front().starts_with('-'); }
};

struct CommandEntry {
  std::string name;
  std::string summary;
  std::string operands;
  std::string notes;  ///< Paragraphs, and examples on indented lines.
  std::vector<OptionEntry> options;
};

struct Catalogue {
  CommandEntry program;
  std::vector<CommandEntry> commands;
};

Catalogue catalogue_of(const CLI::App& app, std::span<const Tool> tools);

/// margent(1), in the man macros of roff.
std::string manual_page(const Catalogue& catalogue);

/// The script for "bash", "zsh" or "fish".
std::string completion_script(const Catalogue& catalogue, std::string_view shell);

}  // namespace margent::cli
