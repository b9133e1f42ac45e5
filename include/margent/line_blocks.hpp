// Cuts a stream into blocks of whole lines, which threads then parse apart.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "margent/execution.hpp"
#include "margent/lines.hpp"

namespace margent {

/// Throws `DataError` past `max_line_bytes`.
void check_line_length(std::size_t bytes);

/// What one thread does with each block that it takes.
class BlockWorker {
 public:
  virtual ~BlockWorker() = default;

  /// Runs beside other threads. It must keep any error for `add`.
  virtual void parse(std::string_view text) = 0;
  /// Runs alone, after the blocks before this one, so the result and the first error do not depend
  /// on the threads.
  virtual void add(std::string_view text) = 0;
};

class LineBlocks {
 public:
  explicit LineBlocks(ByteSource source) : source_(std::move(source)) {}

  [[nodiscard]] bool ended() const { return ended_; }

  /// Hands out the next blocks, of about 128 KiB each. If the stream fails, the lines before the
  /// failure are added first.
  void process(const Execution& execution,
               const std::function<std::unique_ptr<BlockWorker>()>& make_worker,
               std::size_t most_blocks = SIZE_MAX);

 private:
  class Relay;

  /// The next lines, which lie in `storage`.
  std::string_view next(std::string& storage, std::exception_ptr& error);

  ByteSource source_;
  std::string unfinished_;  ///< The start of the next block's first line.
  bool ended_ = false;
};

/// The lines of a text in memory. They end with LF, CR LF or CR.
class TextLines {
 public:
  explicit TextLines(std::string_view text)
      : text_(text), feed_(text.find('\n')), return_(text.find('\r')) {}

  [[nodiscard]] bool empty() const { return at_ >= text_.size(); }
  /// How many have been taken.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }

  std::string_view take();

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t feed_;  ///< The place of the next LF, and of the next CR.
  std::size_t return_;
  std::size_t number_ = 0;
};

/// Asks for pages that are quicker to touch, if the memory is large.
void prepare_to_fill(void* start, std::size_t bytes);

/// Reserves memory that a reader is about to fill.
template <class Container>
void reserve_to_fill(Container& values, std::size_t count) {
  values.reserve(count);
  prepare_to_fill(values.data(), count * sizeof *values.data());
}

}  // namespace margent
