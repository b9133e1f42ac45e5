#include "io/line_blocks.hpp"

#include <algorithm>

#include "base/message.hpp"

namespace margent {

void check_line_length(std::size_t bytes) {
  if (bytes > max_line_bytes) {
    throw DataError(
        message("the line is longer than the limit of ", max_line_bytes >> 20U, " MiB"));
  }
}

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
