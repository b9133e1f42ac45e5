// How a model turns a table's columns into features.
#pragma once

#include <memory>
#include <span>

#include "margent/matrix.hpp"
#include "margent/table.hpp"

namespace margent {

/// A number gives one feature, and a date one in days from `fill`. Text gives a 0/1 feature for
/// each of `categories`, and then one for all of `rare`, if there are any. Last comes a 0/1 feature
/// for a missing cell, if `marks_missing`.
struct EncodedColumn {
  std::string name = {};
  std::size_t place = 0;  ///< In the training table.
  ColumnType type = ColumnType::number;

  /// What a missing number or date counts as. Unset, it is refused.
  std::optional<double> fill = {};
  bool marks_missing = false;
  /// Whether a word among numbers or dates counts as missing, and not as an error.
  bool skips_words = false;

  std::vector<std::string> categories = {};
  std::vector<std::string> rare = {};

  [[nodiscard]] std::size_t features() const;
};

struct EncodingParts {
  /// Those that the model uses, by rising `place`.
  std::vector<EncodedColumn> columns = {};
  /// How many the training table had in all.
  std::size_t table_columns = 0;
  /// Where it had its target, and under what name.
  std::optional<std::size_t> target_place = {};
  std::string target_name = {};
};

/// The cells of one column whose category training did not see. They count as a rare category, or
/// as none if there was no rare one.
struct Unseen {
  std::size_t cells = 0;
  std::string example = {};
};

/// Immutable, cheap to copy, and safe to use from several threads.
class Encoding {
 public:
  Encoding() = default;
  /// Throws `DataError` unless the parts are consistent.
  explicit Encoding(EncodingParts parts);

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const EncodingParts& parts() const;

  [[nodiscard]] std::size_t features() const;
  /// Whether the features are just the numbers in `parts().columns`.
  [[nodiscard]] bool is_plain() const;
  /// Such as "age", "town=Oslo", "town=(rare)" and "age=(missing)".
  [[nodiscard]] std::vector<std::string> feature_names() const;

  /// Where the table has each of `parts().columns`. Only its names are read, so a reader can ask
  /// before it has any rows. If it or the training table has no header, it must have that table's
  /// columns in order, with or without the target, or only those in use. Throws `ColumnError`.
  [[nodiscard]] std::vector<std::size_t> locate(const Table& table) const;
  /// The same for the target, if the table has it.
  [[nodiscard]] std::optional<std::size_t> locate_target(const Table& table) const;

  /// The features, sparse if most of them are for categories. Columns that are not in use are not
  /// read, and may be left with no rows. It adds to `unseen`, which it gives an entry for each of
  /// `parts().columns`. Throws `DataError`, which is a `ColumnError` if one column is at fault.
  [[nodiscard]] Matrix apply(const Table& table, std::vector<Unseen>* unseen = nullptr) const;
  /// The same for only these rows.
  [[nodiscard]] Matrix apply_to_rows(const Table& table, std::span<const std::uint32_t> rows) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace margent
