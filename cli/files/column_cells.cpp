#include "column_cells.hpp"

#include <bit>
#include <cmath>

#include "decoders.hpp"
#include "margent/libsvm_file.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// A doubtful cell as it may have been written.
std::string doubtful_text(CellKind kind, double value) {
  if (kind == CellKind::doubtful_date) {
    const std::string iso = date_text(value);
    return fmt::format("{}/{}/{}", iso.substr(8, 2), iso.substr(5, 2), iso.substr(0, 4));
  }
  std::string text = fmt::format("{:.3f}", value);
  if (kind == CellKind::doubtful_comma) text[text.size() - 4] = ',';
  return text;
}

enum class Worth : std::uint8_t { none, missing, number };

/// What a word counts as among numbers, if anything.
std::optional<double> worth_of(std::string_view word) {
  constexpr std::size_t longest_marker = 9;
  if (word.size() > longest_marker && word[0] > '9') return std::nullopt;
  if (is_missing_number(word)) return no_value;
  return word.contains('.') ? std::nullopt : parse_number(word);  // Such as 007 or inf.
}

/// Throws if the words are many quantities in one unit, which as categories would teach nothing.
void refuse_units_in_cells(const TextPool& words, const std::string& label) {
  constexpr std::size_t fewest = 8;
  constexpr std::size_t longest_unit = 8;
  std::string_view example;
  std::string_view unit;
  for (std::size_t code = 0; code < words.size(); ++code) {
    const std::string_view word = words[code];
    if (is_missing_number(word)) continue;
    const std::size_t end = std::min(word.find_first_not_of("-0123456789., "), word.size());
    if (example.empty()) std::tie(example, unit) = std::pair(word, word.substr(end));
    if (word.substr(end) != unit || !looks_numeric(trimmed(word.substr(0, end)))) return;
  }
  if (words.size() < fewest || unit.empty() || unit.size() > longest_unit || unit[0] == '_') return;
  throw DataError(
      fmt::format("{} has a unit in its cells, as in {}; move that to the header, or pass "
                  "--category or --ignore",
                  label, in_quotes(example)));
}

}  // namespace

struct ColumnCells::Census {
  std::size_t numbers = 0;
  std::size_t percents = 0;
  std::size_t dates = 0;
  std::size_t words = 0;  ///< Those with no worth.
};

const CellValue& ColumnCells::look_up(std::string_view cell) {
  const std::uint32_t code = pool_.code_of(cell);
  if (code < meanings_.size()) return meanings_[code];
  CellValue& meaning =
      meanings_.emplace_back(reading_ == Reading::verbatim ? CellValue{} : value_of(cell, mark_));
  if (meaning.kind == CellKind::word) {
    meaning.value = code;
    check_is_text(cell);
  }
  return meaning;
}

void ColumnCells::take_from(ColumnCells& later) {
  if (later.words_ > 0) {
    const bool sought_repeats = pool_.seeks_repeats();
    for (std::size_t code = 0; code < later.meanings_.size(); ++code) {
      CellValue& meaning = later.meanings_[code];
      if (meaning.kind == CellKind::word) meaning.value = pool_.code_of(later.pool_[code]);
    }
    if (sought_repeats && !pool_.seeks_repeats()) pool_.expect(values_.capacity());
    for (std::size_t row = 0; row < later.kinds_.size(); ++row) {
      if (later.kinds_[row] != CellKind::word) continue;
      later.values_[row] = later.meanings_[static_cast<std::size_t>(later.values_[row])].value;
    }
  }
  if (!later.kinds_.empty()) {
    if (kinds_.capacity() < values_.capacity()) reserve_to_fill(kinds_, values_.capacity());
    kinds_.resize(values_.size());
    kinds_.append_range(later.kinds_);
  }
  values_.append_range(later.values_);
  words_ += later.words_;
  clues_ |= later.clues_;
  kinds_seen_ |= later.kinds_seen_;
  later.clear();
}

void ColumnCells::clear() {
  values_.clear();
  kinds_.clear();
  pool_.clear();
  meanings_.clear();
  words_ = clues_ = kinds_seen_ = 0;
}

ColumnCells::Census ColumnCells::take_census() const {
  Census census;
  std::vector<Worth> worths(pool_.size());
  for (std::size_t code = 0; code < worths.size(); ++code) {
    const std::optional<double> value = worth_of(pool_[code]);
    worths[code] = !value ? Worth::none : std::isnan(*value) ? Worth::missing : Worth::number;
  }
  if (words_ == values_.size() && std::ranges::count(worths, Worth::none) == std::ssize(worths)) {
    return {.words = words_};
  }
  for (std::size_t row = 0; row < values_.size(); ++row) {
    const CellKind kind = row < kinds_.size() ? kinds_[row] : CellKind::number;
    if (kind == CellKind::word) {
      const Worth worth = worths[static_cast<std::size_t>(values_[row])];
      census.words += worth == Worth::none ? 1 : 0;
      census.numbers += worth == Worth::number ? 1 : 0;
    } else if (!std::isnan(values_[row])) {
      ++(kind < CellKind::date ? census.numbers : census.dates);
      census.percents += kind == CellKind::percent ? 1 : 0;
    }
  }
  return census;
}

