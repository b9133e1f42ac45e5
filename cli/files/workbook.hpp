// What the sheets of an .xlsx workbook (ECMA-376) share: their list, their texts and their styles.
#pragma once

#include <cstdint>
#include <vector>

#include "zipped_xml.hpp"

namespace margent::cli {

/// A date is a number of days, and only its cell's style tells it from other numbers.
enum class NumberStyle : std::uint8_t { plain, date, time };

struct Workbook {
  struct Sheet {
    std::string name;
    std::string part;
    bool is_hidden = false;
  };

  std::vector<Sheet> sheets;  ///< Those that have cells, and not only a chart.
  std::vector<std::string> texts;
  std::vector<NumberStyle> styles;
  bool counts_from_1904 = false;
};

/// Throws `DataError`, which says what to do if the archive is of another kind.
Workbook read_workbook(ZipArchive& archive);

/// Gathers a cell's value, or its runs of text without their phonetic guides.
class CellText {
 public:
  void start(std::string_view element);
  void end(std::string_view element);
  void add(std::string_view piece) {
    if (is_inside_) text_ += piece;
  }
  /// On one line. It then starts again.
  std::string take();

 private:
  std::string text_;
  bool is_inside_ = false;
  bool is_phonetic_ = false;
};

}  // namespace margent::cli
