// One spelling for text that Unicode can write in several ways.
#pragma once

#include <string>
#include <string_view>

namespace margent {

/// NFC or, with `fold`, NFKC in one letter case and without invisible characters. Text that is not
/// UTF-8 stays as it is, and so does all text with MARGENT_UNICODE=OFF.
std::string normal_form(std::string_view text, bool fold);

}  // namespace margent
