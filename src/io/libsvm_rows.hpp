// Parsed lines of a LIBSVM file, on their way to being a matrix.
#pragma once

#include "margent/libsvm_file.hpp"

namespace margent {

class LibsvmRows {
 public:
  explicit LibsvmRows(const LibsvmOptions& options) : options_(options) {}

  [[nodiscard]] std::size_t size() const { return data_.y.size(); }

  /// Throws a `DataError` with the cause alone.
  void add(const LibsvmLine& line, std::size_t number);
  /// Moves the rows of `later` to the end. Their lines count on from `lines_before`.
  void take_from(LibsvmRows& later, std::size_t lines_before);
  /// Makes room for this many times the rows of `part`.
  void reserve(const LibsvmRows& part, double times);

  LibsvmData finish();

 private:
  void move_index_zero_to(std::int32_t last_column);

  const LibsvmOptions& options_;
  LibsvmData data_;
  std::vector<double> values_;
  std::vector<std::int32_t> indices_;  ///< Less 1, so that most files need no second pass.
  std::vector<std::int64_t> starts_{0};
};

}  // namespace margent
