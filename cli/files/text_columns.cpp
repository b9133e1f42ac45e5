#include "text_columns.hpp"

#include "cell_values.hpp"
#include "columns.hpp"
#include "labels.hpp"
#include "output.hpp"
#include "text_labels.hpp"
#include "text_table.hpp"

namespace margent::cli {
namespace {

// A model's notes on its training table. Columns count from 1, and names need a header.
constexpr const char* width_note = "table_columns";
constexpr const char* text_note = "text_column";
constexpr const char* target_note = "target_column";
constexpr const char* text_name_note = "text_name";
constexpr const char* target_name_note = "target_name";

struct Roles {
  std::optional<std::size_t> text;
  std::optional<std::size_t> target;
};

class ColumnChooser {
 public:
  ColumnChooser(std::span<const std::string> lines, const TextRequest& request, std::string name)
      : request_(request),
        name_(std::move(name)),
        table_(find_text_table(lines, names_to_find(), request.table.delimiter_sign())) {}

  bool read(SampleFile& samples) {
    const bool is_asked = request_.need_labels || request_.table.text;
    if (table_.rows.empty() && !is_asked) return false;
    if (table_.rows.empty()) {
      refuse_fault("this is not a table with tabs, commas or semicolons between its cells");
    }
    columns_ = Columns(has_header() ? table_.rows[0].cells : Cells(), table_.width());
    if (!is_asked && !is_recognised()) {
      if (table_.fault.empty() && table_.rows.size() > 2) {
        warn(name_ +
             " looks like a table, but each line is read as a document; pass --text COLUMN, or "
             "--plain");
      }
      return false;
    }
    if (!table_.fault.empty()) refuse_fault();
    if (table_.title_line && !columns_.has_header()) {
      throw DataError(fmt::format("{}, line {}: the row has 1 cell, and the table has {} columns",
                                  name_, *table_.title_line, table_.width()));
    }
    const Roles roles = naming(request_.common.data, [&] { return choose(); });
    describe(roles, samples);
    take_rows(roles, samples);
    return true;
  }

 private:
  [[nodiscard]] std::optional<std::string> saved(const char* note) const {
    if (request_.model == nullptr || !request_.model->notes.contains(note)) return std::nullopt;
    return request_.model->notes.at(note);
  }

  [[nodiscard]] std::vector<std::string> names_to_find() const {
    const TableArguments& given = request_.table;
    std::vector<std::string> names;
    for (const auto& name : {given.text ? given.text : saved(text_name_note), given.target}) {
      if (name && !parse<std::size_t>(*name) && given.header != false) names.push_back(*name);
    }
    return names;
  }

  [[noreturn]] void refuse_fault(std::string_view otherwise = {}) const {
    throw DataError(table_.fault.empty() ? fmt::format("{}: {}", name_, otherwise)
                                         : fmt::format("{}, {}", name_, table_.fault));
  }

  [[nodiscard]] bool has_header() const {
    if (request_.table.header) return *request_.table.header;
    if (table_.is_named) return true;
    if (request_.model == nullptr) return starts_with_header(table_);
    const Cells& top = table_.rows[0].cells;
    const ClassFinder classes(*request_.model);
    return starts_with_header(table_) &&
           (looks_numeric(top[0]) || std::none_of(top.begin(), top.end(), [&](const auto& cell) {
              return classes.find(cell);
            }));
  }

  [[nodiscard]] std::span<const TextRow> body() const {
    return std::span(table_.rows).subspan(columns_.has_header() ? 1 : 0);
  }

  /// Whether most of the column's cells are what the model predicts.
  [[nodiscard]] bool holds_labels(std::optional<std::size_t> column) const {
    if (!column || request_.model == nullptr) return false;
    const bool quantities = request_.model->predicts_quantities();
    const ClassFinder classes(*request_.model);
    const std::size_t count = std::ranges::count_if(body(), [&](const TextRow& row) {
      const std::string& cell = row.cells[*column];
      return quantities ? looks_numeric(cell) : classes.find(cell).has_value();
    });
    return 2 * count > body().size();
  }

  /// The columns of training, if the table is as wide.
  [[nodiscard]] Roles by_place() const {
    const auto column = [&](const char* note) -> std::optional<std::size_t> {
      const std::optional<std::size_t> number = parse<std::size_t>(saved(note).value_or(""));
      if (!number || *number < 1 || *number > table_.width()) return std::nullopt;
      return *number - 1;
    };
    if (saved(width_note) != std::to_string(table_.width())) return {};
    return {column(text_note), column(target_note)};
  }

