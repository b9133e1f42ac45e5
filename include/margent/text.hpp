// Documents as features: their tokens, weighted by TF-IDF. docs/text.md has the rules.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// UTF-8 text, one document to a row. From strings, it is
/// `std::vector<std::string_view>(strings.begin(), strings.end())`.
using Documents = std::span<const std::string_view>;

/// The tokens in order, folded to one case and form: words of two or more characters and, in
/// scripts without spaces, each pair of neighbouring characters and each ideograph.
/// Throws `DataError` if the text is not UTF-8.
std::vector<std::string> tokens_of(std::string_view text);

/// Which tokens become terms, and how they are counted.
struct TextOptions {
  /// A term is in at least this many documents, and in at most this share of them.
  std::size_t min_documents = 1;
  double max_share = 1;
  /// Keep this many of the terms that occur most often. Of equally frequent ones, the first.
  std::optional<std::size_t> max_terms = {};
  /// Count a term that occurs n times in a document as 1 + ln n.
  bool sublinear = false;
  /// The tokens of these are left out. They may be written in any case.
  std::vector<std::string> stop_words = {};

  /// Throws `OptionError`.
  void validate() const;
};

/// Everything that fitted text features consist of.
struct TextParts {
  TextOptions options;
  std::size_t training_rows = 0;
  /// A token for each feature, rising by code point.
  std::vector<std::string> terms;
  /// For each term, 1 + ln((1 + documents) / (1 + documents that have it)).
  std::vector<double> idf;
};

/// Turns documents into rows. It is immutable, cheap to copy and safe to share between threads.
class TextFeatures {
 public:
  /// Throws `DataError` if the parts do not fit together.
  explicit TextFeatures(TextParts parts);

  [[nodiscard]] const TextParts& parts() const;
  [[nodiscard]] const std::vector<std::string>& terms() const { return parts().terms; }

  /// Sparse documents × terms: each term's count times its idf, scaled to length 1. A document with
  /// no known term is a row of zeros. Throws a `DataError` with the row if one is not UTF-8.
  [[nodiscard]] Matrix apply(Documents documents, const Execution& = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

struct TextFit {
  TextFeatures features;
  /// Equal to `features.apply` of the training documents.
  Matrix x;
};

/// Reads each document once. Throws `DataError` if one is not UTF-8, or if no term is left.
TextFit fit_text(Documents documents, const TextOptions& options = {}, const Execution& = {});

}  // namespace margent
