// The margent command: its options, its help and its exit status.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>
#include <iostream>
#include <new>

#include "catalogue.hpp"
#include "commands.hpp"
#include "flags.hpp"
#include "margent/error.hpp"
#include "output.hpp"
#include "tools.hpp"

namespace margent::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2, interrupted = 130 };

/// CLI11 would take an empty word, as from an unset shell variable, to mean the default.
void refuse_empty_words(std::span<char* const> words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (*words[i] == '\0') {
      throw OptionError(fmt::format("the argument after {} is empty", words[i - 1]));
    }
  }
}

/// The commands that describe the others.
void add_descriptions(CLI::App& app, std::span<const Tool> tools, std::string& shell) {
  CLI::App& manual = *app.add_subcommand("manual", "Print the manual page, for man");
  manual.footer("Examples:\n  margent manual | man -l -");
  manual.callback([&app, tools] { write_output("-", manual_page(catalogue_of(app, tools))); });

  CLI::App& completion = *app.add_subcommand("completion", "Print a shell's completion script");
  completion.add_option("SHELL", shell, "bash, zsh or fish")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}).description(""))
      ->type_name("");
  completion.footer(R"(Examples:
  source <(margent completion bash)
  margent completion zsh > "$fpath[1]/_margent"
  margent completion fish | source)");
  completion.callback([&app, &shell, tools] {
    write_output("-", completion_script(catalogue_of(app, tools), shell));
  });
}

/// Returns the arguments that the command will fill in.
template <class Arguments, void (*add)(CLI::App&, Arguments&)>
std::shared_ptr<void> add_command(CLI::App& app) {
  auto arguments = std::make_shared<Arguments>();
  add(app, *arguments);
  return arguments;
}

/// Defining all of them is half of a short run, so if `first` names one, it is the only one.
std::vector<std::shared_ptr<void>> add_commands(CLI::App& app, std::string_view first) {
  using Command = std::pair<std::string_view, std::shared_ptr<void> (*)(CLI::App&)>;
  const std::initializer_list<Command> commands{
      {"train", add_command<TrainArguments, add_train>},
      {"predict", add_command<PredictArguments, add_predict>},
      {"evaluate", add_command<EvaluateArguments, add_evaluate>},
      {"explain", add_command<ExplainArguments, add_explain>},
      {"roles", add_command<RolesArguments, add_roles>},
      {"inspect", add_command<InspectArguments, add_inspect>},
      {"separable", add_command<SeparableArguments, add_separable>},
      {"reduce", add_command<ReduceArguments, add_reduce>},
      {"cluster", add_command<ClusterArguments, add_cluster>},
      {"topics", add_command<TopicsArguments, add_topics>},
      {"stream", add_command<StreamArguments, add_stream>},
      {"convert", add_command<ConvertArguments, add_convert>},
  };
  const bool is_named = std::ranges::contains(commands, first, &Command::first);
  std::vector<std::shared_ptr<void>> arguments;
  for (const auto& [name, add] : commands) {
    if (!is_named || name == first) arguments.push_back(add(app));
  }
  return arguments;
}

int run_tool(const Tool& tool, std::span<char* const> words) {
  if (words.empty()) {
    std::cerr << help_of(tool);
    return bad_usage;
  }
  const std::string_view first = words[0];
  if (first == "--help" || (first == "-h" && words.size() == 1)) {
    write_output("-", help_of(tool));
  } else {
    tool.run(ToolArguments(tool, words));
  }
  return done;
}

int run_own_command(int count, char** words, std::span<const Tool> tools) {
  CLI::App app("Fast, exact support vector machines, linear models, and structure in data.",
               "margent");
  app.set_version_flag("--version", fmt::format("margent {}", version()));
  app.require_subcommand(0, 1);
  app.footer(R"(Examples:
  margent train students.csv --target excellent --tune -o rule.model
  margent train train.svm -o my.model
  margent evaluate my.model test.svm
  margent explain rule.model new-students.csv --row 3
  margent stream events.csv --target fraud
  margent cluster customers.csv --clusters 4
  margent topics letters/
  margent train --help

Exit status: 0 done, 1 bad data or a failed run, 2 bad usage, 130 interrupted.)");
  const std::vector<std::shared_ptr<void>> arguments = add_commands(app, count > 1 ? words[1] : "");
  // `run` has taken these already. They are here for the help.
  for (const Tool& tool : tools) {
    app.add_subcommand(std::string(tool.name), std::string(tool.summary));
  }
  std::string shell;
  add_descriptions(app, tools, shell);
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw OptionError(fmt::format("{}; see 'margent {}--help'", error.what(),
                                  chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  if (!app.get_subcommands().empty()) return done;
  std::cerr << app.help();
  return bad_usage;
}

/// A link to this program runs the tool of its name. LIBLINEAR's own are "train" and "predict".
int run(int count, char** words) {
  const std::span<char* const> all(words, count);
  refuse_empty_words(all);
  const std::array tools{svm_train_tool(), svm_predict_tool(), svm_scale_tool(),
                         liblinear_train_tool(), liblinear_predict_tool()};
  const std::string link = count > 0 ? std::filesystem::path(all[0]).filename().string() : "";
  for (const Tool& tool : tools) {
    if (tool.name == link || tool.name == "liblinear-" + link) {
      return run_tool(tool, all.subspan(1));
    }
  }
  for (const Tool& tool : tools) {
    if (count > 1 && tool.name == all[1]) return run_tool(tool, all.subspan(2));
  }
  return run_own_command(count, words, tools);
}

// An `OutputFile` removes its own draft first, and `stream` has its own handler.
void stop_at_once(int /*signal*/) {
  constexpr std::string_view notice = "\nmargent: interrupted\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, notice.data(), notice.size());
  _exit(interrupted);
}

int fail(const char* cause, ExitStatus status) {
  std::cerr << "margent: error: " << printable(cause) << '\n';
  return status;
}

}  // namespace
}  // namespace margent::cli

int main(int count, char** words) {
  using namespace margent::cli;
  std::signal(SIGINT, stop_at_once);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an ordinary write error.
  try {
    return run(count, words);
  } catch (const margent::OptionError& error) {
    return fail(error.what(), bad_usage);
  } catch (const margent::Cancelled&) {
    std::cerr << "margent: interrupted\n";
    return interrupted;
  } catch (const std::bad_alloc&) {
    return fail("out of memory", failed);
  } catch (const std::exception& error) {
    return fail(error.what(), failed);
  }
}
