// Takes the place of unicode.cpp in a build without utf8proc.
#include "margent/error.hpp"
#include "text/normal_form.hpp"
#include "text/tokenizer.hpp"

namespace margent {

std::size_t Tokenizer::read_unicode(std::string_view /*text*/, std::size_t /*at*/) {
  throw DataError("the text is not ASCII, and this margent was built with MARGENT_UNICODE=OFF");
}

std::string normal_form(std::string_view text, bool /*fold*/) { return std::string(text); }

}  // namespace margent
