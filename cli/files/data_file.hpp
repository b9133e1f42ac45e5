// Opens a file of samples as text in UTF-8, whether it is plain, compressed, in another encoding or
// a sheet of a workbook, and looks at its start even if it is a pipe.
#pragma once

#include <memory>

#include "input.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

/// The text of `path`. Nothing is read before it is asked for. A sheet has a line for each row,
/// with tabs between the cells. `on_wait` is as for `open_bytes`.
ByteSource open_text(const std::string& path, const CommonArguments& common,
                     const TableArguments& table, std::function<void()> on_wait = {});

/// Whether the first lines are a LIBSVM file's. Lone numbers are labels with no features, unless
/// they `may_be_one_column`.
bool is_libsvm(Lines& lines, bool may_be_one_column = false);

/// Throws `OptionError` if an option describes a table, and the file is LIBSVM, or the reverse.
void check_options_suit(bool libsvm, const CommonArguments& common, const TableArguments& table);

/// Errors name the file and the line.
class DataFile {
 public:
  /// Opens `common.data`. The arguments must outlive this.
  DataFile(const CommonArguments& common, const TableArguments& table);

  [[nodiscard]] const CommonArguments& common() const { return common_; }
  [[nodiscard]] const TableArguments& arguments() const { return table_; }

  /// It also checks that the options suit the answer.
  bool is_libsvm(bool may_be_one_column = false);
  /// Shows `look` the text from its start. It may be called again, until `take`.
  void look(const std::function<void(Lines&)>& look);
  /// The text from its start, as `read_samples` and `read_documents` take it. Call it once.
  ByteSource take();

  /// Whether it is a workbook, or has a byte-order mark or --encoding. Known after any look.
  [[nodiscard]] bool is_from_spreadsheet() const;

 private:
  const CommonArguments& common_;
  const TableArguments& table_;
  std::shared_ptr<bool> is_from_spreadsheet_ = std::make_shared<bool>(false);
  ByteSource source_;
};

}  // namespace margent::cli
