// Reads and writes the lines of words and numbers that model files and range files are made of.
#pragma once

#include <charconv>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/message.hpp"
#include "io/libsvm_line.hpp"
#include "margent/line_blocks.hpp"

namespace margent {

/// Errors are `DataError`s, in which `what` names the thing that was expected.
class TextFile {
 public:
  /// Runs `parse(file)`, and names the line in any error.
  template <class Parse>
  static auto read(std::string_view text, Parse parse) {
    TextFile file(text);
    try {
      return parse(file);
    } catch (const Error& error) {
      throw DataError(
          message("line ", std::max<std::size_t>(file.lines_.number(), 1), ": ", error.what()));
    }
  }

  /// The first word of the text, or nothing if it is binary.
  static std::string_view first_word_of(std::string_view text);

  /// Moves to the next line that is not blank, if there is one. The last must be used up.
  bool next_line();
  void require_line(std::string_view what);
  /// A model's lines all have an end, so a last number that runs to the end may have lost digits.
  void require_whole() const;

  std::string_view word() { return take_word(line_); }
  double number(std::string_view what) { return number_in(word(), what); }
  std::size_t count(std::string_view what, std::size_t most);
  /// All that are left on the line.
  std::vector<double> numbers(std::string_view what);
  std::string_view rest_of_line() { return std::exchange(line_, {}); }

 private:
  explicit TextFile(std::string_view text) : text_(text), lines_(text) {}

  std::string_view text_;
  TextLines lines_;
  std::string_view line_;
};

/// `value` as a count. Throws `DataError` unless it is whole, and from 0 to `most`.
std::size_t as_count(double value, std::string_view what, std::size_t most);

/// Appends what `std::to_chars` makes of the arguments: by default, the shortest exact form.
template <class... Arguments>
void append_number(std::string& text, Arguments... arguments) {
  char digits[32];
  text.append(digits, std::to_chars(digits, std::end(digits), arguments...).ptr - digits);
}

/// The numbers, each after a space. Whole ones are written out, as scanf's %d needs.
std::string spaced(std::span<const double> numbers);
/// The reverse.
std::vector<double> numbers_in(std::string_view text, std::string_view what);

inline void append_line(std::string& text, std::string_view name, std::span<const double> numbers) {
  text.append(name).append(spaced(numbers)) += '\n';
}
inline void append_line(std::string& text, std::string_view name, double number) {
  append_line(text, name, {&number, 1});
}

}  // namespace margent
