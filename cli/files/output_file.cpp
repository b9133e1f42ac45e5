#include "output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "margent/error.hpp"

namespace margent::cli {
namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP};

/// What the handler needs. It changes only while the handler cannot run.
struct {
  std::string draft;
  std::array<struct sigaction, ending_signals.size()> actions;
} guarded;

void restore_signals() {
  for (std::size_t i = 0; i < ending_signals.size(); ++i) {
    sigaction(ending_signals[i], &guarded.actions[i], nullptr);
  }
}

void remove_draft_and_end(int signal) {
  unlink(guarded.draft.c_str());
  restore_signals();
  std::raise(signal);
}

/// Holds back the signals that end a program.
class SignalPause {
 public:
  SignalPause() {
    sigset_t ending;
    sigemptyset(&ending);
    for (const int signal : ending_signals) sigaddset(&ending, signal);
    sigprocmask(SIG_BLOCK, &ending, &before_);
  }
  ~SignalPause() { sigprocmask(SIG_SETMASK, &before_, nullptr); }
  SignalPause(const SignalPause&) = delete;
  SignalPause& operator=(const SignalPause&) = delete;

 private:
  sigset_t before_{};
};

}  // namespace

OutputFile::OutputFile(const std::string& path) {
  if (path == "-") return;
  std::optional<SignalPause> pause;
  if (!std::filesystem::is_other(path)) pause.emplace();  // A pipe could block for ever.
  guards_draft_ = !file_.emplace(path).draft().empty();
  if (!guards_draft_) return;
  guarded.draft = file_->draft();
  for (std::size_t i = 0; i < ending_signals.size(); ++i) {
    sigaction(ending_signals[i], nullptr, &guarded.actions[i]);
    // As under nohup, a signal that is ignored stays so.
    if (guarded.actions[i].sa_handler != SIG_IGN) {
      std::signal(ending_signals[i], remove_draft_and_end);
    }
  }
}

OutputFile::~OutputFile() {
  file_.reset();
  if (guards_draft_) restore_signals();
}

void OutputFile::write(std::string_view bytes) {
  if (file_) return file_->write(bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
      std::fflush(stdout) != 0) {
    throw FileError(fmt::format("cannot write to standard output: {}", std::strerror(errno)),
                    errno);
  }
}

void OutputFile::finish() {
  if (file_) file_->commit();
}

// Signals wait, since `stream` outlives the first one and must then have its checkpoint.
void write_output(const std::string& path, std::string_view contents) {
  if (path == "-") return OutputFile(path).write(contents);
  std::optional<SignalPause> pause;
  if (!std::filesystem::is_other(path)) pause.emplace();
  replace_file(path, contents);
}

}  // namespace margent::cli
