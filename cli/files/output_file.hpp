// An output that is written piece by piece, and that replaces the old file only when it is whole.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "margent/files.hpp"

namespace margent::cli {

/// Only one may be writing to a file at a time. An error or a signal leaves no draft behind.
class OutputFile {
 public:
  /// "-" is standard output.
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void finish();

 private:
  std::optional<FileDraft> file_;
  bool guards_draft_ = false;
};

/// The same for contents that are whole already.
void write_output(const std::string& path, std::string_view contents);

}  // namespace margent::cli
