// The exceptions that the library throws.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace margent {

/// The base of every margent error. The message names the thing, its value and the rule.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option is out of range, whatever the data.
class OptionError : public Error {
 public:
  using Error::Error;
};

/// The data, or the contents of a file, cannot be used.
class DataError : public Error {
 public:
  explicit DataError(const std::string& cause) : Error(cause) {}
  DataError(std::size_t row, const std::string& cause)
      : Error("row " + std::to_string(row) + ": " + cause),
        row_(row),
        cause_start_(std::string(what()).size() - cause.size()) {}

  /// The row at fault, counted from 0, if one is.
  [[nodiscard]] std::optional<std::size_t> row() const { return row_; }
  /// The message without the row, for a caller that knows the row by another name.
  [[nodiscard]] const char* cause() const { return what() + cause_start_; }

 private:
  std::optional<std::size_t> row_;
  std::size_t cause_start_ = 0;
};

/// The system refused to read or write a file.
class FileError : public Error {
 public:
  FileError(const std::string& message, int code) : Error(message), code_(code) {}

  /// The value of `errno`.
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

/// The progress callback asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// With '?' for each character that could command a terminal.
std::string printable(std::string_view text);
/// The same, cut short and in quotes, as messages show text from a file.
std::string in_quotes(std::string_view text);

}  // namespace margent
