#include "sheet_text.hpp"

#include <cmath>

#include "cell_values.hpp"
#include "decoders.hpp"
#include "input.hpp"
#include "output.hpp"
#include "workbook.hpp"

namespace margent::cli {
namespace {

// The format's own limits.
constexpr std::size_t most_sheet_rows = 1 << 20;
constexpr std::size_t most_sheet_columns = 1 << 14;
constexpr double last_serial = 2'958'466;

/// 3 for "C12", and 0 for no name.
std::size_t column_number(std::string_view name) {
  std::size_t number = 0;
  for (const char letter : name.substr(0, 4)) {
    if (letter < 'A' || letter > 'Z') break;
    number = 26 * number + (letter - 'A' + 1);
  }
  return number;
}

std::string number_as_shown(double value, NumberStyle style, bool counts_from_1904) {
  const double seconds = std::round(value * seconds_per_day * 1000) / 1000;
  if (style == NumberStyle::plain || !(value >= 0 && value < last_serial)) {
    std::string text = number_text(value);
    // A fourth decimal shows that the point does not part thousands.
    return value_of(text).kind == CellKind::doubtful_point ? text + '0' : text;
  }
  if (value < 1 || (style == NumberStyle::time && value < 366)) {
    const std::int64_t whole = std::llround(seconds);
    return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
  }
  // Days until 1970. The count from 1900 includes a 29 February that never was.
  const double epoch = counts_from_1904 ? 24107 : value < 60 ? 25568 : 25569;
  return date_text(seconds - epoch * seconds_per_day);
}

/// Writes the rows of the part that is open.
class SheetWriter {
 public:
  SheetWriter(ZipArchive& archive, const Workbook& book, std::string& text)
      : archive_(archive),
        book_(book),
        text_(text),
        part_(archive, {[this](const XmlElement& element) { start(element); },
                        [this](std::string_view name) { end(name); },
                        [this](std::string_view piece) { content_.add(piece); }}) {}

  bool advance() { return part_.advance(); }

 private:
  /// Numbers may be left out, and leave gaps.
  static void move_on(std::size_t& place, std::size_t given, std::size_t most) {
    if ((given != 0 && given <= place) || std::max(given, place + 1) > most) {
      throw DataError(
          "the workbook is damaged (its cells are out of order or past the sheet's end)");
    }
    place = std::max(given, place + 1);
  }

  void start(const XmlElement& element) {
    content_.start(element.name);
    has_formula_ |= element.name == "f";
    if (element.name == "row") {
      move_on(row_, parse<std::size_t>(element["r"]).value_or(0), most_sheet_rows);
      column_ = 0;
    } else if (element.name == "c") {
      name_ = element["r"];
      move_on(column_, column_number(name_), most_sheet_columns);
      type_ = element["t"];
      style_ = parse<std::size_t>(element["s"]).value_or(0);
      has_formula_ = false;
    }
  }

  void end(std::string_view element) {
    content_.end(element);
    if (element == "c") write(cell_text(content_.take()));
    if (element != "row" || columns_written_ == 0) return;
    widest_ = std::max(widest_, columns_written_);
    archive_.charge(widest_);
    text_.append(widest_ - std::exchange(columns_written_, 0), '\t') += '\n';
    rows_written_ = row_;
  }

  void write(const std::string& cell) {
    if (cell.empty() || row_ <= rows_written_ || column_ <= columns_written_) return;
    const std::size_t before = text_.size();
    if (columns_written_ == 0) text_.append(row_ - rows_written_ - 1, '\n');
    text_.append(column_ - std::max<std::size_t>(columns_written_, 1), '\t') += cell;
    columns_written_ = column_;
    archive_.charge(text_.size() - before);
  }

