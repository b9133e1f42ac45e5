// Parses one line of a LIBSVM file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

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

}  // namespace margent
