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

/// `replace_file` for contents that come piece by piece. Each function throws `FileError`.
class FileDraft {
 public:
  explicit FileDraft(std::filesystem::path path);
  /// Removes the draft, unless it was committed.
  ~FileDraft();
  FileDraft(const FileDraft&) = delete;
  FileDraft& operator=(const FileDraft&) = delete;

  /// The file that is being written. Empty for a device or a pipe, and after `commit`.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

/// Throws the `FileError` that `replace_file` would, as far as that can be known beforehand.
void check_replaceable(const std::filesystem::path& path);

}  // namespace margent
