#include "documents.hpp"

#include <filesystem>

#include "data_file.hpp"
#include "decoders.hpp"
#include "margent/cells.hpp"
#include "output.hpp"
#include "text_columns.hpp"

namespace margent::cli {
namespace {

bool is_folder(const std::string& path) {
  std::error_code missing;
  return path != "-" && std::filesystem::is_directory(path, missing);
}

void read_folder(const CommonArguments& common, const TableArguments& table, SampleFile& samples) {
  samples.files = files_in(common.data);
  for (const std::string& file : samples.files) {
    std::string& document = samples.documents.emplace_back();
    for (const std::string& line : read_text_lines(file, open_text(file, common, table))) {
      document.append(line).push_back('\n');
    }
  }
}

void take_each_line(std::vector<std::string> lines, SampleFile& samples) {
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (trimmed(lines[at]).empty()) continue;
    samples.documents.push_back(std::move(lines[at]));
    samples.lines.push_back(at + 1);
  }
}

SampleFile read_any(const Model* model, const CommonArguments& common, const TableArguments& table,
                    bool need_labels, const ByteSource& opened) {
  if (common.first_index) throw OptionError("--first-index does not apply to text");
  SampleFile samples;
  samples.name = name_of_input(common.data);
  const bool folder = is_folder(common.data);
  if (folder && need_labels) {
    throw DataError(samples.name +
                    " is a folder, and has no labels; give a table of labels and text");
  }
  if (folder) {
    if (table.plain) throw OptionError("--plain does not apply to a folder");
    read_folder(common, table, samples);
  }
  bool is_table = false;
  if (!folder) {
    std::vector<std::string> lines =
        read_text_lines(common.data, opened ? opened : open_text(common.data, common, table));
    is_table =
        !table.plain && read_text_columns(lines, {common, table, model, need_labels}, samples);
    if (!is_table) take_each_line(std::move(lines), samples);
  }
  if (!is_table && table.describes_columns()) {
    throw OptionError(folder ? "a folder has no columns to choose or describe"
                             : "each line is read as a document; for a table, pass --text COLUMN");
  }
  if (samples.documents.empty()) throw DataError(samples.name + ": there is no document");
  return samples;
}

}  // namespace

std::vector<std::string> read_text_lines(const std::string& path, const ByteSource& opened) {
  Lines source(opened ? opened : open_input(path));
  std::vector<std::string> lines;
  naming_line(path, source, [&] {
    while (const std::optional<std::string_view> line = source.next()) {
      check_is_text(*line);
      lines.emplace_back(*line);
    }
  });
  return lines;
}

std::vector<std::string> files_in(const std::string& path) {
  namespace fs = std::filesystem;
  if (!is_folder(path)) return {path};
  std::vector<fs::path> files;
  std::error_code error;
  fs::path last = path;
  for (fs::recursive_directory_iterator entry(path, error); entry != end(entry);
       entry.increment(error)) {
    last = entry->path();
    if (last.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() || !entry->exists()) {  // A broken link is then reported.
      files.push_back(last);
    }
  }
  if (error) {
    throw FileError(fmt::format("cannot read {}: {}", printable(last.string()), error.message()),
                    error.value());
  }
  std::ranges::sort(files);
  return {files.begin(), files.end()};
}

SampleFile read_documents(const CommonArguments& common, const TableArguments& table,
                          bool need_labels, const ByteSource& opened) {
  return read_any(nullptr, common, table, need_labels, opened);
}

SampleFile read_documents_for(const Model& model, const CommonArguments& common,
                              const TableArguments& table, bool need_labels) {
  SampleFile samples = read_any(&model, common, table, need_labels, {});
  samples.x = samples.with_locations([&] {
    return model.text->apply(samples.texts(), ProgressLine(common, "reading").execution());
  });
  note_empty_rows(common, samples, samples.x.view());
  return samples;
}

void note_empty_rows(const CommonArguments& common, const SampleFile& samples,
                     const MatrixView& x) {
  RowBuffer buffer;
  std::vector<std::size_t> empty;
  for (std::size_t row = 0; row < x.rows(); ++row) {
    const auto is_zero = [](double value) { return value == 0; };
    if (std::ranges::all_of(x.row(row, buffer).values, is_zero)) empty.push_back(row);
  }
  if (empty.empty()) return;
  note(common, fmt::format("{}: the document has no known word; such documents ({}) count as empty",
                           samples.place_of(empty[0]), empty.size()));
}

}  // namespace margent::cli
