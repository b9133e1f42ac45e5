// Reads a LIBSVM file, a block of lines to each thread.
#include "margent/libsvm_file.hpp"

#include <utility>

#include "base/message.hpp"
#include "io/libsvm_rows.hpp"
#include "margent/line_blocks.hpp"

namespace margent {
namespace {

struct RowsSoFar {
  LibsvmRows rows;
  std::size_t lines = 0;  ///< Up to the error, if there is one.
  bool has_started = false;
};

class LibsvmBlock final : public BlockWorker {
 public:
  LibsvmBlock(const LibsvmOptions& options, RowsSoFar& all)
      : expected_bytes_(options.expected_bytes), all_(all), rows_(options) {}

  void parse(std::string_view text) override {
    TextLines lines(text);
    try {
      for (lines_ = 0; !lines.empty(); ++lines_) {
        if (parse_libsvm_line(lines.take(), line_)) rows_.add(line_, lines.number());
      }
    } catch (...) {
      error_ = std::current_exception();
    }
  }

  void add(std::string_view text) override {
    const std::size_t before = std::exchange(all_.lines, all_.lines + lines_);
    if (error_) std::rethrow_exception(error_);
    if (!std::exchange(all_.has_started, true) && !text.empty() && expected_bytes_ > text.size()) {
      // Memory that is never touched costs nothing, and growing would copy everything.
      all_.rows.reserve(
          rows_, 1.3 * static_cast<double>(expected_bytes_) / static_cast<double>(text.size()));
    }
    all_.rows.take_from(rows_, before);
  }

 private:
  std::size_t expected_bytes_;
  RowsSoFar& all_;
  LibsvmLine line_;
  LibsvmRows rows_;
  std::size_t lines_ = 0;
  std::exception_ptr error_;
};

}  // namespace

LibsvmData read_libsvm(const ByteSource& source, const std::string& name,
                       const LibsvmOptions& options, const Execution& execution) {
  if (options.first_index && *options.first_index != 0 && *options.first_index != 1) {
    throw OptionError(message("the first index must be 0 or 1, got ", *options.first_index));
  }
  RowsSoFar all{LibsvmRows(options), options.lines_before.value_or(0)};
  try {
    LineBlocks(std::cref(source)).process(execution, [&] {
      return std::make_unique<LibsvmBlock>(options, all);
    });
    if (all.rows.size() == 0 && !options.lines_before) {
      throw DataError("the file is empty: it ends here without a sample");
    }
    return all.rows.finish();
  } catch (const DataError& error) {
    throw DataError(message(name, ", line ", all.lines + 1, ": ", error.what()));
  }
}

}  // namespace margent
