// Spaces, letter case, missing markers, and the matching of names.
#include "margent/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "margent/libsvm_file.hpp"
#include "table/words.hpp"
#include "text/normal_form.hpp"

namespace margent {
namespace {

using namespace std::string_view_literals;

/// After the no-break and ideographic spaces come a byte-order mark, and what ends a DOS file.
constexpr std::array blanks{" "sv,      "\t"sv,     "\r"sv,     "\n"sv,  "\u00A0"sv,
                            "\u202F"sv, "\u3000"sv, "\uFEFF"sv, "\x1A"sv};

constexpr std::size_t ambiguous = SIZE_MAX;

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }
char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool is_word(std::string_view cell, std::string_view lower) {
  return std::ranges::equal(cell, lower, {}, lower_ascii);
}

bool is_among(std::string_view cell, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return is_word(cell, word); });
}

std::string tidied(std::string_view text, bool fold) {
  std::string tidy;
  for (text = trimmed(text); !text.empty();) {
    const std::size_t before = text.size();
    if (!is_visible_ascii(text[0])) text = trimmed(text);
    if (text.size() < before) tidy += ' ';
    if (text.empty()) break;
    tidy += fold ? lower_ascii(text[0]) : text[0];
    text.remove_prefix(1);
  }
  const bool ascii = std::ranges::all_of(tidy, [](unsigned char c) { return c < 0x80; });
  return ascii ? tidy : normal_form(tidy, fold);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) {
    return text;
  }
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) { return tidied(text, true); }

bool is_missing(std::string_view cell) {
  static constexpr std::array words{""sv,     "?"sv,   "na"sv,   "n/a"sv,
                                    "#n/a"sv, "nan"sv, "null"sv, "<na>"sv};
  return cell.size() <= 4 && is_among(cell, words);
}

bool is_missing_number(std::string_view cell) {
  static constexpr std::array words{"-"sv,     "--"sv,    "\u2013"sv, "\u2014"sv,  "."sv,
                                    "none"sv,  "n.a."sv,  "nat"sv,    "#div/0!"sv, "#value!"sv,
                                    "#num!"sv, "#ref!"sv, "#name?"sv, "#null!"sv};
  return is_missing(cell) || is_among(cell, words);
}

std::optional<bool> parse_flag(std::string_view cell) {
  if (is_word(cell, "true")) return true;
  return is_word(cell, "false") ? std::optional(false) : std::nullopt;
}

std::string shortest_text(double value) {
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  const bool whole = std::abs(value) < 1e15 && value == std::trunc(value);
  return {text.data(), whole ? std::to_chars(text.data(), end, static_cast<long long>(value)).ptr
                             : std::to_chars(text.data(), end, value).ptr};
}

std::string form_key(std::string_view name) {
  name = trimmed(name);
  // Codes with more digits than a double holds would run together.
  const bool long_code = name.size() > 15 && name.find_first_not_of("0123456789") == name.npos;
  const std::optional<double> number = long_code ? std::nullopt : parse_number(name);
  if (number && std::isfinite(*number)) return shortest_text(*number);
  const std::optional<double> date = parse_date(name);
  return date ? date_text(*date) : tidied(name, false);
}

std::string case_key(std::string_view form) {
  if (form.size() > 1 && form.ends_with('.')) form.remove_suffix(1);
  const std::optional<bool> flag = parse_flag(form);
  return flag ? shortest_text(*flag ? 1 : 0) : folded(form);
}

std::string label_key(std::string_view name) {
  std::string form = form_key(name);
  return count_characters(form) > 2 ? folded(form) : form;
}

NameIndex::NameIndex(std::span<const std::string> names) {
  for (std::size_t place = 0; place < names.size(); ++place) add(names[place], place);
}

void NameIndex::add(std::string_view name, std::size_t place) {
  const std::string form = form_key(name);
  const std::array keys{std::string(trimmed(name)), form, case_key(form)};
  for (std::size_t level = 0; level < keys.size(); ++level) {
    std::size_t& known = places_[level].try_emplace(keys[level], place).first->second;
    if (known != place) known = ambiguous;
  }
}

std::optional<std::size_t> NameIndex::find(std::string_view name) const {
  std::string key(trimmed(name));
  for (std::size_t level = 0; level < std::size(places_); ++level) {
    if (level > 0) key = level == 1 ? form_key(key) : case_key(key);
    if (const auto found = places_[level].find(key); found != places_[level].end()) {
      return found->second == ambiguous ? std::nullopt : std::optional(found->second);
    }
  }
  return {};
}

}  // namespace margent
