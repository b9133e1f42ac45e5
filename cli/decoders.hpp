// Undoes the compression or the UTF-16 encoding that a stream's first bytes announce.
#pragma once

#include "margent/libsvm_file.hpp"

namespace margent::cli {

/// The plain text of `source`. Reading it throws `DataError` if the stream is cut off or damaged.
ByteSource decoded(ByteSource source);

bool is_utf8(std::string_view text);

}  // namespace margent::cli
