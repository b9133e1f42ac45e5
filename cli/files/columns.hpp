// Finds a table's columns as options and saved models name them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cell_splitter.hpp"
#include "margent/headings.hpp"

namespace margent::cli {

/// Errors are `DataError`s without the file or the line.
class Columns {
 public:
  /// `header` is empty if the table has none.
  Columns(Cells header, std::size_t count)
      : headings_(header), header_(std::move(header)), count_(count) {
    if (has_header()) header_.resize(count);
  }

  [[nodiscard]] bool has_header() const { return !header_.empty(); }

  /// For messages: "column 'size'", or "column 3".
  [[nodiscard]] std::string name_of(std::size_t column) const;
  /// Empty if there is no header.
  [[nodiscard]] std::vector<std::string> names_of(std::span<const std::size_t> columns) const;

  /// By its name, however that is spelled.
  [[nodiscard]] std::optional<std::size_t> named(const std::string& name) const;
  /// The same, or else by its number from 1. `flag` is the option that asks for it.
  [[nodiscard]] std::size_t find(std::string_view flag, const std::string& name) const;

  /// The columns that are not taken, and that hold data.
  [[nodiscard]] std::vector<std::size_t> all_but(std::span<const std::size_t> taken) const;

  /// For each name, one of the columns in `among`. `owner` is what has features of these names.
  [[nodiscard]] std::vector<std::size_t> matching(std::span<const std::string> names,
                                                  std::span<const std::size_t> among,
                                                  std::string_view owner) const;

 private:
  Headings headings_;
  Cells header_;
  std::size_t count_;
};

}  // namespace margent::cli
