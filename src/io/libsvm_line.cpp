// Parses one line of a LIBSVM file.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/message.hpp"
#include "data/validation.hpp"
#include "margent/libsvm_file.hpp"

namespace margent {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\x1A'; }  // 1A ends a DOS file.
bool starts_with_blank(std::string_view text) {
  return text.empty() || is_blank(text[0]) || text.starts_with(no_break_space);
}

void skip_blanks(std::string_view& text) {
  while (!text.empty() && starts_with_blank(text)) {
    text.remove_prefix(is_blank(text[0]) ? 1 : no_break_space.size());
  }
}

std::string_view first_word(std::string_view text) {
  std::size_t length = 0;
  while (!starts_with_blank(text.substr(length))) ++length;
  return text.substr(0, length);
}

/// The word, made short and safe to print.
std::string quoted(std::string_view word) {
  constexpr std::size_t longest = 40;
  std::string shown(word.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return message("'", shown, word.size() > longest ? "...'" : "'");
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
        message(what, " is NaN (", quoted(word), "); every value must be a finite number"));
  }
  if (value) {
    throw DataError(message(what, " is ", quoted(word),
                            "; every value must be finite, and within ±", max_magnitude));
  }
  const bool comma = word.find(',') != std::string_view::npos;
  throw DataError(message(what, " must be a number, got ", quoted(word),
                          comma ? "; use a decimal point, and spaces between features" : ""));
}

double take_label(std::string_view& text) {
  const std::string_view word = first_word(text);
  const std::optional<double> label = take_number(text);
  if (label && std::abs(*label) <= max_magnitude) return *label;
  if (word.find_first_of(",;") != std::string_view::npos) {
    throw DataError(message(
        "the label must be one number with a decimal point, got ", quoted(word),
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
                            quoted(first_word(start)), may_be_cut ? "; is the file cut off?" : ""));
  }
  if (error != std::errc() || index >= max_columns) {
    throw DataError(message("the feature index ", quoted(start.substr(0, start.find(':'))),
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

void put_in_order(std::vector<LibsvmLine::Feature>& features) {
  const auto out_of_order = [](const auto& a, const auto& b) { return a.index >= b.index; };
  if (std::adjacent_find(features.begin(), features.end(), out_of_order) == features.end()) return;
  std::sort(features.begin(), features.end(),
            [](const auto& a, const auto& b) { return a.index < b.index; });
  const auto repeat = std::adjacent_find(features.begin(), features.end(), out_of_order);
  if (repeat != features.end()) {
    throw DataError(message("feature index ", repeat->index, " is repeated"));
  }
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> value = take_number(text);
  return text.empty() ? value : std::nullopt;
}

bool parse_libsvm_line(std::string_view text, LibsvmLine& line) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  text = text.substr(0, text.find('#'));
  if (text.find('\0') != std::string_view::npos) {
    throw DataError("this is binary data, not a LIBSVM text file");
  }
  skip_blanks(text);
  if (text.empty()) return false;

  line.label.reset();
  line.features.clear();
  if (first_word(text).find(':') == std::string_view::npos) line.label = take_label(text);
  for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
    if (text.starts_with("qid:")) {
      text.remove_prefix(first_word(text).size());
    } else {
      line.features.push_back(take_feature(text));
    }
  }
  put_in_order(line.features);
  return true;
}

}  // namespace margent
