// Cuts text into tokens, a stretch at a time. docs/text.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace margent {

/// Keeps its buffers from one text to the next.
class Tokenizer {
 public:
  /// Calls `use` with each token, which lasts for that call, and `pause` every few kilobytes.
  /// Throws `DataError` if the text is not UTF-8.
  template <class Use, class Pause>
  void for_each(std::string_view text, Use use, Pause pause) {
    for (std::size_t at = 0; at < text.size();) {
      if (at > 0) pause();
      at = read_stretch(text, at);
      for (const Place& place : places_) {
        use(std::string_view(&folded_[place.begin], place.end - place.begin));
      }
    }
  }

 private:
  /// Of a token in `folded_`. Pairs overlap.
  struct Place {
    std::size_t begin;
    std::size_t end;
  };

  // These two start at `at`, add to `folded_` and `places_`, and return where they stopped.
  std::size_t read_stretch(std::string_view text, std::size_t at);
  /// Up to the next character that no token can have.
  std::size_t read_unicode(std::string_view text, std::size_t at);
  void cut_code_points();

  /// Makes room for `bytes` more in `folded_`, and returns where they go.
  char* room_for(std::size_t bytes) {
    if (folded_.size() < filled_ + bytes) folded_.resize(2 * (filled_ + bytes));
    return &folded_[filled_];
  }

  std::string folded_;
  std::size_t filled_ = 0;
  std::vector<Place> places_;
  std::vector<std::int32_t> code_points_;
};

}  // namespace margent
