// Cuts a stream into blocks of whole lines, which threads can then parse apart.
#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "margent/lines.hpp"

namespace margent {

/// Throws `DataError` past `max_line_bytes`.
void check_line_length(std::size_t bytes);

class LineBlocks {
 public:
  /// `source` must outlive this.
  explicit LineBlocks(const ByteSource& source) : source_(source) {}

  [[nodiscard]] bool ended() const { return ended_; }

  /// The next lines, which lie in `storage`. If the stream fails, they are those before the
  /// failure, which goes to `error`.
  std::string_view next(std::string& storage, std::exception_ptr& error);

 private:
  const ByteSource& source_;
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

  std::string_view take();

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t feed_;  ///< The place of the next LF, and of the next CR.
  std::size_t return_;
  std::size_t number_ = 0;
};

}  // namespace margent
