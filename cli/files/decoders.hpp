// Undoes the compression and the encoding that a stream's first bytes announce.
#pragma once

#include <string>
#include <string_view>

#include "margent/lines.hpp"

namespace margent::cli {

/// The byte-order mark.
inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// These two read the first bytes at once. Reading their result throws `DataError` if the stream is
// cut off or damaged.

ByteSource decompressed(ByteSource source);
/// A byte-order mark comes before `encoding`. With neither, the bytes stay as they are.
ByteSource as_utf8(ByteSource source, const std::optional<std::string>& encoding = {});

/// Throws `DataError` unless it is UTF-8 with no zero byte.
void check_is_text(std::string_view text);

std::string read_to_end(const ByteSource& source);

/// `seen`, and then `rest` unless that is null.
ByteSource replaying(std::string seen, ByteSource rest);
/// Enough of the first bytes to tell a format by. `source` will give them again.
std::string peek_start(ByteSource& source);
/// Calls `make` only when bytes are asked for.
ByteSource when_first_read(std::function<ByteSource()> make);

}  // namespace margent::cli
