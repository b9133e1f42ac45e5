#include "workbook.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "input.hpp"
#include "margent/cells.hpp"

namespace margent::cli {
namespace {

/// Returns false if there is no such part.
bool read_part(ZipArchive& archive, const std::string& name, XmlHandlers handlers) {
  if (name.empty() || !archive.open(name)) return false;
  for (XmlPart part(archive, std::move(handlers)); part.advance();) continue;
  return true;
}

/// The parts that one part refers to.
struct Links {
  Links(ZipArchive& archive, const std::filesystem::path& owner) {
    const std::filesystem::path folder = owner.parent_path();
    read_part(archive, (folder / "_rels" / owner.filename()).string() + ".rels",
              {[&](const XmlElement& link) {
                if (link.name != "Relationship") return;
                archive.charge(folder.native().size());
                const std::string part =
                    (folder / link["Target"]).lexically_normal().relative_path();
                const std::string type(link["Type"].substr(link["Type"].rfind('/') + 1));
                (type == "worksheet" ? sheets[std::string(link["Id"])] : by_type[type]) = part;
              }});
  }

  std::map<std::string, std::string> sheets;  ///< By id.
  std::map<std::string, std::string> by_type;
};

/// The formats that need no definition, with those of East Asian locales.
NumberStyle built_in_style(int id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  if (within(18, 21) || within(32, 33) || within(45, 47)) return NumberStyle::time;
  return within(14, 22) || within(27, 36) || within(50, 58) ? NumberStyle::date
                                                            : NumberStyle::plain;
}

/// For a format such as `dd/mm/yyyy` or `[Red]0.0 "days"`.
NumberStyle style_of(std::string_view format) {
  std::string codes;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] == '"' || format[at] == '[') {
      at = std::min(format.find(format[at] == '"' ? '"' : ']', at + 1), format.size());
    } else if (std::string_view("\\_*").contains(format[at])) {
      ++at;
    } else {
      codes += format[at];
    }
  }
  codes = folded(codes);
  if (codes.find_first_of("yd") != std::string::npos) return NumberStyle::date;
  if (codes.find_first_of("hs:") != std::string::npos) return NumberStyle::time;
  return codes.contains('m') ? NumberStyle::date : NumberStyle::plain;
}

std::vector<NumberStyle> read_styles(ZipArchive& archive, const std::string& part) {
  std::vector<NumberStyle> styles;
  std::map<int, NumberStyle> defined;
  bool is_for_cells = false;
  const auto on_start = [&](const XmlElement& element) {
    const int id = parse<int>(element["numFmtId"]).value_or(0);
    if (element.name == "numFmt") defined[id] = style_of(element["formatCode"]);
    is_for_cells |= element.name == "cellXfs";
    if (element.name != "xf" || !is_for_cells) return;
    styles.push_back(defined.contains(id) ? defined[id] : built_in_style(id));
  };
  read_part(archive, part,
            {on_start, [&](std::string_view name) { is_for_cells &= name != "cellXfs"; }});
  return styles;
}

std::vector<std::string> read_texts(ZipArchive& archive, const std::string& part) {
  std::vector<std::string> texts;
  CellText text;
  const auto on_end = [&](std::string_view name) {
    text.end(name);
    if (name != "si") return;
    archive.charge(sizeof(std::string));
    texts.push_back(text.take());
  };
  read_part(archive, part,
            {[&](const XmlElement& element) { text.start(element.name); }, on_end,
             [&](std::string_view piece) { text.add(piece); }});
  return texts;
}

}  // namespace

Workbook read_workbook(ZipArchive& archive) {
  const std::string main_part = Links(archive, "").by_type["officeDocument"];
  Links links(archive, main_part);
  Workbook book;
  const auto on_start = [&](const XmlElement& element) {
    if (element.name == "workbookPr") {
      book.counts_from_1904 |= element["date1904"] == "1" || element["date1904"] == "true";
    }
    if (element.name != "sheet") return;
    if (auto link = links.sheets.extract(std::string(element["id"]))) {
      const bool is_hidden = element["state"] == "hidden" || element["state"] == "veryHidden";
      book.sheets.push_back({std::string(element["name"]), std::move(link.mapped()), is_hidden});
    }
  };
  if (main_part.ends_with(".xml")) read_part(archive, main_part, {on_start});
  if (book.sheets.empty()) {
    throw DataError(
        archive.open("content.xml") || main_part.ends_with(".bin")
            ? "this is an .ods or .xlsb file; save it as .xlsx or as CSV"
            : "this is a zip archive, but no .xlsx workbook; if it holds a table, unzip that");
  }
  book.styles = read_styles(archive, links.by_type["styles"]);
  book.texts = read_texts(archive, links.by_type["sharedStrings"]);
  return book;
}

void CellText::start(std::string_view element) {
  is_phonetic_ |= element == "rPh";
  is_inside_ = (element == "t" || element == "v") && !is_phonetic_;
}

void CellText::end(std::string_view element) {
  is_phonetic_ &= element != "rPh";
  is_inside_ = false;
}

std::string CellText::take() {
  std::string line;
  for (std::string_view rest = text_; !rest.empty();) {
    // _x000D_ is a control character, and _x005F_ an underscore that would seem to start one.
    constexpr std::size_t escape_size = 7;
    const bool is_escape =
        rest.size() >= escape_size && rest[escape_size - 1] == '_' &&
        (rest.starts_with("_x000") || rest.starts_with("_x001") || rest.starts_with("_x005F"));
    const bool is_blank = is_escape ? rest[4] != '5' : static_cast<unsigned char>(rest[0]) < ' ';
    line += is_blank ? ' ' : rest[0];
    rest.remove_prefix(is_escape ? escape_size : 1);
  }
  text_.clear();
  return line;
}

}  // namespace margent::cli
