#include "table/categories.hpp"

#include <algorithm>
#include <set>

#include "margent/libsvm_file.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

using SpellingCounts = std::unordered_map<std::string_view, std::size_t>;

struct Spelling {
  std::string_view text;
  std::size_t count = 0;
  std::string form;
  std::string key = {};
  double value = HUGE_VAL;  ///< If it is a number.
};

/// Among codes such as "EU", "AS" and "OC", "NA" is one more.
bool has_code_na(const SpellingCounts& counts) {
  std::size_t codes = 0;
  for (const auto& [text, count] : counts) {
    const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
    if (text.size() == 2 && std::ranges::all_of(text, is_capital)) ++codes;
  }
  return codes > 3 && 2 * codes > counts.size();
}

/// Sorted so that the spellings of one category are together.
std::vector<Spelling> sorted_spellings(const SpellingCounts& counts, std::size_t& missing) {
  const bool keeps_na = has_code_na(counts) && counts.contains("NA");
  std::vector<Spelling> spellings;
  for (const auto& [text, count] : counts) {
    if (is_missing(text) && !(keeps_na && folded(text) == "na")) {
      missing += count;
      continue;
    }
    Spelling& spelling = spellings.emplace_back(text, count, form_key(text));
    spelling.key = case_key(spelling.form);
    const std::optional<double> number = parse_number(spelling.key);
    if (number && std::isfinite(*number)) spelling.value = *number;
  }
  std::ranges::sort(spellings, [](const Spelling& a, const Spelling& b) {
    return std::tie(a.value, a.key, a.form, a.text) < std::tie(b.value, b.key, b.form, b.text);
  });
  return spellings;
}

/// Whether case tells short codes apart: it is all that does, and often, or they are most of an
/// alphabet in both cases. A few, such as "F" and "f" beside "M", are just carelessly typed.
bool case_has_meaning(std::span<const Spelling> spellings) {
  constexpr std::size_t fewest_letters = 13;
  if (spellings.empty()) return false;
  if (spellings.front().key == spellings.back().key) {
    std::size_t cells = 0;
    for (const Spelling& spelling : spellings) cells += spelling.count;
    const std::size_t others = cells - std::ranges::max(spellings, {}, &Spelling::count).count;
    return 10 * others > cells;
  }
  std::set<std::string_view> letters;
  for (std::size_t i = 1; i < spellings.size(); ++i) {
    const Spelling& one = spellings[i];
    const std::size_t length = count_characters(one.form);
    if (length == 1 && one.key == spellings[i - 1].key && one.form != spellings[i - 1].form) {
      letters.insert(one.key);
    }
  }
  return letters.size() >= fewest_letters;
}

void name_categories(std::span<const Spelling> rest, bool exact_case, Categories& categories) {
  const bool codes_differ = case_has_meaning(rest);
  while (!rest.empty()) {
    const Spelling& first = rest.front();
    const auto is_another = [&](const Spelling& other) {
      if (exact_case) return other.form != first.form;
      return other.key != first.key ||
             (codes_differ && label_key(other.form) != label_key(first.form));
    };
    const auto alike = rest.first(std::ranges::find_if(rest, is_another) - rest.begin());
    const Spelling& commonest = *std::ranges::max_element(alike, {}, &Spelling::count);
    categories.names.emplace_back(commonest.text);
    for (const Spelling& other : alike) {
      if (!categories.respelled && other.form != commonest.form) {
        categories.respelled.emplace(other.text, commonest.text);
      }
    }
    rest = rest.subspan(alike.size());
  }
}

}  // namespace

Categories gather_categories(const Column& column, Indices rows, std::size_t limit,
                             bool exact_case) {
  constexpr std::size_t most_spellings_each = 4;
  const CellTexts cells(column);
  SpellingCounts counts;
  std::vector<std::size_t*> count_of_code(cells.texts().size());
  std::size_t read = 0;
  for (; read < rows.size() && counts.size() <= most_spellings_each * limit; ++read) {
    const std::uint32_t code = cells.code(rows[read]);
    if (count_of_code[code] == nullptr) count_of_code[code] = &counts[trimmed(cells.texts()[code])];
    ++*count_of_code[code];
  }
  Categories categories;
  name_categories(sorted_spellings(counts, categories.missing), exact_case, categories);
  categories.novelty = static_cast<double>(categories.names.size()) /
                       static_cast<double>(std::max<std::size_t>(1, read - categories.missing));
  categories.too_many = read < rows.size() || categories.names.size() > limit;
  if (categories.too_many) categories.names = {};
  return categories;
}

std::int32_t CategoryReader::look_up(std::string_view cell) const {
  std::optional<std::size_t> place = index_.find(cell);
  if (!place && cell.contains(',')) {
    // A file's reader writes 1,5 as 1.5, and a data frame leaves it as it was.
    std::string with_point(cell);
    std::ranges::replace(with_point, ',', '.');
    if (parse_number(with_point)) place = index_.find(with_point);
  }
  if (place) return static_cast<std::int32_t>(*place);
  return is_missing(cell) ? missing : unknown;
}

}  // namespace margent
