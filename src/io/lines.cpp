#include "margent/lines.hpp"

#include <algorithm>
#include <utility>

#include "margent/line_blocks.hpp"

namespace margent {

std::optional<std::string_view> LineReader::next() {
  ++number_;
  std::size_t searched = 0;
  while (true) {
    if (after_return_ && !unread_.empty()) {
      unread_.remove_prefix(unread_[0] == '\n' ? 1 : 0);
      after_return_ = false;
    }
    const auto* end = std::find_if(unread_.begin() + searched, unread_.end(),
                                   [](char c) { return c == '\n' || c == '\r'; });
    searched = end - unread_.begin();
    if (end != unread_.end()) {
      const std::string_view line = unread_.substr(0, searched);
      after_return_ = *end == '\r';
      unread_.remove_prefix(searched + 1);
      return line;
    }
    if (!refill()) {
      return unread_.empty() ? std::nullopt : std::optional(std::exchange(unread_, {}));
    }
  }
}

bool LineReader::refill() {
  constexpr std::size_t read_size = 1 << 18;
  const std::size_t kept = unread_.size();
  if (ended_) return false;
  check_line_length(kept);
  if (unread_.data() != buffer_.data()) {
    std::ranges::copy(unread_, buffer_.begin());
  }
  buffer_.resize(std::max(buffer_.size(), kept + read_size));
  const std::size_t count = source_({buffer_.data() + kept, read_size});
  unread_ = {buffer_.data(), kept + count};
  ended_ = count == 0;
  return !ended_;
}

}  // namespace margent
