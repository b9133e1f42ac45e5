// Reads a LIBSVM file for a saved model, some thousands of rows at a time.
#pragma once

#include "commands.hpp"
#include "input.hpp"

namespace margent::cli {

class LibsvmChunks {
 public:
  /// `source` is `common.data`, opened.
  LibsvmChunks(const Model& model, CommonArguments common, bool need_labels, ByteSource source);

  /// Samples with their features numbered as the model's are, or nothing at the end.
  std::optional<SampleFile> next();

 private:
  /// The lines of a file, and how many of them have been taken.
  struct Place {
    LineReader lines;
    std::size_t taken = 0;
  };

  std::optional<SampleFile> read_chunk(Place& place) const;
  [[nodiscard]] bool has_index_zero_anywhere() const;
  void check_first_index(const SampleFile& samples);

  CommonArguments common_;
  LibsvmOptions options_;
  Place place_;
  /// Whether the file itself has to tell where its indices start.
  bool guesses_;
  /// Whether an index 0 would still call for a warning.
  bool warns_;
  /// Unset until there is a sample.
  std::optional<std::int64_t> highest_index_;
};

}  // namespace margent::cli
