#include "stream_input.hpp"

#include <cmath>

#include "cell_values.hpp"
#include "columns.hpp"
#include "csv_reader.hpp"
#include "data_file.hpp"
#include "decoders.hpp"
#include "labels.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

bool is_date(std::string_view cell) { return date_value_of(cell).kind != CellKind::word; }

class LibsvmInput final : public StreamInput {
 public:
  LibsvmInput(Lines& lines, std::size_t first_index) : lines_(lines), first_index_(first_index) {}

  bool next(StreamSample& sample) override {
    std::optional<std::string_view> text = lines_.next();
    while (text && !parse_libsvm_line(*text, line_)) text = lines_.next();
    if (!text) return false;
    sample.features.values.clear();
    sample.features.columns.clear();
    for (const auto& [index, value] : line_.features) {
      if (static_cast<std::size_t>(index) < first_index_) {
        throw DataError("there is an index 0; to number the features from 0, pass --first-index 0");
      }
      sample.features.columns.push_back(static_cast<std::int32_t>(index - first_index_));
      sample.features.values.push_back(value);
    }
    sample.width = line_.features.empty() ? 0 : sample.features.columns.back() + 1;
    sample.dense = false;
    sample.y = line_.label;
    return true;
  }

 private:
  Lines& lines_;
  std::size_t first_index_;
  LibsvmLine line_;
};

class TableInput final : public StreamInput {
 public:
  TableInput(Lines& lines, const CommonArguments& common, const TableArguments& table,
             const OnlineLearner& learner, StreamNames& names, Wanted wanted)
      : reader_(lines, table),
        columns_(reader_.layout().header, reader_.layout().columns),
        values_(table.habits(), reader_.layout().delimiter == ';'),
        labels_(learner, names),
        is_regression_(learner.options().type == OnlineType::svr),
        target_is_chosen_(table.target.has_value()),
        reads_target_(wanted == Wanted::samples) {
    if (!reads_target_) {
      find_features(table, learner, names);
      return;
    }
    choose_columns(table);
    match_features(learner, names);
    note(common, fmt::format("predicting {} from {} features{}", name_of(target_), features_.size(),
                             columns_.has_header() ? "" : ", with no header"));
  }

  bool next(StreamSample& sample) override {
    const CellViews cells = reader_.next();
    if (cells.empty()) return false;
    for (std::size_t i = 0; i < features_.size() && !values_.is_settled(); ++i) {
      values_.observe(cells[features_[i]]);
    }
    sample.features.values.clear();
    for (const std::size_t column : features_) {
      sample.features.values.push_back(feature_in(cells[column], column));
    }
    sample.width = features_.size();
    if (time_) sample.date = date_in(cells[*time_]);
    if (reads_target_) sample.y = target_in(std::string(cells[target_]));
    return true;
  }

 private:
  [[nodiscard]] std::string name_of(std::size_t column) const { return columns_.name_of(column); }

  void choose_features(std::span<const std::size_t> taken) {
    features_ = columns_.all_but(taken);
    if (features_.empty()) throw DataError("the table has no column left for a feature");
  }

  [[nodiscard]] std::vector<std::size_t> ignored(const TableArguments& table) const {
    std::vector<std::size_t> columns;
    columns.reserve(table.ignore.size());
    for (const std::string& name : table.ignore) columns.push_back(columns_.find("--ignore", name));
    return columns;
  }

  /// By name, or else in order and perhaps before a target.
  void find_features(const TableArguments& table, const OnlineLearner& learner,
                     StreamNames& names) {
    choose_features(ignored(table));
    if (columns_.has_header() && !names.features.empty()) {
      features_ = columns_.matching(names.features, features_, "the saved learner");
    } else if (features_.size() == learner.features() + 1) {
      features_.pop_back();
    }
    match_features(learner, names);
  }

  void choose_columns(const TableArguments& table) {
    std::vector<std::size_t> taken = ignored(table);
    if (table.time) time_ = taken.emplace_back(columns_.find("--time", *table.time));
    if (table.target) {
      target_ = columns_.find("--target", *table.target);
    } else {
      choose_features(taken);
      target_ = features_.back();
    }
    taken.push_back(target_);
    choose_features(taken);
    if (time_ == target_) throw OptionError("--time and --target must be different columns");
  }

