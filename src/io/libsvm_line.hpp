// The steps of parsing a line, for the files that share LIBSVM's way of writing numbers.
#pragma once

#include <string>
#include <string_view>

#include "margent/libsvm_file.hpp"

namespace margent {

// Errors are `DataError`s with the cause alone.

/// Takes off a byte-order mark, a comment and leading blanks. Returns whether anything is left.
bool strip_line(std::string_view& text);

/// Takes the next word off the front. It is empty at the end of the line.
std::string_view take_word(std::string_view& text);

/// A finite number within `max_magnitude`. `what` names it in errors.
double number_in(std::string_view word, std::string_view what);

/// Parses a stripped line: perhaps a label, and then the features.
void parse_sample(std::string_view text, LibsvmLine& line);

}  // namespace margent
