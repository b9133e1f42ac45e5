#include "stream_input.hpp"

#include <cmath>

#include "cells.hpp"
#include "input.hpp"
#include "labels.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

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

char mark_named(const std::optional<std::string>& name) {
  if (!name) return 0;
  if (*name == "point" || *name == ".") return '.';
  if (*name == "comma" || *name == ",") return ',';
  throw OptionError(fmt::format("--decimal must be point or comma, got '{}'", *name));
}

class TableInput final : public StreamInput {
 public:
  TableInput(Lines& lines, const StreamArguments& arguments, const OnlineLearner& learner,
             StreamNames& names)
      : reader_(lines, arguments.table.header),
        numbers_(mark_named(arguments.table.decimal), reader_.delimiter() == ';'),
        labels_(learner, names),
        is_regression_(learner.options().type == OnlineType::svr),
        target_is_chosen_(arguments.table.target.has_value()) {
    choose_columns(arguments.table);
    match_features(learner, names);
    note(arguments.common, fmt::format("predicting {} from {} features{}", name_of(target_),
                                       features_.size(), has_header() ? "" : ", with no header"));
  }

  bool next(StreamSample& sample) override {
    const Cells* cells = reader_.next();
    if (cells == nullptr) return false;
    for (std::size_t i = 0; i < features_.size() && !numbers_.is_settled(); ++i) {
      numbers_.observe((*cells)[features_[i]]);
    }
    sample.features.values.clear();
    for (const std::size_t column : features_) {
      sample.features.values.push_back(feature_in((*cells)[column], column));
    }
    sample.width = features_.size();
    if (time_) sample.date = date_in((*cells)[*time_]);
    sample.y = target_in((*cells)[target_]);
    return true;
  }

 private:
  [[nodiscard]] bool has_header() const { return !reader_.header().empty(); }

  [[nodiscard]] std::string name_of(std::size_t column) const {
    return "column " +
           (has_header() ? in_quotes(reader_.header()[column]) : std::to_string(column + 1));
  }

  /// By its name, in any letter case, or else by its number from 1.
  [[nodiscard]] std::size_t find(std::string_view flag, const std::string& name) const {
    const Cells& header = reader_.header();
    auto found = std::find(header.begin(), header.end(), name);
    if (found == header.end()) {
      found = std::find_if(header.begin(), header.end(),
                           [&](const std::string& cell) { return folded(cell) == folded(name); });
    }
    if (found != header.end()) return found - header.begin();
    const std::optional<std::size_t> number = parse<std::size_t>(name);
    if (number && *number >= 1 && *number <= reader_.columns()) return *number - 1;
    std::string choices =
        has_header() ? "its columns are"
                     : "it seems to have no header, so give a number from 1, or pass --header";
    for (std::size_t i = 0; i < std::min<std::size_t>(header.size(), 30); ++i) {
      choices += (i == 0 ? " " : ", ") + in_quotes(header[i]);
    }
    throw DataError(
        fmt::format("the table has no column {} for {}; {}", in_quotes(name), flag, choices));
  }

  void choose_columns(const TableArguments& table) {
    std::vector<bool> taken(reader_.columns());
    // A first column with no name numbers the rows, and a last one comes of a closing delimiter.
    if (has_header() && reader_.header().front().empty()) taken.front() = true;
    for (std::size_t i = reader_.header().size(); i > 0 && reader_.header()[i - 1].empty(); --i) {
      taken[i - 1] = true;
    }
    for (const std::string& name : table.ignore) taken[find("--ignore", name)] = true;
    if (table.time) taken[*(time_ = find("--time", *table.time))] = true;
    if (table.target) taken[target_ = find("--target", *table.target)] = true;
    for (std::size_t column = 0; column < taken.size(); ++column) {
      if (!taken[column]) features_.push_back(column);
    }
    if (!table.target && !features_.empty()) {
      target_ = features_.back();
      features_.pop_back();
    }
    if (features_.empty()) throw DataError("the table has no column left for a feature");
    if (time_ == target_) throw OptionError("--time and --target must be different columns");
  }

