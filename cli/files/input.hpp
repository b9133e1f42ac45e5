// Reads the files that commands name, where "-" is standard input.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "common_arguments.hpp"
#include "lines_ahead.hpp"
#include "margent/error.hpp"
#include "margent/libsvm_file.hpp"
#include "margent/model.hpp"
#include "margent/range_file.hpp"

namespace margent::cli {

/// Samples from any kind of input. Documents have no `x` until a model or a fit gives them one.
struct SampleFile : LibsvmData {
  std::string name;
  /// What a model should remember, to read later input alike.
  std::map<std::string, std::string> notes = {};

  std::vector<std::string> documents = {};
  /// Each document's label as it is written, if they have labels.
  std::vector<std::string> labels = {};
  /// In place of `lines`, if the documents are a folder's files.
  std::vector<std::string> files = {};

  [[nodiscard]] std::vector<std::string_view> texts() const {
    return {documents.begin(), documents.end()};
  }
  /// The row's file, and its line if that has others.
  [[nodiscard]] std::string place_of(std::size_t row) const;

  /// The error, with the file's name and line in place of the row.
  [[nodiscard]] DataError locate(const DataError& error) const;

  /// Runs `work`, and locates any `DataError` that it throws.
  template <class Work>
  auto with_locations(Work work) const {
    try {
      return work();
    } catch (const DataError& error) {
      throw locate(error);
    }
  }
};

/// A LIBSVM file, from `opened` if it is open already.
SampleFile read_samples(const std::string& path, LibsvmOptions options, std::size_t threads = 0,
                        const ByteSource& opened = {});

/// Throws `DataError` for an index or a serial number that cannot be right in training data.
void check_indices(const SampleFile& samples);

std::string name_of_input(const std::string& path);

/// 0 if it is not known.
std::size_t size_of_input(const std::string& path);

/// The file as it is. While a read has to wait, `on_wait` is called, a few times a second.
ByteSource open_bytes(const std::string& path, std::function<void()> on_wait = {});
/// The same, decompressed, and in UTF-8 if it has a byte-order mark.
ByteSource open_input(const std::string& path);

/// Runs `work`, and names the file in any `DataError` that it throws.
template <class Work>
auto naming(const std::string& path, Work work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError(name_of_input(path) + ": " + error.what());
  }
}

/// The same, with the line that was read last.
template <class Work>
auto naming_line(const std::string& path, const Lines& lines, Work work) {
  try {
    return work();
  } catch (const DataError& error) {
    throw DataError(name_of_input(path) + ", line " +
                    std::to_string(std::max<std::size_t>(lines.number(), 1)) + ": " + error.what());
  }
}

std::string read_bytes(const std::string& path, const ByteSource& opened = {});
Model read_model(const std::string& path);
/// The same from bytes that have been read.
Model parse_model(const std::string& path, std::string_view bytes);
Ranges read_ranges(const std::string& path);

enum class ModelFormat { margent, libsvm, liblinear };
/// margent's, unless the bytes start like one of the others.
ModelFormat format_of(std::string_view bytes);
/// Throws a `DataError` that names the right command, if the bytes are a model of another format.
void expect_format(std::string_view bytes, ModelFormat format);

/// Throws `OptionError` if two of the paths are "-".
void check_one_reads_stdin(std::initializer_list<std::string_view> paths);

/// The number that is all of `text`, if it is one.
template <class Number>
std::optional<Number> parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

}  // namespace margent::cli
