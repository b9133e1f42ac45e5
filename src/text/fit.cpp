// Finds the terms of a set of documents. Each thread numbers the tokens of its share in its own
// way, and the numbers are then translated, so the text is read once.
#include <cmath>

#include "base/message.hpp"
#include "text/shares.hpp"

namespace margent {
namespace {

struct Frequency {
  std::size_t documents = 0;
  std::size_t occurrences = 0;
};

/// Tokens, and how frequent each is.
struct alignas(64) Census {
  Vocabulary tokens;
  std::vector<Frequency> frequencies;
};

void count_frequencies(const Share& share, Census& census, Executor& executor) {
  census.frequencies.resize(census.tokens.size());
  std::vector<Index> last_seen(census.tokens.size(), Vocabulary::absent);
  for (Index document = 0; document < share.documents.size(); ++document) {
    for (const Index number : share.numbers_in(document)) {
      ++census.frequencies[number].occurrences;
      census.frequencies[number].documents += last_seen[number] != document;
      last_seen[number] = document;
    }
    executor.checkpoint_at(document);
  }
}

/// Adds `part` to `whole`, and returns the number that each of its tokens has there.
std::vector<Index> absorb(Census part, Census& whole, Executor& executor) {
  if (whole.tokens.size() == 0) {
    whole = std::move(part);
    return first_indices(whole.tokens.size());
  }
  std::vector<Index> numbers(part.tokens.size());
  for (Index i = 0; i < numbers.size(); ++i) {
    numbers[i] = whole.tokens.add(part.tokens.token(i));
    whole.frequencies.resize(whole.tokens.size());
    whole.frequencies[numbers[i]].documents += part.frequencies[i].documents;
    whole.frequencies[numbers[i]].occurrences += part.frequencies[i].occurrences;
    executor.checkpoint_at(i);
  }
  return numbers;
}

/// The tokens that are no stop words, and are neither too rare nor too common.
std::vector<Index> eligible_tokens(const Census& census, std::size_t rows,
                                   const TextOptions& options) {
  std::vector<Index> kept = first_indices(census.tokens.size());
  if (kept.empty()) {
    throw DataError("the documents have no words; a word needs two or more letters or digits");
  }
  std::vector<bool> stopped(kept.size());
  for (const std::string& word : options.stop_words) {
    for (const std::string& token : tokens_of(word)) {
      const Index number = census.tokens.find(token);
      if (number != Vocabulary::absent) stopped[number] = true;
    }
  }
  std::erase_if(kept, [&](Index number) { return stopped[number]; });
  if (kept.empty()) throw DataError("the documents have only stop words");

  const auto most = static_cast<std::size_t>(options.max_share * static_cast<double>(rows));
  std::erase_if(kept, [&](Index number) {
    const std::size_t documents = census.frequencies[number].documents;
    return documents < options.min_documents || documents > most;
  });
  if (kept.empty()) {
    throw DataError(message("no term is left: none is in at least ", options.min_documents,
                            " and at most ", most, " of the ", rows, " documents"));
  }
  return kept;
}

/// The numbers of the tokens that become terms, in the terms' order.
std::vector<Index> choose_terms(const Census& census, std::size_t rows, const TextOptions& options,
                                Executor& executor) {
  std::vector<Index> kept = eligible_tokens(census, rows, options);
  std::size_t comparisons = 0;
  const auto precedes = [&](Index a, Index b) {
    executor.checkpoint_at(comparisons++);
    return census.tokens.token(a) < census.tokens.token(b);
  };
  if (const std::size_t limit = options.max_terms.value_or(SIZE_MAX); limit < kept.size()) {
    std::nth_element(kept.begin(), kept.begin() + limit, kept.end(), [&](Index a, Index b) {
      const std::size_t of_a = census.frequencies[a].occurrences;
      const std::size_t of_b = census.frequencies[b].occurrences;
      return of_a != of_b ? of_a > of_b : precedes(a, b);
    });
    kept.resize(limit);
  }
  std::ranges::sort(kept, precedes);
  return kept;
}

/// Also gives the shares' tokens the numbers of their terms.
TextParts find_terms(std::span<Share> shares, std::size_t rows, const TextOptions& options,
                     Executor& executor) {
  std::vector<Census> censuses(shares.size());
  number_tokens(shares, executor, [&](std::size_t s, std::string_view token) {
    return censuses[s].tokens.add(token);
  });
  executor.for_each(shares.size(), shares.size(),
                    [&](std::size_t s) { count_frequencies(shares[s], censuses[s], executor); });
  Census whole;
  std::vector<std::vector<Index>> in_whole(shares.size());
  for (std::size_t s = 0; s < shares.size(); ++s) {
    in_whole[s] = absorb(std::move(censuses[s]), whole, executor);
  }

  TextParts parts{options, rows, {}, {}};
  std::vector<Index> term_of(whole.tokens.size(), Vocabulary::absent);
  for (const Index number : choose_terms(whole, rows, options, executor)) {
    term_of[number] = static_cast<Index>(parts.terms.size());
    parts.terms.emplace_back(whole.tokens.token(number));
    const auto documents = static_cast<double>(whole.frequencies[number].documents);
    parts.idf.push_back(1 + std::log((1 + static_cast<double>(rows)) / (1 + documents)));
    executor.checkpoint_at(parts.terms.size());
  }
  executor.for_each(shares.size(), shares.size(), [&](std::size_t s) {
    const std::vector<Index> terms = gather(term_of, in_whole[s]);
    for (Index& number : shares[s].numbers) number = terms[number];
  });
  return parts;
}

}  // namespace

TextFit fit_text(Documents documents, const TextOptions& options, const Execution& execution) {
  options.validate();
  if (documents.empty()) throw DataError("there are no documents");
  Executor executor(execution);
  std::vector<Share> shares = share_out(documents, executor);
  const TextFeatures features(find_terms(shares, documents.size(), options, executor));
  return {features, weigh(shares, features.parts(), executor)};
}

}  // namespace margent
