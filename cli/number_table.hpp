// Reads tables whose features are all numbers, and tells them from LIBSVM files.
#pragma once

#include <algorithm>

#include "cells.hpp"
#include "columns.hpp"
#include "input.hpp"

namespace margent::cli {

/// Errors are `DataError`s without the file or the line.
struct NumberTable {
  /// With `has_roles`, messages may point to --target and --time.
  NumberTable(Lines& lines, const TableArguments& arguments, bool has_roles);

  /// Makes features of all the columns but these and the ignored ones.
  void choose_features(std::vector<std::size_t> taken);
  [[nodiscard]] bool is_ignored(std::size_t column) const {
    return std::ranges::count(ignored_, column) > 0;
  }
  /// Adds the row's features to `values`.
  void read_features(const Cells& cells, std::vector<double>& values);

  CsvReader reader;
  Columns columns;
  NumberReader numbers;
  std::vector<std::size_t> features;

 private:
  double feature_in(const std::string& cell, std::size_t column);

  std::vector<std::size_t> ignored_;
  bool has_roles_;
};

/// '.' or ',' for the value of --decimal, or 0 without one.
char mark_named(const std::optional<std::string>& name);

/// Whether the first line with content is a number, or has index:value first or after a number.
bool is_libsvm(Lines& lines);

/// Throws `OptionError` if an option describes a table, and the file is LIBSVM, or the reverse.
void check_options_suit(bool libsvm, const CommonArguments& common, const TableArguments& table);

/// Samples that need no labels, from a table or a LIBSVM file. Given a model, they have its
/// features.
SampleFile read_unlabelled(const CommonArguments& common, const TableArguments& table,
                           const Model* model = nullptr);

}  // namespace margent::cli
