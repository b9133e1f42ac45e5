// Lines, with a look ahead.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "margent/lines.hpp"

namespace margent::cli {

class Lines {
 public:
  explicit Lines(ByteSource source) : reader_(std::move(source)) {}

  /// The line that is this many after the next, or null past the end.
  const std::string* peek(std::size_t ahead) {
    while (ahead_.size() <= ahead) {
      const std::optional<std::string_view> line = read();
      if (!line) return nullptr;
      ahead_.emplace_back(*line);
    }
    return &ahead_[ahead];
  }

  /// The result is valid until the next call.
  std::optional<std::string_view> next() {
    if (ahead_.empty()) {
      const std::optional<std::string_view> line = read();
      ++number_;
      return line;
    }
    ++number_;
    current_ = std::move(ahead_.front());
    ahead_.pop_front();
    return current_;
  }

  /// Of the line that `next` gave last, or in which the source failed.
  [[nodiscard]] std::size_t number() const { return number_ + (reading_ ? ahead_.size() + 1 : 0); }
  /// Whether the source itself gave an error, and not the content of a line.
  [[nodiscard]] bool has_failed() const { return reading_; }

 private:
  std::optional<std::string_view> read() {
    reading_ = true;
    const std::optional<std::string_view> line = reader_.next();
    reading_ = false;
    return line;
  }

  LineReader reader_;
  std::deque<std::string> ahead_;
  std::string current_;
  std::size_t number_ = 0;
  bool reading_ = false;
};

}  // namespace margent::cli