/// The first of the sources that speaks of this pair of habits. If it has both, none is sure.
unsigned ColumnCells::habit_among(unsigned pair, const Habits& habits) const {
  for (const unsigned source : {habits.given, clues_, habits.shown, habits.remembered}) {
    if ((source & pair) != 0) return source & pair;
  }
  return 0;
}

void ColumnCells::settle(CellKind kind, const Habits& habits, const std::string& label, bool must) {
  if ((kinds_seen_ >> std::to_underlying(kind) & 1U) == 0) return;
  const std::size_t start = std::ranges::find(kinds_, kind) - kinds_.begin();
  const bool is_date = kind == CellKind::doubtful_date;
  const unsigned own = kind == CellKind::doubtful_point ? clue::point : clue::comma;
  unsigned habit = habit_among(is_date ? clue::orders : clue::marks, habits);
  if (habit == 0 && !is_date && habits.commas_are_usual == (own == clue::comma)) habit = own;
  if (!std::has_single_bit(habit)) {
    if (must) {
      throw DataError(start, fmt::format("in {}, {}", label,
                                         doubt_about(kind, doubtful_text(kind, values_[start]))));
    }
    habit = is_date ? clue::day_first : own;
  } else if (must) {
    assumed_ |= habit;
  }
  for (std::size_t row = start; row < kinds_.size(); ++row) {
    if (kinds_[row] != kind) continue;
    values_[row] = settled(kind, values_[row], habit);
    kinds_[row] = is_date ? CellKind::date : CellKind::number;
  }
}

void ColumnCells::check_units(const std::string& label, const Census& census) const {
  const unsigned units = clues_ / clue::first_unit;
  if (std::popcount(units) > 1) {
    throw DataError(fmt::format("{} has both {} and {}; write it in one unit, or pass --ignore",
                                label, unit_signs.at(std::countr_zero(units)),
                                unit_signs.at(std::bit_width(units) - 1)));
  }
  for (std::size_t row = 0; census.percents > 0 && row < values_.size(); ++row) {
    if ((row < kinds_.size() && kinds_[row] != CellKind::number) || !(std::abs(values_[row]) > 1)) {
      continue;
    }
    throw DataError(row, fmt::format("{} has percentages, and here {} with no sign; add the sign",
                                     label, number_text(values_[row])));
  }
}

Column ColumnCells::take_text() {
  Column column{.type = ColumnType::text};
  column.texts = std::move(pool_).release();
  const std::size_t words = column.texts.size();
  TextPool others;  // Of the bytes of each value, and whether it is a date.
  reserve_to_fill(column.codes, values_.size());
  column.codes.resize(values_.size());
  for (std::size_t row = 0; row < values_.size(); ++row) {
    const CellKind kind = row < kinds_.size() ? kinds_[row] : CellKind::number;
    const double value = values_[row];
    if (kind == CellKind::word) {
      column.codes[row] = static_cast<std::uint32_t>(value);
      continue;
    }
    const auto key =
        std::bit_cast<std::array<char, 16>>(std::array{value, kind == CellKind::date ? 1.0 : 0.0});
    column.codes[row] = words + others.code_of({key.data(), key.size()});
    if (column.codes[row] < column.texts.size()) continue;
    column.texts.push_back(std::isnan(value)        ? ""
                           : kind == CellKind::date ? date_text(value)
                                                    : number_text(value));
  }
  return column;
}

Column ColumnCells::finish(const std::string& label, const Habits& habits) {
  const bool is_open = reading_ == Reading::infer;
  const Census census = is_open && !kinds_.empty() ? take_census() : Census{};
  const bool is_mostly_values = is_open && census.numbers + census.dates >= census.words;
  for (const unsigned pair : {clue::marks, clue::orders}) {
    const unsigned now = habit_among(pair, habits);
    if ((assumed_ & pair) == 0 || now == 0 || (assumed_ & now) != 0) continue;
    throw DataError(fmt::format("these lines show that {} was misread before them; pass {}", label,
                                pair == clue::marks ? "--decimal" : "--dates"));
  }
  for (const CellKind kind :
       {CellKind::doubtful_point, CellKind::doubtful_comma, CellKind::doubtful_date}) {
    settle(kind, habits, label, is_mostly_values);
  }
  if (is_mostly_values) check_units(label, census);
  if (census.words > 0) refuse_units_in_cells(pool_, label);

  Column column;
  const bool has_one_kind = (census.numbers > 0) != (census.dates > 0);
  if (is_open && census.words == 0 && (has_one_kind || kinds_.empty())) {
    for (std::size_t row = 0; words_ > 0 && row < kinds_.size(); ++row) {
      if (kinds_[row] != CellKind::word) continue;
      values_[row] = worth_of(pool_[static_cast<std::size_t>(values_[row])]).value_or(no_value);
    }
    column.type = census.dates > 0 ? ColumnType::date : ColumnType::number;
    column.values = std::move(values_);
  } else {
    column = take_text();
  }
  values_ = std::vector<double>();
  kinds_ = std::vector<CellKind>();
  pool_ = TextPool();
  words_ = kinds_seen_ = 0;
  return column;
}

}  // namespace margent::cli
