// Parses one line of a LIBSVM file.
#include "io/libsvm_line.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/message.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\x1A'; }  // 1A ends a DOS file.
inline bool starts_with_blank(std::string_view text) {
  return text.empty() || is_blank(text[0]) ||
         (text[0] == no_break_space[0] && text.starts_with(no_break_space));
}

inline void skip_blanks(std::string_view& text) {
  while (!text.empty() && starts_with_blank(text)) {
    text.remove_prefix(is_blank(text[0]) ? 1 : no_break_space.size());
  }
}

std::string_view first_word(std::string_view text) {
  std::size_t length = 0;
  while (!starts_with_blank(text.substr(length))) ++length;
  return text.substr(0, length);
}

/// For a number beyond the range of double: whether it is too small and not too large.
bool is_underflow(std::string_view number) {
  const std::size_t e = number.find_first_of("eE");
  if (e != std::string_view::npos) return number[e + 1] == '-';
  return number.find_first_of("123456789") > number.find('.');
}

/// Takes a number that is a whole word off the front of `text`, if there is one.
std::optional<double> take_number(std::string_view& text) {
  const char* begin = text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(begin, text.data() + text.size(), value);
  const std::string_view rest = text.substr(end - text.data());
  if (error == std::errc::invalid_argument || !starts_with_blank(rest)) return std::nullopt;
  if (error == std::errc::result_out_of_range) value = is_underflow({begin, end}) ? 0 : HUGE_VAL;
  text = rest;
  return value;
}

[[noreturn]] void reject_number(std::string_view what, std::string_view word,
                                std::optional<double> value) {
  if (word.empty()) throw DataError(message(what, " is missing; is the file cut off?"));
  if (value && std::isnan(*value)) {
    throw DataError(
        message(what, " is NaN (", in_quotes(word), "); every value must be a finite number"));
  }
  if (value) {
    throw DataError(message(what, " is ", in_quotes(word),
                            "; every value must be finite, and within ±", max_magnitude));
  }
  const bool comma = word.contains(',');
  throw DataError(message(what, " must be a number, got ", in_quotes(word),
                          comma ? "; use a decimal point, and spaces between features" : ""));
}

double take_label(std::string_view& text) {
  const std::string_view word = first_word(text);
  const std::optional<double> label = take_number(text);
  if (label && std::abs(*label) <= max_magnitude) return *label;
  if (word.find_first_of(",;") != std::string_view::npos) {
    throw DataError(message(
        "the label must be one number with a decimal point, got ", in_quotes(word),
        "; LIBSVM format is 'label index:value ...', and tables and lists of labels are not read"));
  }
  reject_number("the label", word, label);
}

