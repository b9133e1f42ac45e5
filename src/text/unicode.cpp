// The tokens and the normal forms of all that is not ASCII, and the only use of utf8proc.
#define UTF8PROC_STATIC
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/message.hpp"
#include "text/normal_form.hpp"
#include "text/tokenizer.hpp"

namespace margent {
namespace {

enum class TokenRole {
  separator,
  mark,      ///< Belongs to the character before it.
  spaced,    ///< Part of a word.
  unspaced,  ///< A letter of a script that does not show where words end.
  ideograph  ///< The same, and with a meaning of its own.
};

// utf8proc does not give a character's script, so these two say what its width cannot.

/// The blocks of the narrow scripts that are written without spaces.
constexpr std::array<std::array<std::int32_t, 2>, 6> unspaced_blocks{{
    {0x0E00, 0x0EFF},  // Thai and Lao
    {0x1000, 0x109F},  // Myanmar
    {0x1780, 0x17FF},  // Khmer
    {0x1950, 0x1B7F},  // Tai Le, New Tai Lue, Buginese, Tai Tham and Balinese
    {0xA980, 0xA9FF},  // Javanese, and more Myanmar
    {0xAA60, 0xAADF},  // More Myanmar, and Tai Viet
}};
/// The wide letters below it are phonetic: kana and bopomofo.
constexpr std::int32_t first_ideograph = 0x3400;

bool is_hangul(const utf8proc_property_t& property) {
  return property.boundclass >= UTF8PROC_BOUNDCLASS_L &&
         property.boundclass <= UTF8PROC_BOUNDCLASS_LVT;
}

/// Of a code point that has been folded.
TokenRole role_of(std::int32_t code_point) {
  const utf8proc_property_t& property = *utf8proc_get_property(code_point);
  const int category = property.category;
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) {
    return code_point == '_' ? TokenRole::spaced : TokenRole::separator;
  }
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) return TokenRole::mark;
  if (property.charwidth == 2 && !is_hangul(property)) {
    return code_point >= first_ideograph ? TokenRole::ideograph : TokenRole::unspaced;
  }
  const auto holds = [&](const auto& block) {
    return code_point >= block[0] && code_point <= block[1];
  };
  const bool letter = category == UTF8PROC_CATEGORY_LO || category == UTF8PROC_CATEGORY_LM;
  return letter && std::ranges::any_of(unspaced_blocks, holds) ? TokenRole::unspaced
                                                               : TokenRole::spaced;
}

/// These are not folded, or ™ would join its word as "tm". Wide symbols are: text from a PDF often
/// has radicals in place of the ideographs that look the same.
bool is_narrow_symbol(std::int32_t code_point) {
  const utf8proc_property_t& property = *utf8proc_get_property(code_point);
  return property.category >= UTF8PROC_CATEGORY_SM && property.category <= UTF8PROC_CATEGORY_SO &&
         property.charwidth < 2;
}

/// Adds the code point's decomposition. With `fold` it is the compatibility one, case-folded, and
/// an invisible code point adds nothing.
void decompose(std::int32_t code_point, std::vector<std::int32_t>& out, bool fold = true) {
  const auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_COMPOSE | (fold ? UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE : 0));
  std::array<std::int32_t, 18> parts;  // Unicode promises that none is longer.
  const auto count =
      utf8proc_decompose_char(code_point, parts.data(), parts.size(), options, nullptr);
  for (utf8proc_ssize_t i = 0; i < count; ++i) out.push_back(parts.at(i));
}

/// Puts marks in their canonical order, and joins what has a composed form. `utf8proc_map` would
/// take quadratic time to order a long run of marks.
void compose(std::vector<std::int32_t>& code_points) {
  const auto rank = [](std::int32_t point) {
    return utf8proc_get_property(point)->combining_class;
  };
  for (auto first = code_points.begin(); first != code_points.end();) {
    const auto last = std::find_if_not(first, code_points.end(), rank);
    if (last - first > 1) {
      std::stable_sort(first, last, [&](auto a, auto b) { return rank(a) < rank(b); });
    }
    first = last == first ? last + 1 : last;
  }
  code_points.resize(
      utf8proc_normalize_utf32(code_points.data(), std::ssize(code_points),
                               static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE)));
}

}  // namespace

std::string normal_form(std::string_view text, bool fold) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  std::vector<std::int32_t> code_points;
  for (utf8proc_ssize_t at = 0; at < std::ssize(text);) {
    std::int32_t code_point = 0;
    const auto length = utf8proc_iterate(bytes + at, std::ssize(text) - at, &code_point);
    if (length < 0) return std::string(text);
    at += length;
    decompose(code_point, code_points, fold);
  }
  compose(code_points);
  std::string form(4 * code_points.size(), '\0');
  std::size_t filled = 0;
  for (const std::int32_t code_point : code_points) {
    filled += utf8proc_encode_char(code_point, reinterpret_cast<utf8proc_uint8_t*>(&form[filled]));
  }
  form.resize(filled);
  return form;
}

std::size_t Tokenizer::read_unicode(std::string_view text, std::size_t at) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  code_points_.clear();
  while (at < text.size() &&
         (code_points_.empty() || role_of(code_points_.back()) != TokenRole::separator)) {
    std::int32_t code_point = 0;
    const auto length =
        utf8proc_iterate(bytes + at, static_cast<utf8proc_ssize_t>(text.size() - at), &code_point);
    if (length < 0) throw DataError(message("the text is not valid UTF-8 at its byte ", at + 1));
    at += length;
    if (is_narrow_symbol(code_point)) break;
    decompose(code_point, code_points_);
  }
  compose(code_points_);
  cut_code_points();
  return at;
}

void Tokenizer::cut_code_points() {
  room_for(4 * code_points_.size());
  auto next = code_points_.cbegin();
  const auto role_of_next = [&] {
    return next == code_points_.cend() ? TokenRole::separator : role_of(*next);
  };
  TokenRole role = role_of_next();
  const auto take = [&] {
    filled_ +=
        utf8proc_encode_char(*next++, reinterpret_cast<utf8proc_uint8_t*>(&folded_[filled_]));
    role = role_of_next();
  };
  const auto is_unspaced = [&] {
    return role == TokenRole::unspaced || role == TokenRole::ideograph;
  };

  while (next != code_points_.cend()) {
    const std::size_t begin = filled_;
    if (role == TokenRole::spaced) {
      const auto first = next;
      while (role == TokenRole::spaced || role == TokenRole::mark) take();
      if (next - first >= 2) places_.push_back({begin, filled_});
    } else if (!is_unspaced()) {
      take();
    } else {
      for (std::size_t previous = begin; is_unspaced();) {
        const std::size_t start = filled_;
        const bool ideograph = role == TokenRole::ideograph;
        take();
        while (role == TokenRole::mark) take();
        if (start > begin) places_.push_back({previous, filled_});
        if (ideograph || (start == begin && !is_unspaced())) places_.push_back({start, filled_});
        previous = start;
      }
    }
  }
}

}  // namespace margent
