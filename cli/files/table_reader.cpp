// Threads parse blocks as if each started with a new row. Where that was wrong, because the block
// before ended inside quotes or with what may be a footer, the block is parsed again in its turn.
#include "table_reader.hpp"

#include <atomic>
#include <cmath>
#include <numeric>
#include <thread>
#include <unordered_set>

#include "column_sums.hpp"
#include "margent/line_blocks.hpp"
#include "output.hpp"
#include "table_block.hpp"
#include "table_habits.hpp"

namespace margent::cli {
namespace {

constexpr std::size_t blocks_in_a_chunk = 32;

std::vector<std::string> names_to_expect(const TableArguments& arguments, const Model* model) {
  std::vector<std::string> names;
  if (model != nullptr && model->encoding) {
    for (const EncodedColumn& column : model->encoding.parts().columns) {
      names.push_back(column.name);
    }
  } else if (model != nullptr) {
    names = model->feature_names;
  }
  if (arguments.target) names.push_back(*arguments.target);
  return names;
}

/// A first column with no name numbers the rows, and stays so.
Table with_distinct_names(const TableLayout& layout) {
  Table table;
  table.columns.resize(layout.columns);
  if (layout.header.empty()) return table;
  std::unordered_set<std::string> taken(layout.header.begin(), layout.header.end());
  std::unordered_map<std::string, std::size_t> counts;
  for (std::size_t i = 0; i < layout.columns; ++i) {
    const std::string& given = layout.header[i];
    std::string name = given.empty() && i > 0 ? fmt::format("column {}", i + 1) : given;
    if (std::size_t& count = counts[name]; ++count > 1) {
      const std::string stem = name;
      while (!taken.insert(name = fmt::format("{} ({})", stem, count)).second) ++count;
    }
    table.columns[i].name = std::move(name);
  }
  return table;
}

}  // namespace

class TableReader::State {
 public:
  State(DataFile& file, const Model* model)
      : common_(file.common()), name_(name_of_input(common_.data)) {
    const TableArguments& arguments = file.arguments();
    file.look([&](Lines& lines) {
      layout_ = find_layout(lines, arguments, names_to_expect(arguments, model), false);
    });
    habits_ = habits_for(arguments, layout_.delimiter, model);
    header = with_distinct_names(layout_);
    readings.assign(layout_.columns, Reading::infer);
    for (const std::string& name : arguments.ignore) {
      readings[naming(common_.data, [&] { return header.place_of(name); })] = Reading::skip;
    }
    blocks_.emplace(file.take());
    if (layout_.header_is_doubtful) {
      tell(layout_.header_line,
           "this row is read as a header, though it has numbers; pass --header or --no-header");
    }
    if (layout_.units_line) tell(*layout_.units_line, "this row is taken for units, and left out");
  }

  /// Returns false if there are no more rows.
  bool read(std::size_t most_blocks, TableFile& file) {
    if (!no_rows_) start();
    wants_all_ = most_blocks == SIZE_MAX;
    Execution execution;
    execution.threads = common_.threads;
    try {
      while (rows_.lines.empty() && !blocks_->ended()) {
        blocks_->process(execution, [&] { return std::make_unique<Worker>(*this); }, most_blocks);
        if (blocks_->ended()) close();
      }
    } catch (const DataError& error) {
      throw DataError(fmt::format("{}, line {}: {}", name_, lines_ + 1, error.what()));
    }
    if (rows_.lines.empty()) return false;
    has_given_rows_ = true;
    finish(file);
    if (sums) watch_sums(file);
    return !file.lines.empty();
  }

  void tell(std::size_t line, std::string_view text) const {
    warn(fmt::format("{}, line {}: {}", name_, line, text));
  }

  Table header;
  std::vector<Reading> readings;
  std::vector<std::size_t> kept;
  std::optional<ColumnSums> sums;

 private:
  struct Worker final : BlockWorker {
    explicit Worker(State& owner) : state(owner), block(owner.layout_, *owner.no_rows_) {}
    void parse(std::string_view text) override { block.parse(text); }
    void add(std::string_view text) override { state.add(block, text); }

    State& state;
    TableBlock block;
  };

  void start() {
    const auto want = [&](std::size_t place, Reading reading) {
      rows_.places.push_back(place);
      rows_.columns.emplace_back(reading, habits_.given & clue::marks);
    };
    for (std::size_t place = 0; place < readings.size(); ++place) {
      if (readings[place] != Reading::skip) want(place, readings[place]);
    }
    for (const std::size_t place : kept) want(place, Reading::verbatim);
    no_rows_ = rows_;
  }

  void add(TableBlock& block, std::string_view text) {
    if (held_.footer_line > 0 && held_.open_quote_line == 0 && block.expects_footer &&
        block.is_blank) {
      held_text_ += text;  // A spreadsheet may save a million empty rows.
      return;
    }
    const bool is_first = lines_ == 0;
    std::string joined;
    if (!held_text_.empty() || lines_ < layout_.lines_before_rows) {
      joined = std::move(held_text_.append(text));
      TextLines lines(joined);
      for (; lines_ < layout_.lines_before_rows && !lines.empty(); ++lines_) lines.take();
      block.parse(lines.rest());
    }
    const std::size_t before = std::exchange(lines_, lines_ + block.lines);
    if (block.error) std::rethrow_exception(block.error);
    if (rows_.lines.size() + block.rows.lines.size() > max_rows) {
      throw DataError(fmt::format("the table has more than {} rows, which is the limit", max_rows));
    }
    if (is_first && wants_all_) reserve(block.rows.lines.size(), text.size());
    rows_.take_from(block.rows, before);
    held_ = block.held;
    held_text_ = std::exchange(held_.text, {});
  }

