// Writes the catalogue of commands as completion scripts for bash, zsh and fish.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "catalogue.hpp"

namespace margent::cli {
namespace {

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

std::string without_spaces_around(std::string text) {
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

/// The help on one line, without its default.
std::string brief_help(const OptionEntry& option) {
  return without_spaces_around(replaced(option.help.substr(0, option.help.find('[')), "\n", " "));
}

/// The help of an option that takes a name lists the names, as in "For pla: primal or dual". They
/// are the phrases of one word.
std::string choices_of(const OptionEntry& option) {
  constexpr std::array<std::string_view, 4> named{"NAME", "HOW", "MARK", "ORDER"};
  if (!std::ranges::contains(named, option.value)) return "";
  const std::string phrases = replaced(replaced(brief_help(option), " or ", ","), ";", ",");
  std::vector<std::string> choices;
  for (const auto piece : std::views::split(phrases, ',')) {
    const std::string phrase(piece.begin(), piece.end());
    std::string word = without_spaces_around(phrase.substr(phrase.find(':') + 1));
    if (!word.empty() && !word.contains(' ')) choices.push_back(std::move(word));
  }
  return fmt::to_string(fmt::join(choices, " "));
}

bool takes_path(const OptionEntry& option) {
  return option.value == "FILE" || option.value == "MODEL" || option.value.ends_with(".csv") ||
         option.value.ends_with(".html");
}

/// In single quotes, which all three shells read alike if there is no backslash.
std::string shell_word(const std::string& text) {
  return fmt::format("'{}'", replaced(text, "'", R"('"'"')"));
}

std::string bash_script(const Catalogue& catalogue) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandEntry& command : catalogue.commands) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    for (const OptionEntry& option : command.options) {
      if (option.is_operand()) continue;
      flags.append_range(option.names);
      if (option.value.empty() || takes_path(option)) continue;
      cases += fmt::format("    {0}:{1}) offers='{2}' files= ;;\n", command.name,
                           fmt::join(option.names, "|" + command.name + ":"), choices_of(option));
    }
    cases += fmt::format("    {}:*) [[ $word != -* ]] || offers='{}' ;;\n", command.name,
                         fmt::join(flags, " "));
  }
  return fmt::format(R"(_margent() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} offers= files=yes
  # bash splits --option=value into three words.
  [[ $word != = ]] || word=
  [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((COMP_CWORD == 1)); then
    offers='{} --help --version' files=
  else case ${{COMP_WORDS[1]}}:$before in
{}  esac; fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
  [[ $files ]] || compopt +o default 2>/dev/null
}}
complete -o default -F _margent margent
)",
                     fmt::join(names, " "), cases);
}

std::string zsh_script(const Catalogue& catalogue) {
  std::string names;
  std::string cases;
  for (const CommandEntry& command : catalogue.commands) {
    names += fmt::format("    {}\n", shell_word(command.name + ":" + command.summary));
    cases += fmt::format("  {}) _arguments \\\n", command.name);
    for (const OptionEntry& option : command.options) {
      if (option.is_operand()) continue;
      const std::string choices = choices_of(option);
      const std::string action = takes_path(option) ? "_files"
                                 : choices.empty()  ? " "
                                                    : "(" + choices + ")";
      const std::string value = option.value.empty() ? "" : ":" + option.value + ":" + action;
      for (const std::string& name : option.names) {
        const bool joins = name.starts_with("--") && !value.empty();
        cases +=
            fmt::format("    {} \\\n", shell_word(fmt::format("*{}{}[{}]{}", name, joins ? "=" : "",
                                                              brief_help(option), value)));
      }
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return fmt::format(R"(#compdef margent
if ((CURRENT == 2)); then
  local -a subcommands=(
{}  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_script(const Catalogue& catalogue) {
  std::string script;
  for (const CommandEntry& command : catalogue.commands) {
    script += fmt::format("complete -c margent -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, shell_word(command.summary));
    for (const OptionEntry& option : command.options) {
      if (option.is_operand()) continue;
      script +=
          fmt::format("complete -c margent -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : option.names) {
        script += name.starts_with("--") ? " -l " + name.substr(2) : " -o " + name.substr(1);
      }
      if (!option.value.empty()) {
        script += takes_path(option) ? " -r" : fmt::format(" -x -a '{}'", choices_of(option));
      }
      script += fmt::format(" -d {}\n", shell_word(brief_help(option)));
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const Catalogue& catalogue, std::string_view shell) {
  if (shell == "bash") return bash_script(catalogue);
  return shell == "zsh" ? zsh_script(catalogue) : fish_script(catalogue);
}

}  // namespace margent::cli
