// What the command line can say about any input, and about how a command reports.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace margent::cli {

/// What every command that reads samples takes.
struct CommonArguments {
  std::string data = {};
  std::optional<int> first_index = {};
  std::size_t threads = 0;
  bool json = false;
  bool quiet = false;
  /// The file of --report, for the commands that have it.
  std::string page = {};
};

}  // namespace margent::cli