  /// Memory that is never touched costs nothing, and growing would copy everything.
  void reserve(std::size_t rows, std::size_t bytes) {
    const std::size_t expected = size_of_input(common_.data);
    if (expected <= bytes || bytes == 0) return;
    const std::size_t room = (expected / bytes + 1) * rows * 5 / 4;
    for (ColumnCells& column : rows_.columns) column.reserve(room);
    reserve_to_fill(rows_.lines, room);
  }

  void close() {
    if (held_.open_quote_line > 0) {
      lines_ += held_.open_quote_line - 1;
      throw DataError(open_quote_message());
    }
    if (!has_given_rows_ && rows_.lines.empty()) {
      // With no rows above it, a footer is a row itself.
      if (held_.footer_line == 0) throw DataError("the input ends here without a sample");
      TableBlock block(layout_, *no_rows_);
      block.expects_footer = false;
      add(block, {});
    }
    if (rows_.short_rows > 0) {
      tell(rows_.first_short_line,
           fmt::format("the row is short; in such rows ({}) the last cells count as missing",
                       rows_.short_rows));
    }
    if (held_.footer_line > 0) {
      tell(lines_ + held_.footer_line,
           fmt::format("from {} on, the rows are taken for totals or notes, and left out",
                       in_quotes(held_.footer)));
    }
  }

  void watch_sums(TableFile& file) {
    if (!blocks_->ended()) return sums->add(file.table, file.lines.size());
    if (!sums->is_ended_by(file.table, file.lines.size())) return;
    tell(file.lines.back(), "this row is the sum of the others, and is left out");
    file.lines.pop_back();
    for (std::vector<Column>* columns : {&file.table.columns, &file.kept}) {
      for (Column& column : *columns) {
        if (column.rows() == 0) continue;
        column.type == ColumnType::text ? column.codes.pop_back() : column.values.pop_back();
      }
    }
  }

  /// On several threads, if the columns are long. It throws the error of the first that has one.
  void for_each_column(std::size_t rows, const std::function<void(std::size_t)>& work) const {
    constexpr std::size_t fewest_rows = 20'000;
    std::vector<std::exception_ptr> errors(rows_.columns.size());
    std::atomic<std::size_t> next = 0;
    const auto take_columns = [&] {
      for (std::size_t i = next++; i < errors.size(); i = next++) {
        try {
          work(i);
        } catch (...) {
          errors[i] = std::current_exception();
        }
      }
    };
    const std::size_t threads = common_.threads > 0 ? common_.threads : default_threads();
    std::vector<std::jthread> helpers;
    while (rows >= fewest_rows && helpers.size() + 1 < std::min(threads, errors.size())) {
      helpers.emplace_back(take_columns);
    }
    take_columns();
    helpers.clear();
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  void finish(TableFile& file) {
    file = {};
    file.name = name_;
    file.lines = std::exchange(rows_.lines, {});
    file.table = header;
    file.kept.resize(kept.size());
    const std::size_t typed = rows_.columns.size() - kept.size();
    for (const ColumnCells& column : rows_.columns) habits_.shown |= column.clues();
    for_each_column(file.lines.size(), [&](std::size_t i) {
      const std::size_t place = rows_.places[i];
      const std::string& name = header.columns[place].name;
      Column column = file.with_locations(
          [&] { return rows_.columns[i].finish(column_label(name, place), habits_); });
      column.name = name;
      (i < typed ? file.table.columns[place] : file.kept[i - typed]) = std::move(column);
    });
    unsigned assumed = 0;
    for (const ColumnCells& column : rows_.columns) assumed |= column.assumed();
    file.notes = notes_on(habits_, assumed, layout_.delimiter);
  }

  const CommonArguments& common_;
  std::string name_;
  TableLayout layout_;
  Habits habits_;
  std::optional<LineBlocks> blocks_;
  std::optional<TableRows> no_rows_;
  TableRows rows_;
  std::size_t lines_ = 0;  ///< Those before `held_text_`, or before an error.
  HeldLines held_;
  std::string held_text_;
  bool wants_all_ = false;
  bool has_given_rows_ = false;
};

TableReader::TableReader(DataFile& file, const Model* model)
    : state_(std::make_unique<State>(file, model)) {}
TableReader::~TableReader() = default;

const Table& TableReader::header() const { return state_->header; }
void TableReader::set(std::size_t column, Reading reading) {
  state_->readings.at(column) = reading;
}
void TableReader::keep(std::size_t column) { state_->kept.push_back(column); }

void TableReader::leave_out_sums() { state_->sums.emplace(); }

TableFile TableReader::read_all() {
  TableFile file;
  leave_out_sums();
  state_->read(SIZE_MAX, file);
  for (std::size_t place = 0; place < file.table.columns.size(); ++place) {
    if (state_->readings[place] == Reading::skip) {
      file.table.columns[place].values.assign(file.lines.size(), NAN);
    }
  }
  return file;
}

bool TableReader::next(TableFile& chunk) { return state_->read(blocks_in_a_chunk, chunk); }

}  // namespace margent::cli
