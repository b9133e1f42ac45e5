// Fitted text features, and the rows that they make of new documents.
#include "data/model_checks.hpp"
#include "text/shares.hpp"

namespace margent {

void TextOptions::validate() const {
  require(min_documents >= 1, "min_documents", "at least 1", 0);
  require(max_share > 0 && max_share <= 1, "max_share", "above 0 and at most 1", max_share);
  require(max_terms != 0U, "max_terms", "at least 1", 0);
  for (std::size_t i = 0; i < stop_words.size(); ++i) {
    try {
      tokens_of(stop_words[i]);
    } catch (const DataError& error) {
      throw OptionError(message("stop word ", i + 1, ": ", error.what()));
    }
  }
}

struct TextFeatures::State {
  explicit State(TextParts fitted) : parts(std::move(fitted)) {
    parts.options.validate();
    require_of_model(!parts.terms.empty() && rises(parts.terms), "its terms must rise");
    const auto is_idf = [](double idf) { return idf >= 1 && idf <= max_magnitude; };
    require_of_model(
        parts.idf.size() == parts.terms.size() && std::ranges::all_of(parts.idf, is_idf),
        "each term needs a finite idf of at least 1");
    for (const std::string& term : parts.terms) vocabulary.add(term);
  }

  TextParts parts;
  Vocabulary vocabulary;
};

TextFeatures::TextFeatures(TextParts parts)
    : state_(std::make_shared<const State>(std::move(parts))) {}

const TextParts& TextFeatures::parts() const { return state_->parts; }

Matrix TextFeatures::apply(Documents documents, const Execution& execution) const {
  Executor executor(execution);
  std::vector<Share> shares = share_out(documents, executor);
  number_tokens(shares, executor, [&](std::size_t, std::string_view token) {
    return state_->vocabulary.find(token);
  });
  return weigh(shares, parts(), executor);
}

}  // namespace margent
