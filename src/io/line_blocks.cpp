#include "margent/line_blocks.hpp"

#include <algorithm>

#include "base/buffer.hpp"
#include "base/executor.hpp"
#include "base/message.hpp"

namespace margent {

void check_line_length(std::size_t bytes) {
  if (bytes > max_line_bytes) {
    throw DataError(
        message("the line is longer than the limit of ", max_line_bytes >> 20U, " MiB"));
  }
}

void prepare_to_fill(void* start, std::size_t bytes) { prefer_huge_pages(start, bytes); }

std::string_view LineBlocks::next(std::string& storage, std::exception_ptr& error) {
  // A block and what is parsed from it stay in a core's own cache.
  constexpr std::size_t block_bytes = 1 << 17;
  std::size_t size = unfinished_.size();
  storage.replace(0, size, unfinished_);
  std::size_t whole = 0;
  try {
    while (!ended_ && (size < block_bytes || whole == 0)) {
      check_line_length(size - whole);
      storage.resize(std::max(storage.size(), size + block_bytes));
      const std::size_t count = source_({&storage[size], block_bytes});
      ended_ = count == 0;
      // A last CR may be half of a CR LF, so it is looked at again when more has come.
      const std::size_t from = size - std::min<std::size_t>(size, 1);
      size += count;
      std::string_view fresh(&storage[from], size - from);
      fresh.remove_suffix(fresh.ends_with('\r') ? 1 : 0);
      const std::size_t last = fresh.find_last_of("\n\r");
      if (last != std::string_view::npos) whole = from + last + 1;
    }
    if (ended_) whole = size;
  } catch (...) {
    error = std::current_exception();
    ended_ = true;
  }
  unfinished_.assign(storage, whole, size - whole);
  return {storage.data(), whole};
}

/// Each thread takes a block, parses it, and waits for its turn to add it.
class LineBlocks::Relay {
 public:
  Relay(LineBlocks& blocks, std::size_t most_blocks) : blocks_(blocks), most_(most_blocks) {}

  /// Returns false if there is no more to do.
  bool pass(BlockWorker& worker, std::string& storage) {
    std::unique_lock reading(source_mutex_);
    if (blocks_.ended() || failed_ || taken_ == most_) return false;
    const std::size_t number = taken_++;
    std::exception_ptr source_error;
    const std::string_view text = blocks_.next(storage, source_error);
    reading.unlock();

    worker.parse(text);
    // The wait is mostly shorter than falling asleep and waking up.
    for (int tries = 0; added_ != number && tries < 1000; ++tries) std::this_thread::yield();
    std::unique_lock adding(turn_mutex_);
    next_turn_.wait(adding, [&] { return added_ == number; });
    try {
      if (!failed_) worker.add(text);
      if (!failed_ && source_error) std::rethrow_exception(source_error);
    } catch (...) {
      error_ = std::current_exception();
      failed_ = true;
    }
    ++added_;
    next_turn_.notify_all();
    return true;
  }

  void throw_any_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex source_mutex_;  // Guards the next three.
  LineBlocks& blocks_;
  std::size_t most_;
  std::size_t taken_ = 0;

  std::mutex turn_mutex_;  // Guards the rest.
  std::condition_variable next_turn_;
  std::atomic<std::size_t> added_ = 0;
  std::exception_ptr error_;
  std::atomic<bool> failed_ = false;
};

void LineBlocks::process(const Execution& execution,
                         const std::function<std::unique_ptr<BlockWorker>()>& make_worker,
                         std::size_t most_blocks) {
  Executor executor(execution);
  Relay relay(*this, most_blocks);
  std::string first;
  relay.pass(*make_worker(), first);  // A small file ends here, without starting a thread.
  if (!ended_) {
    // Beyond this many, the threads would only wait for the one that reads or adds.
    constexpr std::size_t most_threads = 12;
    const std::size_t threads = std::min(most_threads, executor.threads_for(1e12));
    executor.for_each(threads, threads, [&](std::size_t /*thread*/) {
      const std::unique_ptr<BlockWorker> worker = make_worker();
      std::string storage;
      while (relay.pass(*worker, storage)) executor.checkpoint();
    });
  }
  relay.throw_any_error();
}

std::string_view TextLines::take() {
  const std::size_t end = std::min({feed_, return_, text_.size()});
  const std::string_view line = text_.substr(at_, end - at_);
  at_ = std::min(text_.size(), end + (end == return_ && feed_ == end + 1 ? 2 : 1));
  if (feed_ < at_) feed_ = text_.find('\n', at_);
  if (return_ < at_) return_ = text_.find('\r', at_);
  ++number_;
  return line;
}

}  // namespace margent
