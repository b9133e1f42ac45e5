// Writes a stream's predictions as they are made. The file is not touched before the first.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "margent/online_file.hpp"

namespace margent::cli {

class PredictionFile {
 public:
  /// An empty path writes nothing, and "-" is standard output.
  PredictionFile(std::string path, bool append, const StreamNames& names)
      : path_(std::move(path)), append_(append), names_(names) {}

  void write(std::optional<double> prediction);
  void flush() { check(!file_ || std::fflush(file_.get()) == 0); }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  void open();
  void check(bool succeeded) const;

  std::string path_;
  bool append_;
  const StreamNames& names_;
  std::unique_ptr<std::FILE, Close> file_;
};

}  // namespace margent::cli
