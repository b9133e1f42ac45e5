// Splits a stream of bytes into lines, without waiting for more of it than the next line.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace margent {

/// A longer line is refused.
inline constexpr std::size_t max_line_bytes = std::size_t{256} << 20U;

/// Fills the start of the buffer and returns how many bytes that was, or 0 at the end. It may
/// throw `DataError`.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// Lines end with LF, CR LF or CR.
class LineReader {
 public:
  explicit LineReader(ByteSource source) : source_(std::move(source)) {}

  /// The number of the line that is being read, or was read last.
  [[nodiscard]] std::size_t number() const { return number_; }

  /// The result is valid until the next call. Throws `DataError`.
  std::optional<std::string_view> next();

 private:
  bool refill();

  ByteSource source_;
  std::vector<char> buffer_;
  std::string_view unread_;
  std::size_t number_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

}  // namespace margent
