#include "tools/text_file.hpp"

#include "table/words.hpp"

namespace margent {

std::string_view TextFile::first_word_of(std::string_view text) {
  text = text.substr(0, 4096);
  TextFile file(text.substr(0, text.find('\0')));
  return file.next_line() ? file.word() : "";
}

bool TextFile::next_line() {
  if (const std::string_view extra = word(); !extra.empty()) {
    throw DataError(message("the line should end before ", in_quotes(extra)));
  }
  while (!lines_.empty()) {
    line_ = lines_.take();
    if (strip_line(line_)) return true;
  }
  return false;
}

void TextFile::require_line(std::string_view what) {
  if (!next_line()) throw DataError(message("the file ends before ", what, "; is it cut off?"));
}

void TextFile::require_whole() const {
  if (text_.find_last_of(" \t\r\n\x1A") + 1 == text_.size()) return;
  throw DataError("the last line has no end; is the file cut off? If not, add a line break");
}

std::size_t TextFile::count(std::string_view what, std::size_t most) {
  return as_count(number(what), what, most);
}

std::vector<double> TextFile::numbers(std::string_view what) {
  return numbers_in(rest_of_line(), what);
}

std::size_t as_count(double value, std::string_view what, std::size_t most) {
  if (!(value >= 0 && value <= static_cast<double>(most)) || value != std::floor(value)) {
    throw DataError(message(what, " must be a whole number from 0 to ", most, ", got ", value));
  }
  return static_cast<std::size_t>(value);
}

std::string spaced(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) text.append(1, ' ').append(shortest_text(number));
  return text;
}

std::vector<double> numbers_in(std::string_view text, std::string_view what) {
  std::vector<double> numbers;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    numbers.push_back(number_in(word, what));
  }
  return numbers;
}

}  // namespace margent