  /// Puts the columns in the order of the learner's features.
  void match_features(const OnlineLearner& learner, StreamNames& names) {
    if (learner.features() != 0 && learner.features() != features_.size()) {
      throw DataError(fmt::format("the table has {} features, and the saved learner has {}",
                                  features_.size(), learner.features()));
    }
    if (!columns_.has_header()) return;
    if (names.features.empty()) {
      names.features = columns_.names_of(features_);
    } else {
      features_ = columns_.matching(names.features, features_, "the saved learner");
    }
  }

  double feature_in(std::string_view cell, std::size_t column) {
    const std::optional<double> number = values_.number(cell);
    if (number && std::isfinite(*number)) return *number;
    if (const std::optional<bool> flag = parse_flag(cell)) return *flag ? 1 : 0;
    if (number || is_missing(cell)) {
      throw DataError(fmt::format("{} is {}; every feature must be a finite number",
                                  name_of(column), cell.empty() ? "empty" : in_quotes(cell)));
    }
    const char* remedy = is_date(cell) ? "name it with --time, or leave it out with --ignore"
                         : looks_numeric(cell)
                             ? "other numbers have the other decimal mark"
                             : "leave it out with --ignore, or name it with --target";
    throw DataError(
        fmt::format("{} must be a number, got {}; {}", name_of(column), in_quotes(cell), remedy));
  }

  double date_in(std::string_view cell) {
    std::optional<double> date = values_.date(cell);
    if (!date) date = values_.number(cell);
    if (date) return *date;
    throw DataError(
        fmt::format("{} must be a number, or a date such as 2024-12-31 23:59:59, got {}",
                    name_of(*time_), in_quotes(cell)));
  }

  std::optional<double> target_in(const std::string& cell) {
    if (is_missing(cell) && !labels_.is_name(cell)) {
      if (!cell.empty() && labels_.has_names() && !std::exchange(warned_of_missing_, true)) {
        warn(fmt::format("{} in {} is taken for a missing label, and not for a class",
                         in_quotes(cell), name_of(target_)));
      }
      return std::nullopt;
    }
    if (!target_is_chosen_ && is_date(cell)) {
      throw DataError(fmt::format(
          "the last {} has dates; name it with --time, or name the labels with --target",
          name_of(target_)));
    }
    check_is_text(cell);
    // A label such as 1.0 is a whole number whatever the file's mark.
    const std::optional<double> number = values_.number(cell);
    if (!is_regression_) return labels_.of(cell, number ? number : parse_number(cell));
    if (number) return number;
    throw DataError(fmt::format("{} must be a number, got {}", name_of(target_), in_quotes(cell)));
  }

  CsvReader reader_;
  Columns columns_;
  ValueReader values_;
  Labels labels_;
  bool is_regression_;
  bool target_is_chosen_;
  bool reads_target_;
  bool warned_of_missing_ = false;
  std::vector<std::size_t> features_;
  std::size_t target_ = 0;
  std::optional<std::size_t> time_;
};

}  // namespace

std::unique_ptr<StreamInput> open_stream(Lines& lines, const CommonArguments& common,
                                         const TableArguments& table, const OnlineLearner& learner,
                                         StreamNames& names, Wanted wanted) {
  const bool libsvm = is_libsvm(lines);
  check_options_suit(libsvm, common, table);
  if (!libsvm) return std::make_unique<TableInput>(lines, common, table, learner, names, wanted);
  // A stream cannot be searched for an index 0 beforehand. So a new learner numbers its features
  // from 0, and if the file starts at 1 its first feature is simply always zero.
  const auto [noted, is_new] = names.notes.try_emplace(
      first_index_note,
      std::to_string(common.first_index.value_or(learner.features() == 0 ? 0 : 1)));
  return std::make_unique<LibsvmInput>(lines,
                                       common.first_index.value_or(noted->second == "0" ? 0 : 1));
}

}  // namespace margent::cli