  /// Puts the columns in the order of the learner's features.
  void match_features(const OnlineLearner& learner, StreamNames& names) {
    if (learner.features() != 0 && learner.features() != features_.size()) {
      throw DataError(fmt::format("the table has {} features, and the saved learner has {}",
                                  features_.size(), learner.features()));
    }
    if (!has_header()) return;
    if (names.features.empty()) {
      for (const std::size_t column : features_) names.features.push_back(reader_.header()[column]);
      return;
    }
    std::multimap<std::string, std::size_t> columns;
    for (const std::size_t column : features_) {
      columns.emplace(folded(reader_.header()[column]), column);
    }
    for (std::size_t i = 0; i < features_.size(); ++i) {
      const std::string key = folded(names.features[i]);
      const auto found = columns.lower_bound(key);
      if (found == columns.end() || found->first != key) {
        throw DataError(fmt::format("the saved learner has the feature {}, and the table does not",
                                    in_quotes(names.features[i])));
      }
      features_[i] = columns.extract(found).mapped();
    }
  }

  double feature_in(const std::string& cell, std::size_t column) {
    const std::optional<double> number = numbers_.read(cell);
    if (number && std::isfinite(*number)) return *number;
    if (const std::optional<bool> flag = parse_flag(cell)) return *flag ? 1 : 0;
    if (number || is_missing(cell)) {
      throw DataError(fmt::format("{} is {}; every feature must be a finite number",
                                  name_of(column), cell.empty() ? "empty" : in_quotes(cell)));
    }
    const char* remedy = parse_date(cell) ? "name it with --time, or leave it out with --ignore"
                         : looks_numeric(cell)
                             ? "other numbers have the other decimal mark"
                             : "leave it out with --ignore, or name it with --target";
    throw DataError(
        fmt::format("{} must be a number, got {}; {}", name_of(column), in_quotes(cell), remedy));
  }

  double date_in(const std::string& cell) {
    std::optional<double> date = parse_date(cell);
    if (!date) date = numbers_.read(cell);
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
    if (!target_is_chosen_ && parse_date(cell)) {
      throw DataError(fmt::format(
          "the last {} has dates; name it with --time, or name the labels with --target",
          name_of(target_)));
    }
    // A label such as 1.0 is a whole number whatever the file's mark.
    const std::optional<double> number = numbers_.read(cell);
    if (!is_regression_) return labels_.of(cell, number ? number : parse_number(cell));
    if (number) return number;
    throw DataError(fmt::format("{} must be a number, got {}", name_of(target_), in_quotes(cell)));
  }

  CsvReader reader_;
  NumberReader numbers_;
  Labels labels_;
  bool is_regression_;
  bool target_is_chosen_;
  bool warned_of_missing_ = false;
  std::vector<std::size_t> features_;
  std::size_t target_ = 0;
  std::optional<std::size_t> time_;
};

/// Whether the first line with content is a number, or has index:value first or after a number.
bool is_libsvm(Lines& lines) {
  constexpr std::size_t most_comments = 1000;
  for (std::size_t ahead = 0; ahead < most_comments; ++ahead) {
    const std::string* line = lines.peek(ahead);
    if (line == nullptr) throw DataError("the input is empty: it ends without a sample");
    const std::string_view text = trimmed(std::string_view(*line).substr(0, line->find('#')));
    if (text.empty()) continue;
    const std::string_view start = text.substr(0, text.find(':'));
    if (start.size() == text.size()) return parse_number(text).has_value();
    const std::size_t word = start.find_last_of(" \t\xA0") + 1;
    return (start.substr(word) == "qid" || parse<std::size_t>(start.substr(word))) &&
           (word == 0 || parse_number(trimmed(start.substr(0, word))));
  }
  return true;
}

}  // namespace

std::unique_ptr<StreamInput> open_stream(Lines& lines, const StreamArguments& arguments,
                                         const OnlineLearner& learner, StreamNames& names) {
  const TableArguments& table = arguments.table;
  if (!is_libsvm(lines)) {
    if (arguments.common.first_index) throw OptionError("--first-index does not apply to a table");
    return std::make_unique<TableInput>(lines, arguments, learner, names);
  }
  if (table.target || table.time || table.header || table.decimal || !table.ignore.empty()) {
    throw OptionError("this is a LIBSVM file, which has no columns to choose or describe");
  }
  // A stream cannot be searched for an index 0 beforehand. So a new learner numbers its features
  // from 0, and if the file starts at 1 its first feature is simply always zero.
  const auto [noted, is_new] = names.notes.try_emplace(
      first_index_note,
      std::to_string(arguments.common.first_index.value_or(learner.features() == 0 ? 0 : 1)));
  return std::make_unique<LibsvmInput>(
      lines, arguments.common.first_index.value_or(noted->second == "0" ? 0 : 1));
}

}  // namespace margent::cli
