// Documents as lists of token numbers, in a share for each thread, and the rows that they make.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/executor.hpp"
#include "margent/error.hpp"
#include "margent/text.hpp"
#include "text/tokenizer.hpp"
#include "text/vocabulary.hpp"

namespace margent {

/// Consecutive documents. No result depends on where one share ends and the next begins.
struct alignas(64) Share {
  std::size_t first_row = 0;
  Documents documents = {};
  std::vector<Index> numbers = {};  ///< Of the tokens, or `Vocabulary::absent`.
  std::vector<std::size_t> starts{0};

  [[nodiscard]] Indices numbers_in(std::size_t document) const {
    return std::span(numbers).subspan(starts[document], starts[document + 1] - starts[document]);
  }
};

/// As many shares as the text deserves threads, with about as many bytes in each.
std::vector<Share> share_out(Documents documents, Executor& executor);

/// Fills in each token's number, which is `number_of(the share's place, the token)`. Of several
/// documents that cannot be read, the error names the first.
template <class NumberOf>
void number_tokens(std::span<Share> shares, Executor& executor, NumberOf number_of) {
  std::vector<std::optional<DataError>> errors(shares.size());
  executor.for_each_with<Tokenizer>(
      shares.size(), shares.size(), [&](Tokenizer& tokenizer, std::size_t s) {
        Share& share = shares[s];
        for (std::size_t i = 0; i < share.documents.size() && !errors[s]; ++i) {
          try {
            tokenizer.for_each(
                share.documents[i],
                [&](std::string_view token) { share.numbers.push_back(number_of(s, token)); },
                [&] { executor.checkpoint(); });
          } catch (const DataError& error) {
            errors[s].emplace(share.first_row + i, error.what());
          }
          share.starts.push_back(share.numbers.size());
          if (i % 16 == 15) executor.checkpoint();
        }
      });
  for (const std::optional<DataError>& error : errors) {
    if (error) throw DataError(*error);
  }
}

/// The TF-IDF rows of shares whose numbers are those of `parts.terms`.
Matrix weigh(std::span<const Share> shares, const TextParts& parts, Executor& executor);

}  // namespace margent