  /// Of two columns, one that is much the longer is the text.
  [[nodiscard]] Roles by_length() const {
    const std::vector<std::size_t> pair = columns_.all_but({});
    if (pair.size() != 2) return {};
    std::array<std::size_t, 2> bytes{};
    for (const TextRow& row : body()) {
      for (const std::size_t side : {0, 1}) {
        const std::string& cell = row.cells[pair[side]];
        bytes[side] += looks_numeric(cell) ? 0 : cell.size();
      }
    }
    const std::size_t longer = bytes[1] > bytes[0] ? 1 : 0;
    if (bytes[longer] <= 2 * bytes[1 - longer]) return {};
    return {pair[longer], pair[1 - longer]};
  }

  /// The layout that needs no names, and the surest first.
  [[nodiscard]] Roles by_content() const {
    const Roles placed = by_place();
    if (holds_labels(placed.target)) return placed;
    const Roles measured = by_length();
    return holds_labels(measured.target) || !placed.text ? measured : placed;
  }

  /// Sentences have commas too, so only a name, labels or tabs show a table that was not asked for.
  [[nodiscard]] bool is_recognised() const {
    if (table_.is_named) return true;
    if (request_.model == nullptr) return false;
    const Roles roles = by_content();
    return holds_labels(roles.target) ||
           (roles.text && table_.delimiter == '\t' && saved(width_note));
  }

  [[nodiscard]] std::optional<std::size_t> by_name(const std::optional<std::string>& given,
                                                   std::string_view flag, const char* note) const {
    if (given) return columns_.find(flag, *given);
    return saved(note) ? columns_.named(*saved(note)) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::size_t> the_other(std::optional<std::size_t> column) const {
    if (!column) return std::nullopt;
    const std::vector<std::size_t> rest = columns_.all_but(std::array{*column});
    return rest.size() == 1 ? std::optional(rest[0]) : std::nullopt;
  }

  [[nodiscard]] Roles choose() const {
    Roles roles{by_name(request_.table.text, "--text", text_name_note),
                by_name(request_.table.target, "--target", target_name_note)};
    if (!roles.text) roles.text = the_other(roles.target);
    if (!roles.text) roles.text = by_content().text;
    if (!roles.text) throw DataError("say which column has the text, with --text");
    if (!request_.need_labels) return {roles.text, std::nullopt};
    if (!roles.target && by_content().text == roles.text) roles.target = by_content().target;
    if (!roles.target) roles.target = the_other(roles.text);
    if (!roles.target) throw DataError("say which column has the labels, with --target");
    if (roles.target == roles.text) {
      throw OptionError("--text and --target must be different columns");
    }
    return roles;
  }

  void describe(const Roles& roles, SampleFile& samples) const {
    const auto remember = [&](std::size_t column, const char* place_note, const char* name_note) {
      samples.notes[place_note] = std::to_string(column + 1);
      if (columns_.has_header()) samples.notes[name_note] = table_.rows[0].cells[column];
    };
    samples.notes[width_note] = std::to_string(table_.width());
    remember(*roles.text, text_note, text_name_note);
    if (roles.target) remember(*roles.target, target_note, target_name_note);
    note(request_.common,
         fmt::format("reading text from {}{}, with {}", columns_.name_of(*roles.text),
                     roles.target ? " and labels from " + columns_.name_of(*roles.target) : "",
                     columns_.has_header() ? fmt::format("a header in line {}", table_.rows[0].line)
                                           : "no header"));
  }

  void take_rows(const Roles& roles, SampleFile& samples) {
    const Cells header = columns_.has_header() ? table_.rows[0].cells : Cells();
    std::vector<const TextRow*> unlabelled;
    for (TextRow& row : table_.rows) {
      if (row.cells == header) continue;  // It comes again where files were joined.
      if (roles.target && is_missing(row.cells[*roles.target])) {
        unlabelled.push_back(&row);
        continue;
      }
      if (roles.target) samples.labels.push_back(std::move(row.cells[*roles.target]));
      samples.documents.push_back(std::move(row.cells[*roles.text]));
      samples.lines.push_back(row.line);
    }
    if (unlabelled.empty()) return;
    warn(fmt::format("{}, line {}: {} is no label; rows without one ({}) are left out", name_,
                     unlabelled[0]->line, in_quotes(unlabelled[0]->cells[*roles.target]),
                     unlabelled.size()));
  }

  TextRequest request_;
  std::string name_;
  TextTable table_;
  Columns columns_{{}, 0};
};

}  // namespace

bool read_text_columns(std::span<const std::string> lines, const TextRequest& request,
                       SampleFile& samples) {
  return ColumnChooser(lines, request, samples.name).read(samples);
}

}  // namespace margent::cli
