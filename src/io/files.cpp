#include "margent/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "base/message.hpp"

namespace margent {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int code = errno) {
  throw FileError(
      message("cannot ", action, " ", path.string(), ": ", std::generic_category().message(code)),
      code);
}

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

/// The file that `path` leads to, which need not exist.
fs::path resolve(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && fs::is_symlink(target, error); ++links) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(path, O_RDONLY);
  struct stat status{};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) fail("read", path);
  std::string contents(status.st_size + 4096, '\0');
  std::size_t size = 0;
  while (true) {
    if (size == contents.size()) contents.resize(2 * size);
    const ssize_t count = read(file.number(), &contents[size], contents.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read", path);
    size += std::max<ssize_t>(count, 0);
  }
  contents.resize(size);
  return contents;
}

void check_replaceable(const fs::path& path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (path.empty()) fail("write", "''", ENOENT);
  if (exists && S_ISDIR(status.st_mode)) fail("write", path, EISDIR);
  if (exists && access(path.c_str(), W_OK) != 0) fail("write", path);
  if (exists && !S_ISREG(status.st_mode)) return;
  if (access(resolve(path).parent_path().c_str(), W_OK | X_OK) != 0) fail("write", path);
}

FileDraft::FileDraft(fs::path path) : path_(std::move(path)) {
  check_replaceable(path_);
  struct stat status{};
  const bool exists = stat(path_.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    target_ = resolve(path_);
    draft_ = target_.parent_path() / message(".margent-", std::random_device()(), ".tmp");
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  }
  if (descriptor_ < 0) fail("write", path_);
  // A failure is ignored, since some file systems have no permissions.
  if (exists && !draft_.empty()) fchmod(descriptor_, status.st_mode & 07777U);
}

FileDraft::~FileDraft() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void FileDraft::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("write", path_);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void FileDraft::commit() {
  if (draft_.empty()) return;
  if (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0) fail("write", path_);
  draft_.clear();
}

void replace_file(const fs::path& path, std::string_view contents) {
  FileDraft file(path);
  file.write(contents);
  file.commit();
}

}  // namespace margent
