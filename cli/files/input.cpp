#include "input.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "decoders.hpp"
#include "margent/liblinear_model.hpp"
#include "margent/libsvm_model.hpp"
#include "margent/online_file.hpp"
#include "output.hpp"

namespace margent::cli {

std::string name_of_input(const std::string& path) {
  return path == "-" ? "standard input" : printable(path);
}

std::size_t size_of_input(const std::string& path) {
  std::error_code unknown;
  const std::uintmax_t size =
      std::filesystem::file_size(path == "-" ? "/dev/stdin" : path, unknown);
  return unknown ? 0 : size;
}

ByteSource open_bytes(const std::string& path, std::function<void()> on_wait) {
  const auto failure = [path] {
    return FileError(fmt::format("cannot read {}: {}", name_of_input(path), std::strerror(errno)),
                     errno);
  };
  std::FILE* opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (opened == nullptr) throw failure();
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* open) { std::fclose(open); });
  // Unlike fread, this returns what a pipe has, and does not wait to fill the buffer.
  return [file, failure, on_wait = std::move(on_wait)](std::span<char> buffer) {
    constexpr int milliseconds = 250;
    pollfd input{fileno(file.get()), POLLIN, 0};
    for (int patience = 0; on_wait && poll(&input, 1, patience) <= 0; patience = milliseconds) {
      on_wait();
    }
    const ssize_t count = read(input.fd, buffer.data(), buffer.size());
    if (count < 0) throw failure();
    return static_cast<std::size_t>(count);
  };
}

ByteSource open_input(const std::string& path) {
  return when_first_read([bytes = open_bytes(path)] { return as_utf8(decompressed(bytes)); });
}

std::string SampleFile::place_of(std::size_t row) const {
  return files.empty() ? fmt::format("{}, line {}", name, lines.at(row)) : printable(files.at(row));
}

DataError SampleFile::locate(const DataError& error) const {
  if (const auto row = lines.size() == 1 ? 0 : error.row()) {
    return DataError(fmt::format("{}: {}", place_of(*row), error.cause()));
  }
  if (lines.empty()) return DataError(fmt::format("{}: {}", name, error.what()));
  return DataError(
      fmt::format("{}, lines {} to {}: {}", name, lines.front(), lines.back(), error.what()));
}

SampleFile read_samples(const std::string& path, LibsvmOptions options, std::size_t threads,
                        const ByteSource& opened) {
  if (options.precomputed && options.first_index == 0) {
    throw OptionError("--first-index 0 does not apply to a precomputed kernel");
  }
  options.expected_bytes = size_of_input(path);
  Execution execution;
  execution.threads = threads;
  const std::string name = name_of_input(path);
  return {read_libsvm(opened ? opened : open_input(path), name, options, execution), name};
}

void check_indices(const SampleFile& samples) {
  if (samples.row_with_zero && samples.first_index == 1) {
    throw DataError(*samples.row_with_zero, "there is an index 0, though --first-index is 1");
  }
  for (std::size_t row = 0; row < samples.serials.size(); ++row) {
    if (samples.serials[row] != static_cast<double>(row + 1)) {
      throw DataError(
          row, fmt::format(
                   "with a precomputed kernel, this sample must start with its serial number, 0:{}",
                   row + 1));
    }
  }
}

std::string read_bytes(const std::string& path, const ByteSource& opened) {
  const ByteSource source = opened ? opened : open_input(path);
  return naming(path, [&] { return read_to_end(source); });
}

Model read_model(const std::string& path) { return parse_model(path, read_bytes(path)); }

Model parse_model(const std::string& path, std::string_view bytes) {
  return naming(path, [&] {
    try {
      return model_from_bytes(bytes);
    } catch (const DataError&) {
      expect_format(bytes, ModelFormat::margent);
      if (!is_online_learner(bytes)) throw;
    }
    throw DataError(
        "this is an online learner; use it with margent stream --state, which only predicts rows "
        "that have no label");
  });
}

Ranges read_ranges(const std::string& path) {
  const std::string text = read_bytes(path);
  return naming(path, [&] { return parse_ranges(text); });
}

ModelFormat format_of(std::string_view bytes) {
  return is_libsvm_model(bytes)      ? ModelFormat::libsvm
         : is_liblinear_model(bytes) ? ModelFormat::liblinear
                                     : ModelFormat::margent;
}

void expect_format(std::string_view bytes, ModelFormat format) {
  constexpr std::array<std::array<std::string_view, 2>, 3> readers{
      {{"margent", "predict"}, {"LIBSVM", "svm-predict"}, {"LIBLINEAR", "liblinear-predict"}}};
  const ModelFormat found = format_of(bytes);
  if (found == format || (found == ModelFormat::margent && !bytes.starts_with(model_signature))) {
    return;
  }
  const auto& [owner, command] = readers.at(static_cast<std::size_t>(found));
  throw DataError(
      fmt::format("this is a {} model; use margent {}, or change its format with margent convert",
                  owner, command));
}

void check_one_reads_stdin(std::initializer_list<std::string_view> paths) {
  if (std::ranges::count(paths, "-") > 1) {
    throw OptionError("only one file can come from standard input");
  }
}

}  // namespace margent::cli
