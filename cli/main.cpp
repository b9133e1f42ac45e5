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
  TrainArguments for_train;
  PredictArguments for_predict;
  EvaluateArguments for_evaluate;
  ExplainArguments for_explain;
  RolesArguments for_roles;
  InspectArguments for_inspect;
  SeparableArguments for_separable;
  ReduceArguments for_reduce;
  ClusterArguments for_cluster;
  TopicsArguments for_topics;
  StreamArguments for_stream;
  ConvertArguments for_convert;
  add_train(app, for_train);
  add_predict(app, for_predict);
  add_evaluate(app, for_evaluate);
  add_explain(app, for_explain);
  add_roles(app, for_roles);
  add_inspect(app, for_inspect);
  add_separable(app, for_separable);
  add_reduce(app, for_reduce);
  add_cluster(app, for_cluster);
  add_topics(app, for_topics);
  add_stream(app, for_stream);
  add_convert(app, for_convert);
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
