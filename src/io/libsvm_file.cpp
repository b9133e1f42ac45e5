// Reads a LIBSVM file. Each thread takes a block of lines, parses it, and adds its rows when those
// of the blocks before it are in, so the result and the first error do not depend on the threads.
#include "margent/libsvm_file.hpp"

#include "base/executor.hpp"
#include "base/message.hpp"
#include "io/libsvm_rows.hpp"
#include "io/line_blocks.hpp"

namespace margent {
namespace {

class ParallelReader {
 public:
  ParallelReader(const ByteSource& source, const LibsvmOptions& options, const Execution& execution)
      : options_(options),
        executor_(execution),
        blocks_(source),
        rows_(options),
        lines_(options.lines_before.value_or(0)) {}

  /// The line of the error, if `read` throws one.
  [[nodiscard]] std::size_t line() const { return lines_ + 1; }

  LibsvmData read() {
    Block first(options_);
    read_block(first);  // A small file ends here, without starting a thread.
    if (!blocks_.ended()) {
      // Beyond this many, the threads would only wait for the one that reads or adds.
      constexpr std::size_t most_threads = 12;
      const std::size_t threads = std::min(most_threads, executor_.threads_for(1e12));
      executor_.for_each(threads, threads, [&](std::size_t /*thread*/) {
        Block block(options_);
        while (read_block(block)) executor_.checkpoint();
      });
    }
    if (error_) std::rethrow_exception(error_);
    if (rows_.size() == 0 && !options_.lines_before) {
      throw DataError("the file is empty: it ends here without a sample");
    }
    return rows_.finish();
  }

 private:
  struct Block {
    explicit Block(const LibsvmOptions& options) : rows(options) {}

    std::string storage;
    std::string_view text;
    LibsvmLine line;
    LibsvmRows rows;
    std::size_t lines = 0;  ///< Up to the error, if there is one.
    std::exception_ptr error;
  };

  /// Returns false if there is no more to do.
  bool read_block(Block& block) {
    std::unique_lock reading(source_mutex_);
    if (blocks_.ended() || failed_) return false;
    const std::size_t number = taken_++;
    block.text = blocks_.next(block.storage, block.error);
    reading.unlock();

    parse(block);
    // The wait is mostly shorter than falling asleep and waking up.
    for (int tries = 0; added_ != number && tries < 1000; ++tries) std::this_thread::yield();
    std::unique_lock adding(rows_mutex_);
    next_turn_.wait(adding, [&] { return added_ == number; });
    if (!failed_) add(block, number == 0);
    ++added_;
    next_turn_.notify_all();
    return true;
  }

  static void parse(Block& block) {
    TextLines lines(block.text);
    try {
      for (block.lines = 0; !lines.empty(); ++block.lines) {
        if (parse_libsvm_line(lines.take(), block.line)) block.rows.add(block.line, lines.number());
      }
    } catch (...) {
      block.error = std::current_exception();
    }
  }

  void add(Block& block, bool is_first) {
    try {
      if (block.error) std::rethrow_exception(block.error);
      if (is_first && !blocks_.ended()) {
        // Memory that is never touched costs nothing, and growing would copy everything.
        rows_.reserve(block.rows, 1.3 * static_cast<double>(options_.expected_bytes) /
                                      static_cast<double>(block.text.size()));
      }
      rows_.take_from(block.rows, lines_);
    } catch (...) {
      error_ = std::current_exception();
      failed_ = true;
    }
    lines_ += block.lines;
  }

  const LibsvmOptions& options_;
  Executor executor_;

  std::mutex source_mutex_;  // Guards the next two.
  LineBlocks blocks_;
  std::size_t taken_ = 0;

  std::mutex rows_mutex_;  // Guards the rest.
  std::condition_variable next_turn_;
  std::atomic<std::size_t> added_ = 0;
  LibsvmRows rows_;
  std::size_t lines_;
  std::exception_ptr error_;
  std::atomic<bool> failed_ = false;
};

}  // namespace

LibsvmData read_libsvm(const ByteSource& source, const std::string& name,
                       const LibsvmOptions& options, const Execution& execution) {
  if (options.first_index && *options.first_index != 0 && *options.first_index != 1) {
    throw OptionError(message("the first index must be 0 or 1, got ", *options.first_index));
  }
  ParallelReader reader(source, options, execution);
  try {
    return reader.read();
  } catch (const DataError& error) {
    throw DataError(message(name, ", line ", reader.line(), ": ", error.what()));
  }
}

}  // namespace margent