  [[nodiscard]] std::string cell_text(const std::string& content) const {
    if (content.empty() && has_formula_ && type_ != "str") {
      throw DataError(
          fmt::format("the formula in cell {} has no saved result; open the workbook in a "
                      "spreadsheet, and save it",
                      in_quotes(name_)));
    }
    if (content.empty()) return {};
    if (type_ == "b") return content == "1" || content == "true" ? "TRUE" : "FALSE";
    if (type_ == "e") return "#N/A";
    if (type_ == "s") {
      const std::size_t index = parse<std::size_t>(content).value_or(SIZE_MAX);
      if (index >= book_.texts.size()) throw DataError("the workbook is damaged (a text is lost)");
      return quoted(book_.texts[index]);
    }
    const std::optional<double> number =
        type_.empty() || type_ == "n" ? parse_number(content) : std::nullopt;
    if (!number) return quoted(content);
    return number_as_shown(*number,
                           style_ < book_.styles.size() ? book_.styles[style_] : NumberStyle::plain,
                           book_.counts_from_1904);
  }

  static std::string quoted(std::string_view text) {
    return text.empty() ? std::string() : in_csv_quotes(text);
  }

  ZipArchive& archive_;
  const Workbook& book_;
  std::string& text_;
  CellText content_;
  std::string name_;
  std::string type_;
  std::size_t style_ = 0;
  bool has_formula_ = false;
  std::size_t row_ = 0;  ///< These two count from 1.
  std::size_t column_ = 0;
  std::size_t rows_written_ = 0;
  std::size_t columns_written_ = 0;
  std::size_t widest_ = 0;
  XmlPart part_;
};

class SheetSource {
 public:
  explicit SheetSource(std::string bytes)
      : archive_(std::move(bytes)), book_(read_workbook(archive_)) {}

  void open_named(const std::string& name) {
    NameIndex names;
    for (std::size_t i = 0; i < book_.sheets.size(); ++i) names.add(book_.sheets[i].name, i);
    const std::size_t place = names.find(name).value_or(parse<std::size_t>(name).value_or(0) - 1);
    if (place >= book_.sheets.size()) {
      throw DataError(
          fmt::format("the workbook has no sheet {}; its sheets are {}", in_quotes(name), list()));
    }
    open(book_.sheets[place]);
  }

  void open_first(const std::function<void(const std::string&)>& remark) {
    for (const Workbook::Sheet& sheet : book_.sheets) {
      if (sheet.is_hidden) continue;
      open(sheet);
      if (text_.empty() && !error_) continue;
      if (book_.sheets.size() == 1) return;
      return remark(fmt::format("reading the sheet {}; --sheet chooses among {}",
                                in_quotes(sheet.name), list()));
    }
  }

  std::size_t read(std::span<char> buffer) {
    if (given_ == text_.size()) refill();
    if (text_.empty() && error_) std::rethrow_exception(error_);
    const std::size_t count = text_.copy(buffer.data(), buffer.size(), given_);
    given_ += count;
    return count;
  }

 private:
  [[nodiscard]] std::string list() const {
    constexpr std::size_t most_shown = 30;
    std::string names;
    for (std::size_t i = 0; i < std::min(book_.sheets.size(), most_shown); ++i) {
      names += (i == 0 ? "" : ", ") + in_quotes(book_.sheets[i].name);
    }
    return names;
  }

  void open(const Workbook::Sheet& sheet) {
    if (!archive_.open(sheet.part)) throw DataError("the workbook is damaged (a sheet is lost)");
    writer_.emplace(archive_, book_, text_);
    refill();
  }

  /// The rows before an error are given first, so that it gets their line.
  void refill() {
    text_.clear();
    given_ = 0;
    try {
      while (writer_ && text_.empty()) {
        if (!writer_->advance()) writer_.reset();
      }
    } catch (const DataError&) {
      error_ = std::current_exception();
      writer_.reset();
    }
  }

  ZipArchive archive_;
  Workbook book_;
  std::string text_;
  std::size_t given_ = 0;
  std::optional<SheetWriter> writer_;
  std::exception_ptr error_;
};

}  // namespace

ByteSource sheet_text(const ByteSource& workbook, const std::optional<std::string>& sheet,
                      const std::function<void(const std::string&)>& remark) {
  // An archive's list of parts is at its end.
  const auto source = std::make_shared<SheetSource>(read_to_end(workbook));
  sheet ? source->open_named(*sheet) : source->open_first(remark);
  return [source](std::span<char> buffer) { return source->read(buffer); };
}

}  // namespace margent::cli
