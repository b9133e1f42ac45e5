#include "margent/headings.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "base/message.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

/// Without spaces and underscores, but for those that part two numbers.
std::string joined_words(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string joined;
  bool after_gap = false;
  for (const char c : folded(name)) {
    const bool is_gap = c == ' ' || c == '_';
    if (after_gap && is_digit(c) && !joined.empty() && is_digit(joined.back())) joined += ' ';
    if (!is_gap) joined += c;
    after_gap = is_gap;
  }
  return joined;
}

}  // namespace

Headings::Headings(const Table& table)
    : Headings(std::ranges::to<std::vector>(std::views::transform(table.columns, &Column::name))) {}

Headings::Headings(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::size_t place = 0; place < names_.size(); ++place) {
    if (!names_[place].empty()) index_.add(names_[place], place);
  }
}

std::optional<std::size_t> Headings::find(std::string_view name) const {
  if (const std::optional<std::size_t> place = index_.find(name)) return place;
  if (!joined_) {
    NameIndex joined;
    for (std::size_t place = 0; place < names_.size(); ++place) {
      const std::string words = joined_words(names_[place]);
      if (!words.empty()) joined.add(words, place);
    }
    joined_ = std::move(joined);
  }
  if (const std::optional<std::size_t> place = joined_->find(joined_words(name))) return place;
  const std::string key = case_key(form_key(name));
  std::vector<std::size_t> alike;
  for (std::size_t place = 0; place < names_.size() && !key.empty(); ++place) {
    if (case_key(form_key(names_[place])) == key) alike.push_back(place + 1);
  }
  if (alike.size() < 2) return {};
  throw ColumnError(ColumnError::Fault::absent, std::string(name),
                    message("columns ", alike[0], " and ", alike[1], " are both named ",
                            in_quotes(name), "; rename one"));
}

std::size_t Headings::place_of(std::string_view name) const {
  if (const std::optional<std::size_t> place = find(name)) return *place;
  std::size_t number = 0;
  const auto read = std::from_chars(name.data(), name.data() + name.size(), number);
  if (read.ptr != name.data() + name.size() || number == 0 || number > names_.size()) {
    refuse_absent(name);
  }
  return number - 1;
}

void Headings::refuse_absent(std::string_view name) const {
  constexpr std::size_t most_listed = 20;
  const std::size_t count = names_.size();
  std::string known = message("it has no header, and ", count, " columns");
  if (!std::ranges::all_of(names_, [](const std::string& own) { return own.empty(); })) {
    known = "it has ";
    for (std::size_t place = 0; place < std::min(count, most_listed); ++place) {
      known += (place == 0 ? "" : ", ") + in_quotes(names_[place]);
    }
    if (count > most_listed) known += message(" and ", count - most_listed, " more");
  }
  throw ColumnError(ColumnError::Fault::absent, std::string(name),
                    message("the table has no column ", in_quotes(name), "; ", known));
}

}  // namespace margent
