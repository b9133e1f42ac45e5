#include "input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "decoders.hpp"

namespace margent::cli {
namespace {

std::string name_of_input(const std::string& path) { return path == "-" ? "standard input" : path; }

ByteSource open_input(const std::string& path) {
  const auto failure = [path] {
    return FileError(fmt::format("cannot read {}: {}", name_of_input(path), std::strerror(errno)),
                     errno);
  };
  std::FILE* opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (opened == nullptr) throw failure();
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* open) { std::fclose(open); });
  return decoded([file, failure](std::span<char> buffer) {
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (std::ferror(file.get()) != 0) throw failure();
    return count;
  });
}

}  // namespace

DataError SampleFile::locate(const DataError& error) const {
  if (const auto row = error.row())
    return DataError(fmt::format("{}, line {}: {}", name, lines.at(*row), error.cause()));
  return DataError(
      fmt::format("{}, lines {} to {}: {}", name, lines.front(), lines.back(), error.what()));
}

SampleFile read_samples(const std::string& path, const LibsvmOptions& options) {
  return {read_libsvm(open_input(path), name_of_input(path), options), name_of_input(path)};
}

SampleFile read_samples_for(const Model& model, const CommonArguments& arguments,
                            bool need_labels) {
  const SvmParts& parts = model.svm.parts();
  LibsvmOptions options{arguments.first_index, parts.features, !need_labels,
                        parts.options.kernel.type == KernelType::precomputed};
  const auto noted = model.notes.find(first_index_note);
  if (!options.first_index && noted != model.notes.end())
    options.first_index = parse<int>(noted->second);
  return read_samples(arguments.data, options);
}

Model read_model(const std::string& path) {
  if (path != "-") return load_model(path);
  const ByteSource source = open_input(path);
  std::string bytes;
  std::vector<char> buffer(1 << 16);
  try {
    while (const std::size_t count = source(buffer)) bytes.append(buffer.data(), count);
    return model_from_bytes(bytes);
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: {}", name_of_input(path), error.what()));
  }
}

void check_one_reads_stdin(std::initializer_list<std::string_view> paths) {
  if (std::count(paths.begin(), paths.end(), "-") > 1)
    throw OptionError("only one file can come from standard input");
}

}  // namespace margent::cli
