#include "text/shares.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "base/buffer.hpp"
#include "base/message.hpp"

namespace margent {
namespace {

/// Lists the distinct terms of a document in order, several times faster than sorting them would.
class TermLister {
 public:
  explicit TermLister(std::size_t terms)
      : terms_(divide_up(terms, word_bits)), groups_(divide_up(terms_.size(), word_bits)) {}

  /// Calls `use` once with each term among the numbers, rising.
  template <class Use>
  void for_each(Indices numbers, Use use) {
    for (const Index number : numbers) {
      if (number == Vocabulary::absent) continue;
      mark(terms_, number);
      mark(groups_, number / word_bits);
    }
    for (std::size_t word = 0; word < groups_.size(); ++word) {
      take_marks(groups_, word, [&](Index group) { take_marks(terms_, group, use); });
    }
  }

 private:
  using Bits = std::vector<std::uint64_t>;
  static constexpr Index word_bits = 64;

  static void mark(Bits& bits, Index at) {
    bits[at / word_bits] |= std::uint64_t{1} << (at % word_bits);
  }

  /// Clears one word, and calls `use` with the place of each bit that it had.
  template <class Use>
  static void take_marks(Bits& bits, std::size_t word, Use use) {
    for (std::uint64_t left = std::exchange(bits[word], 0); left != 0; left &= left - 1) {
      use(static_cast<Index>(word * word_bits + std::countr_zero(left)));
    }
  }

  Bits terms_;   ///< A bit for each term.
  Bits groups_;  ///< A bit for each word of `terms_`.
};

/// Calls `use(the share's place, row, its numbers, a lister)` for each document.
template <class Use>
void for_each_document(std::span<const Share> shares, std::size_t terms, Executor& executor,
                       Use use) {
  executor.for_each(shares.size(), shares.size(), [&](std::size_t s) {
    TermLister lister(terms);
    for (std::size_t i = 0; i < shares[s].documents.size(); ++i) {
      const Indices numbers = shares[s].numbers_in(i);
      use(s, shares[s].first_row + i, numbers, lister);
      if (i % 16 == 15 || numbers.size() > 1024) executor.checkpoint();
    }
  });
}

/// Turns one row's counts of these terms into TF-IDF of length 1.
void weigh_counts(std::span<double> values, const std::int32_t* terms, const TextParts& parts) {
  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (parts.options.sublinear && values[i] > 1) values[i] = 1 + std::log(values[i]);
    values[i] *= parts.idf[terms[i]];
    squares += values[i] * values[i];
  }
  const double length = std::sqrt(squares);
  for (double& value : values) value /= length;
}

}  // namespace

std::vector<Share> share_out(Documents documents, Executor& executor) {
  if (documents.size() > max_rows) {
    throw DataError(message("there are ", documents.size(), " documents; the limit is ", max_rows));
  }
  constexpr double cycles_per_byte = 20;
  std::size_t bytes = 0;
  for (const std::string_view document : documents) bytes += document.size();
  const std::size_t bytes_each =
      bytes / executor.threads_for(cycles_per_byte * static_cast<double>(bytes));
  std::vector<Share> shares;
  for (std::size_t first = 0, last = 0; first < documents.size(); first = last) {
    for (std::size_t held = 0; last < documents.size() && held <= bytes_each; ++last) {
      held += documents[last].size();
    }
    shares.push_back({first, documents.subspan(first, last - first)});
  }
  return shares;
}

Matrix weigh(std::span<const Share> shares, const TextParts& parts, Executor& executor) {
  const std::size_t terms = parts.terms.size();
  std::vector<std::int64_t> starts(
      1 + (shares.empty() ? 0 : shares.back().first_row + shares.back().documents.size()));
  const auto measure_row = [&](std::size_t, std::size_t row, Indices numbers, TermLister& lister) {
    lister.for_each(numbers, [&](Index) { ++starts[row + 1]; });
  };
  for_each_document(shares, terms, executor, measure_row);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<double> values(starts.back());
  std::vector<std::int32_t> indices(starts.back());
  std::vector<Buffer<Index>> places(shares.size());  // Of each term, in the share's latest row.
  const auto fill_row = [&](std::size_t s, std::size_t row, Indices numbers, TermLister& lister) {
    Index* place_of = places[s].reserve(terms);
    double* counts = values.data() + starts[row];
    std::int32_t* listed = indices.data() + starts[row];
    Index distinct = 0;
    lister.for_each(numbers, [&](Index term) {
      place_of[term] = distinct;
      listed[distinct++] = static_cast<std::int32_t>(term);
    });
    for (const Index number : numbers) {
      if (number != Vocabulary::absent) ++counts[place_of[number]];
    }
    weigh_counts({counts, distinct}, listed, parts);
  };
  for_each_document(shares, terms, executor, fill_row);
  return Matrix::sparse(std::move(values), std::move(indices), std::move(starts), terms);
}

}  // namespace margent
