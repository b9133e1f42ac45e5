// Sets the catalogue of commands as a manual page.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "catalogue.hpp"
#include "margent/execution.hpp"

namespace margent::cli {
namespace {

/// Text that roff prints as it stands, so that a flag or an example can be copied from the page.
std::string roff(std::string_view text) {
  std::string set = "\\&";
  for (const char c : text) {
    if (c == '\n') {
      set += "\n.br\n\\&";
    } else if (c == '-') {
      set += "\\-";
    } else if (c == '\\') {
      set += "\\e";
    } else if (c == '\'') {
      set += "\\(aq";
    } else {
      set += c;
    }
  }
  return set;
}

std::string roff_notes(std::string_view notes) {
  std::string set = notes.empty() ? "" : ".PP\n";
  for (const auto piece : std::views::split(notes, '\n')) {
    const std::string_view line(piece);
    if (line.empty()) {
      set += ".PP\n";
    } else {
      set += line.starts_with(' ') ? fmt::format(".EX\n{}\n.EE\n", roff(line)) : roff(line) + '\n';
    }
  }
  return set;
}

std::string roff_options(const CommandEntry& command) {
  std::vector<std::string> groups;
  for (const OptionEntry& option : command.options) {
    if (!std::ranges::contains(groups, option.group)) groups.push_back(option.group);
  }
  std::string set;
  for (const std::string& group : groups) {
    if (group != groups.front()) set += fmt::format(".PP\n.I {}\n", roff(group));
    for (const OptionEntry& option : command.options) {
      if (option.group != group) continue;
      set += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                         roff(fmt::to_string(fmt::join(option.names, ", "))), roff(option.value),
                         roff(option.help));
    }
  }
  return set;
}

}  // namespace

std::string manual_page(const Catalogue& catalogue) {
  std::string page =
      fmt::format(R"(.\" -*- coding: UTF-8 -*-
.TH MARGENT 1 "" "margent {}" "User Commands"
.nr HY 0
.nh
.ad l
.SH NAME
margent \- {}
.SH SYNOPSIS
\fBmargent\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
An option's default is in square brackets. Results go to standard output, and notes to standard error.
{}{}.SH COMMANDS
)",
                  version(), roff(catalogue.program.summary), roff_options(catalogue.program),
                  roff_notes(catalogue.program.notes));
  for (const CommandEntry& command : catalogue.commands) {
    page += fmt::format(".SS margent {} [OPTIONS] {}\n{}.\n{}{}", roff(command.name),
                        roff(command.operands), roff(command.summary), roff_options(command),
                        roff_notes(command.notes));
  }
  return page + R"(.SH ENVIRONMENT
.TP
.B OMP_NUM_THREADS
The most threads to use, where \-\-threads is not given.
.TP
.B MARGENT_SIMD
The instruction set to use: avx512, avx2, sse4, neon or baseline [the fastest that the CPU has].
)";
}

}  // namespace margent::cli
