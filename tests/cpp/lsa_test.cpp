// Latent semantic analysis, against the definitions of singular vectors and of the cosine.
#include <algorithm>
#include <cmath>

#include "assorted.hpp"

namespace margent::test {
namespace {

using Queries = std::vector<std::string_view>;

double dot_of_rows(const Matrix& a, std::size_t i, const Matrix& b, std::size_t j) {
  return kernel_value({KernelType::linear, 1}, a, i, b, j);
}

TEST(Lsa, KeepsEveryProductWithAllItsTopics) {
  const Corpus corpus(10);
  const Lsa lsa = fit_lsa(corpus.documents());
  const Matrix x = as_dense(fit_text(corpus.documents()).x);
  ASSERT_EQ(lsa.vectors.columns(), 10U);
  for (std::size_t i = 0; i < 10; ++i) {
    for (std::size_t j = 0; j < 10; ++j) {
      EXPECT_NEAR(dot_of_rows(lsa.vectors, i, lsa.vectors, j), dot_of_rows(x, i, x, j), 1e-9);
    }
  }
  EXPECT_TRUE(
      std::ranges::equal(fold_in(lsa.model, corpus.documents()).values(), lsa.vectors.values()));
}

TEST(Lsa, ListsTheHeaviestWordsOfEachTopic) {
  // The first topic is (1, 1, 0) / √2 of apple, pear and ship, and the second is ship alone.
  const Queries documents{"apple pear", "pear apple", "apple pear", "ship"};
  const auto words = top_words(fit_lsa(documents).model);
  ASSERT_EQ(words.size(), 3U);
  ASSERT_EQ(words[0].size(), 2U);
  EXPECT_EQ(std::min(words[0][0].word, words[0][1].word), "apple");
  EXPECT_NEAR(words[0][1].weight, std::sqrt(0.5), 1e-9);
  ASSERT_EQ(words[1].size(), 1U);
  EXPECT_EQ(words[1][0].word, "ship");
  EXPECT_TRUE(words[2].empty());

  const Model model = fit_lsa(Corpus(30).documents(), {.topics = 4}).model;
  const auto all = top_words(model, SIZE_MAX);
  const auto few = top_words(model, 3);
  for (std::size_t topic = 0; topic < 4; ++topic) {
    EXPECT_TRUE(std::ranges::is_sorted(
        all[topic], std::greater(), [](const TopicWord& word) { return std::abs(word.weight); }));
    ASSERT_EQ(few[topic].size(), 3U);
    EXPECT_EQ(few[topic][2].word, all[topic][2].word);
  }
}

TEST(Lsa, FindsTheDocumentsOfHighestCosine) {
  const Corpus corpus(30);
  const Lsa lsa = fit_lsa(corpus.documents(), {.topics = 5});
  const Queries queries{"SHIP1 ship2", "un cafe\u03013", "我想买大米"};
  const Matrix folded = fold_in(lsa.model, queries);
  const auto matches = search_documents(lsa.model, queries, 4);
  for (std::size_t q = 0; q < queries.size(); ++q) {
    std::vector<double> cosines(30);
    for (std::size_t i = 0; i < cosines.size(); ++i) {
      cosines[i] = dot_of_rows(folded, q, lsa.vectors, i) /
                   std::sqrt(dot_of_rows(folded, q, folded, q) *
                             dot_of_rows(lsa.vectors, i, lsa.vectors, i));
    }
    std::vector<double> falling = cosines;
    std::ranges::sort(falling, std::greater());
    ASSERT_EQ(matches[q].size(), 4U);
    for (std::size_t k = 0; k < 4; ++k) {
      EXPECT_EQ(matches[q][k].document % 3, q);
      EXPECT_NEAR(matches[q][k].similarity, falling[k], 1e-12);
      EXPECT_NEAR(matches[q][k].similarity, cosines[matches[q][k].document], 1e-12);
    }
  }
}

TEST(Lsa, MatchesByTopicAndNotByNoise) {
  const Queries documents{"car engine", "auto engine", "car auto", "", "tulip"};
  const Model model = fit_lsa(documents, {.topics = 1}).model;
  const auto matches = search_documents(model, Queries{"auto", "zebra", "tulip"}, 100);
  EXPECT_EQ(matches[0].size(), 3U);  // One of them lacks the word.
  EXPECT_TRUE(matches[1].empty());
  EXPECT_TRUE(matches[2].empty());
}

TEST(Lsa, SaysWhatItCannotDo) {
  const Queries documents{"aa bb", "bb cc", "cc aa", "aa"};
  const auto refusal = [&](std::size_t rows, std::size_t topics) {
    return error_from<DataError>(
        [&] { return fit_lsa(Documents(documents).first(rows), {topics}); });
  };
  EXPECT_TRUE(contains(refusal(2, 3), "at most 2 topics, as that is the number of documents"));
  EXPECT_TRUE(contains(refusal(4, 4), "at most 3 topics, as that is the number of terms"));
  EXPECT_THROW(fit_lsa(documents, {.topics = 0}), OptionError);
  EXPECT_THROW(fit_lsa(documents, {}, {}, std::vector<std::string>{"one name"}), DataError);
  const Model bare = fit_lsa(documents, {.searchable = false}).model;
  EXPECT_TRUE(contains(error_from<OptionError>([&] { return search_documents(bare, documents); }),
                       "cannot search"));
  EXPECT_EQ(error_from<OptionError>([&] { return top_words({.text = bare.text}); }),
            "this is a vocabulary, which has no topics");
}

}  // namespace
}  // namespace margent::test