LibsvmLine::Feature take_feature(std::string_view& text) {
  const std::string_view start = text;
  std::uint64_t index = 0;
  const auto [colon, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  text.remove_prefix(colon - text.data());
  if (error == std::errc::invalid_argument || !text.starts_with(':')) {
    const bool may_be_cut = text.empty() && error == std::errc();
    throw DataError(message("expected index:value, with an index of 0 or more, got ",
                            in_quotes(first_word(start)),
                            may_be_cut ? "; is the file cut off?" : ""));
  }
  if (error != std::errc() || index >= max_columns) {
    throw DataError(message("the feature index ", in_quotes(start.substr(0, start.find(':'))),
                            " is too large: it must be below ", max_columns));
  }
  text.remove_prefix(1);
  skip_blanks(text);  // LIBSVM itself reads "1: 0.5".
  const std::string_view number = text;
  const std::optional<double> value = take_number(text);
  if (!value || !(std::abs(*value) <= max_magnitude)) {
    reject_number(message("the value of feature ", index), first_word(number), value);
  }
  return {static_cast<std::int32_t>(index), *value};
}

/// Numbers below the last are exact in double.
constexpr auto powers_of_ten = [] {
  std::array<std::int64_t, 16> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// Reads digits onto the end of `number`, and returns how many they were.
inline std::size_t take_digits(const char*& at, const char* end, std::uint64_t& number) {
  const char* first = at;
  for (; at != end && static_cast<unsigned>(*at - '0') < 10; ++at) {
    number = 10 * number + (*at - '0');
  }
  return at - first;
}

/// The same for the decimals, whose count varies so much that a loop's end is mostly mispredicted.
/// The first eight are taken as the bytes of one word, and added up in pairs, fours and then all.
inline std::size_t take_decimals(const char*& at, const char* end, std::uint64_t& number) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  std::uint64_t word = 0;
  if (end - at < 8) return take_digits(at, end, number);
  std::memcpy(&word, at, 8);
  word ^= '0' * ones;
  const auto count =
      static_cast<std::size_t>(std::countr_zero(((word + 0x76 * ones) | word) & 0x80 * ones)) / 8;
  if (count == 0) return 0;
  word <<= 64 - 8 * count;
  word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFF;
  word = (word * 10000 + (word >> 32U)) & 0xFFFFFFFF;
  number = number * powers_of_ten[count] + word;
  at += count;
  return count < 8 ? count : count + take_digits(at, end, number);
}

/// Takes features as long as they look like "12:-0.345 ", at a third of the cost of `take_feature`.
/// Both sides of the division are exact in double, so the quotient is correctly rounded.
void take_plain_features(std::string_view& text, std::vector<LibsvmLine::Feature>& features) {
  static_assert(max_columns >= 100'000'000);
  const char* next = text.data();
  const char* end = next + text.size();
  for (const char* at = next; at != end; next = at) {
    std::uint64_t index = 0;
    const std::size_t index_digits = take_digits(at, end, index);
    if (index_digits == 0 || index_digits > 8 || end - at < 2 || *at != ':') break;
    const bool negative = *++at == '-';
    at += negative ? 1 : 0;
    std::uint64_t digits = 0;
    const std::size_t whole = take_digits(at, end, digits);
    const std::size_t decimals = at != end && *at == '.' ? take_decimals(++at, end, digits) : 0;
    if (whole == 0 || whole + decimals >= powers_of_ten.size() || (at != end && *at != ' ')) {
      break;
    }
    at += at != end ? 1 : 0;
    const auto signed_digits = static_cast<std::int64_t>(digits) * (negative ? -1 : 1);
    LibsvmLine::Feature& feature = features.emplace_back();
    feature.index = static_cast<std::int32_t>(index);
    feature.value =
        static_cast<double>(signed_digits) / static_cast<double>(powers_of_ten[decimals]);
  }
  text.remove_prefix(next - text.data());
}

void put_in_order(std::vector<LibsvmLine::Feature>& features) {
  const auto out_of_order = [](const auto& a, const auto& b) { return a.index >= b.index; };
  if (std::ranges::adjacent_find(features, out_of_order) == features.end()) return;
  std::ranges::sort(features, [](const auto& a, const auto& b) { return a.index < b.index; });
  const auto repeat = std::ranges::adjacent_find(features, out_of_order);
  if (repeat != features.end()) {
    throw DataError(message("feature index ", repeat->index, " is repeated"));
  }
}

}  // namespace

double number_in(std::string_view word, std::string_view what) {
  const std::optional<double> value = parse_number(word);
  if (!value || !is_usable(*value)) reject_number(what, word, value);
  return *value;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> value = take_number(text);
  return text.empty() ? value : std::nullopt;
}

std::string_view take_word(std::string_view& text) {
  skip_blanks(text);
  const std::string_view word = first_word(text);
  text.remove_prefix(word.size());
  return word;
}

bool strip_line(std::string_view& text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = text.substr(0, text.find('#'));
  if (text.contains('\0')) {
    throw DataError("this is binary data, not a LIBSVM text file");
  }
  skip_blanks(text);
  return !text.empty();
}

void parse_sample(std::string_view text, LibsvmLine& line) {
  line.label.reset();
  line.features.clear();
  skip_blanks(text);
  if (!text.empty() && !first_word(text).contains(':')) {
    line.label = take_label(text);
  }
  for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
    take_plain_features(text, line.features);
    if (text.starts_with("qid:")) {
      text.remove_prefix(first_word(text).size());
    } else if (!starts_with_blank(text)) {
      line.features.push_back(take_feature(text));
    }
  }
  put_in_order(line.features);
}

bool parse_libsvm_line(std::string_view text, LibsvmLine& line) {
  if (!strip_line(text)) return false;
  parse_sample(text, line);
  return true;
}

}  // namespace margent
