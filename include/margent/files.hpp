// Reading and writing whole files safely.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace margent {

/// Throws `FileError`.
std::string read_file(const std::filesystem::path& path);

/// Writes beside `path` and then renames, so that a failure or a crash leaves what was there. A
/// link is followed, permissions are kept, and a device or pipe is simply written to.
/// Throws `FileError`.
void replace_file(const std::filesystem::path& path, std::string_view contents);

/// Throws the `FileError` that `replace_file` would, as far as that can be known beforehand.
void check_replaceable(const std::filesystem::path& path);

}  // namespace margent
