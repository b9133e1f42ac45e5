#include "data_file.hpp"

#include "cell_splitter.hpp"
#include "decoders.hpp"
#include "margent/cells.hpp"
#include "output.hpp"
#include "sheet_text.hpp"

namespace margent::cli {
namespace {

/// A LIBSVM file is known by its first lines.
constexpr std::size_t most_lines_to_see = 1000;

ByteSource text_of(ByteSource bytes, const std::string& path, const CommonArguments& common,
                   const TableArguments& table, bool& is_from_spreadsheet) {
  ByteSource source = decompressed(std::move(bytes));
  const std::string start = peek_start(source);
  if (start.starts_with("\xD0\xCF\x11\xE0")) {
    throw DataError(
        "this is an old .xls workbook, or one with a password; save it as .xlsx with no password, "
        "or as CSV");
  }
  const bool is_workbook = start.starts_with("PK\3\4");
  is_from_spreadsheet = is_workbook || table.encoding || start.starts_with(utf8_mark) ||
                        start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  if (!is_workbook) {
    if (table.sheet) throw OptionError("--sheet applies only to an .xlsx workbook");
    return as_utf8(std::move(source), table.encoding);
  }
  if (table.encoding || table.delimiter) {
    throw OptionError("--encoding and --delimiter do not apply to a workbook");
  }
  return sheet_text(source, table.sheet, [&common, path](const std::string& remark) {
    note(common, name_of_input(path) + ": " + remark);
  });
}

ByteSource open_text_noting(const std::string& path, const CommonArguments& common,
                            const TableArguments& table, std::function<void()> on_wait,
                            std::shared_ptr<bool> is_from_spreadsheet) {
  if (table.encoding == "") throw OptionError("--encoding needs a name");
  return when_first_read([&common, &table, path, bytes = open_bytes(path, std::move(on_wait)),
                          answer = std::move(is_from_spreadsheet)] {
    return text_of(bytes, path, common, table, *answer);
  });
}

/// Whether it has index:value first or after a number, and is not a row that starts with a time.
bool has_feature(std::string_view line) {
  const std::string_view start = line.substr(0, line.find(':'));
  if (start.size() == line.size()) return false;
  const std::size_t word = start.find_last_of(" \t\xA0") + 1;
  return (start.substr(word) == "qid" || parse<std::size_t>(start.substr(word))) &&
         (word == 0 ? line.find_first_of(",;") == std::string_view::npos
                    : parse_number(trimmed(start.substr(0, word))).has_value());
}

/// Whether it is one word and then only index:value, as where a LIBSVM file has a bad label.
bool has_bad_label(std::string_view line) {
  bool has_features = false;
  for (std::size_t space = line.rfind(' '); space != std::string_view::npos;
       space = line.rfind(' ')) {
    const std::string_view word = line.substr(space + 1);
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos || !parse<std::size_t>(word.substr(0, colon))) return false;
    const std::string_view value = word.substr(colon + 1);
    if (!parse_number(value)) return false;
    has_features |= value.size() != 2 || !parse<unsigned>(value);  // 12:30 is a time.
    line = trimmed(line.substr(0, space));
  }
  return has_features;
}

}  // namespace

ByteSource open_text(const std::string& path, const CommonArguments& common,
                     const TableArguments& table, std::function<void()> on_wait) {
  return open_text_noting(path, common, table, std::move(on_wait), std::make_shared<bool>());
}

bool is_libsvm(Lines& lines, bool may_be_one_column) {
  bool has_labels = false;
  for (std::size_t ahead = 0; ahead < most_lines_to_see; ++ahead) {
    const std::string* line = lines.peek(ahead);
    if (line == nullptr && !has_labels) {
      throw DataError("the input is empty: it ends without a sample");
    }
    if (line == nullptr) break;
    const std::string_view text = trimmed(std::string_view(*line).substr(0, line->find('#')));
    if (text.empty()) continue;
    if (has_feature(text) || has_bad_label(text)) return true;
    // A number above a table is its title.
    if (!parse_number(text)) {
      return has_labels && !may_be_one_column &&
             line->find_first_of(delimiters) == std::string::npos;
    }
    has_labels = true;
  }
  return !has_labels || !may_be_one_column;
}

void check_options_suit(bool libsvm, const CommonArguments& common, const TableArguments& table) {
  if (!libsvm && common.first_index) throw OptionError("--first-index does not apply to a table");
  if (libsvm && table.describes_columns()) {
    throw OptionError("this is a LIBSVM file, which has no columns to choose or describe");
  }
}

DataFile::DataFile(const CommonArguments& common, const TableArguments& table)
    : common_(common),
      table_(table),
      source_(open_text_noting(common.data, common, table, {}, is_from_spreadsheet_)) {}

bool DataFile::is_libsvm(bool may_be_one_column) {
  bool libsvm = false;
  look([&](Lines& lines) { libsvm = cli::is_libsvm(lines, may_be_one_column); });
  check_options_suit(libsvm, common_, table_);
  return libsvm;
}

void DataFile::look(const std::function<void(Lines&)>& look) {
  std::string seen;
  bool has_ended = false;
  Lines lines([&](std::span<char> buffer) {
    const std::size_t count = source_(buffer);
    seen.append(buffer.data(), count);
    has_ended = count == 0;
    return count;
  });
  naming_line(common_.data, lines, [&] { look(lines); });
  source_ = replaying(std::move(seen), has_ended ? ByteSource() : std::move(source_));
}

ByteSource DataFile::take() { return std::move(source_); }

bool DataFile::is_from_spreadsheet() const { return *is_from_spreadsheet_; }

}  // namespace margent::cli
