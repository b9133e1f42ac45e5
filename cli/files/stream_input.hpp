// Reads the samples of a stream one by one, from a table or a LIBSVM file.
#pragma once

#include <memory>

#include "common_arguments.hpp"
#include "lines_ahead.hpp"
#include "margent/online_file.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

struct StreamSample {
  RowBuffer features;
  std::size_t width = 0;
  bool dense = true;
  std::optional<double> y;
  std::optional<double> date;

  [[nodiscard]] Row row() const { return {features.values, features.columns.data(), dense}; }
};

/// Errors are `DataError`s without the file or the line.
class StreamInput {
 public:
  virtual ~StreamInput() = default;

  /// Returns false at the end.
  virtual bool next(StreamSample& sample) = 0;
};

/// For `features` alone the learner must have some, and a table may have a target or not.
enum class Wanted { samples, features };

/// Tells the format from the first line. The input's features must be those of the learner, if it
/// has any. `names` gets the names of new features and classes.
std::unique_ptr<StreamInput> open_stream(Lines& lines, const CommonArguments& common,
                                         const TableArguments& table, const OnlineLearner& learner,
                                         StreamNames& names, Wanted wanted = Wanted::samples);

}  // namespace margent::cli
