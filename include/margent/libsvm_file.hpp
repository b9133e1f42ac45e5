// Reads samples in the LIBSVM (svmlight) text format: `label index:value index:value ...`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/lines.hpp"
#include "margent/matrix.hpp"

namespace margent {

struct LibsvmLine {
  struct Feature {
    std::int32_t index;
    double value;
  };
  std::optional<double> label;
  std::vector<Feature> features;  ///< With rising indices.
};

/// Returns false for a line that holds no sample. Throws a `DataError` with the cause alone.
bool parse_libsvm_line(std::string_view text, LibsvmLine& line);

/// The number that is all of `text`, if it is one. One that is too small for a double is 0, and one
/// that is too large is infinite.
std::optional<double> parse_number(std::string_view text);

struct LibsvmOptions {
  /// The index of the first feature, 0 or 1. Unset, it is 0 if the file has an index 0, and else 1.
  /// If it is 1, an index 0 becomes an extra last column.
  std::optional<int> first_index = {};
  /// The matrix gets at least this many columns.
  std::size_t columns = 0;
  /// Accept lines that start with a feature, and give them the label NaN.
  bool labels_optional = false;
  /// Each line is `label 0:serial 1:k₁ 2:k₂ ...`, as for LIBSVM's precomputed kernels. The serial
  /// numbers go to `serials`.
  bool precomputed = false;
  /// The length of the text, if it is known. It saves time and memory.
  std::size_t expected_bytes = 0;
  /// If the text is one part of a file: how many lines came before it. A part may have no sample.
  std::optional<std::size_t> lines_before = {};
};

struct LibsvmData {
  Matrix x;  ///< Sparse.
  std::vector<double> y;
  std::vector<std::size_t> lines;  ///< The line of each row, counted from 1.
  std::vector<double> serials;
  int first_index = 1;
  std::int32_t highest_index = -1;
  std::optional<std::size_t> row_with_zero;  ///< The first with an index 0.
};

/// Reads in one pass, on several threads, which call `source` one at a time. Throws a `DataError`
/// whose message starts with `name` and the line.
LibsvmData read_libsvm(const ByteSource& source, const std::string& name,
                       const LibsvmOptions& options = {}, const Execution& execution = {});

}  // namespace margent
