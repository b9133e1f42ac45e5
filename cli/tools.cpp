#include "tools.hpp"

#include <algorithm>
#include <cmath>

#include "input.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

std::size_t count_names(std::string_view names) {
  return names.empty() ? 0 : 1 + std::ranges::count(names, ' ');
}

bool is_tool_flag(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

double flag_number(std::string_view flag, const std::string& text) {
  const std::optional<double> value = parse_number(text);
  if (!value || std::isnan(*value)) {
    throw OptionError(fmt::format("{} needs a number, got {}", flag, in_quotes(text)));
  }
  return *value;
}

}  // namespace

std::string help_of(const Tool& tool) {
  std::string text = fmt::format("{}\nUsage: margent {} [OPTIONS] {}\n\nOptions:\n", tool.summary,
                                 tool.name, tool.files);
  for (const ToolFlag& flag : tool.flags) {
    text += fmt::format("  {:18}", fmt::format("{} {}", flag.name(), flag.values));
    for (const char c : flag.help) text.append(1, c).append(c == '\n' ? 20 : 0, ' ');
    text += '\n';
  }
  return fmt::format("{}\n{}\n", text, tool_notes);
}

ToolArguments::ToolArguments(const Tool& tool, std::span<char* const> words) {
  const auto usage_error = [&](std::string_view cause) {
    return OptionError(fmt::format("{}; see 'margent {} --help'", cause, tool.name));
  };
  while (!words.empty() && is_tool_flag(words[0])) {
    const std::string word = words[0];
    const auto flag = std::ranges::find_if(
        tool.flags, [&](const ToolFlag& known) { return known.letter == word[1]; });
    if (flag == tool.flags.end()) {
      throw usage_error(fmt::format("there is no option {}", in_quotes(word)));
    }
    if (word.size() > 2 && flag->letter != 'w') {
      throw usage_error(fmt::format("there is no option {}; -{} stands apart from what follows",
                                    in_quotes(word), word[1]));
    }
    const std::size_t count = count_names(flag->values);
    if (words.size() <= count) throw usage_error(fmt::format("{} needs {}", word, flag->values));
    const std::span<char* const> values = words.subspan(1, count);
    given_[flag->letter].assign(values.begin(), values.end());
    if (flag->letter == 'w') {
      const double label = flag_number("the label in -wLABEL", word.substr(2));
      class_weights_.emplace(label, 1).first->second *= flag_number(word, values[0]);
    }
    words = words.subspan(1 + count);
  }
  files_.assign(words.begin(), words.end());
  if (const auto late = std::ranges::find_if(files_, is_tool_flag); late != files_.end()) {
    throw usage_error(fmt::format("the option {} must come before the files", in_quotes(*late)));
  }
  const std::size_t most = count_names(tool.files);
  if (files_.size() > most || files_.size() < most - (tool.files.ends_with(']') ? 1 : 0)) {
    throw usage_error(
        fmt::format("{} takes the files {}, got {}", tool.name, tool.files, files_.size()));
  }
}

std::optional<std::string> ToolArguments::text(char letter) const {
  return has(letter) ? std::optional(given_.at(letter).at(0)) : std::nullopt;
}

std::optional<double> ToolArguments::number(char letter, std::size_t place) const {
  if (!has(letter)) return std::nullopt;
  return flag_number(std::string{'-', letter}, given_.at(letter).at(place));
}

std::optional<int> ToolArguments::whole(char letter, int lowest, int highest) const {
  const std::optional<double> value = number(letter);
  if (!value) return std::nullopt;
  if (*value < lowest || *value > highest || *value != std::floor(*value)) {
    throw OptionError(fmt::format("-{} must be a whole number from {} to {}, got {}", letter,
                                  lowest, highest, *value));
  }
  return static_cast<int>(*value);
}

bool ToolArguments::uses(char letter, bool applies, std::string_view subject) const {
  if (has(letter) && !applies && !has('q')) {
    warn(fmt::format("-{} has no effect on {}", letter, subject));
  }
  return applies;
}

}  // namespace margent::cli
