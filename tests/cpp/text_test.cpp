// Tokens against the rules in docs/text.md, and TF-IDF against its formula and scikit-learn.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "assorted.hpp"

namespace margent::test {
namespace {

using Words = std::vector<std::string>;
using Texts = std::vector<std::string_view>;

TEST(Tokens, OfAsciiAreWordsOfTwoOrMore) {
  EXPECT_EQ(tokens_of("A cat's 2nd_life, in 3.14 e-MAIL\r\nok"),
            (Words{"cat", "2nd_life", "in", "14", "mail", "ok"}));
  EXPECT_EQ(tokens_of(std::string_view("ab\0cd", 5)), (Words{"ab", "cd"}));
  EXPECT_EQ(tokens_of(""), Words{});
}

TEST(Tokens, AreTheSameHoweverTheTextWasTyped) {
  const std::vector<std::array<std::string_view, 2>> pairs{
      {"CAFE\u0301", "café"},
      {"Straße", "strasse"},
      {"ΟΔΟΣ", "οδοσ"},
      {"ﬁnal", "final"},
      {"ＡＢＣ１２", "abc12"},
      {"\uFEFFfirst", "first"},
      {"soft\u00ADened", "softened"},
      {"Acme™", "acme"},
      {"«МОСКВА»", "москва"},
      {"vie\u0302\u0323t", "việt"},
      {"ｶﾞｽ", "ガス"},
      {"⽶", "米"},
      {"\u1112\u1161\u11AB\u1100\u1173\u11AF", "한글"}};
  for (const auto& [typed, token] : pairs) EXPECT_EQ(tokens_of(typed), Words{std::string(token)});
  EXPECT_EQ(tokens_of("don’t\u00A0stop—now😀go"), tokens_of("don't stop-now go"));
}

TEST(Tokens, OfScriptsWithoutSpacesArePairs) {
  EXPECT_EQ(tokens_of("机器学，习"), (Words{"机", "机器", "器", "器学", "学", "习"}));
  EXPECT_EQ(tokens_of("用GPU算2024年"), (Words{"用", "gpu", "算", "2024", "年"}));
  EXPECT_EQ(tokens_of("猫がいる"), (Words{"猫", "猫が", "がい", "いる"}));
  EXPECT_EQ(tokens_of("กินดี"), (Words{"กิน", "นดี"}));  // A mark stays with its letter.
}

TEST(Tokens, OfScriptsWithSpacesStayWhole) {
  EXPECT_EQ(tokens_of("기계학습 हिन्दी مرحبا"), (Words{"기계학습", "हिन्दी", "مرحبا"}));
}

TEST(Tokens, DoNotDependOnWhereTheyLie) {
  const std::string piece = "naïve 中文 plain ";
  const Words once = tokens_of(piece);
  std::string text;
  Words expected;
  for (int i = 0; i < 5000; ++i) {
    text += piece + std::string(i % 3, ' ');
    expected.append_range(once);
  }
  expected.emplace_back(10'000, 'x');
  EXPECT_EQ(tokens_of(text + std::string(10'000, 'X')), expected);
}

TEST(Tokens, NeedUtf8) {
  // Latin-1, a cut character, an overlong one, a surrogate, and one past the last.
  for (const char* bad : {"\xE9 x", "\xE4\xB8", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_EQ(error_from<DataError>([&] { return tokens_of(std::string("a caf") + bad); }),
              "the text is not valid UTF-8 at its byte 6");
  }
}

Texts four_documents() {
  return {"This is the first document.", "This document is the second document.",
          "And this is the third one.", "Is this the first document?"};
}

TEST(TextFeatures, AreThoseOfScikitLearn) {
  const TextFit fit = fit_text(four_documents());
  EXPECT_EQ(fit.features.terms(),
            (Words{"and", "document", "first", "is", "one", "second", "the", "third", "this"}));
  // The second row of TfidfVectorizer().fit_transform.
  const std::array<double, 9> row{0,          0.6876236,  0, 0.28108867, 0,
                                  0.53864762, 0.28108867, 0, 0.28108867};
  const Matrix x = as_dense(fit.x);
  for (std::size_t j = 0; j < row.size(); ++j) EXPECT_NEAR(x.values()[9 + j], row[j], 1e-8);
}

TEST(TextFeatures, FollowTheFormula) {
  const Corpus corpus(60, 400, 3000);
  std::vector<std::map<std::string, double>> counts;
  std::map<std::string, double> holders;
  for (const std::string_view document : corpus.documents()) {
    counts.emplace_back();
    for (const std::string& token : tokens_of(document)) {
      holders[token] += ++counts.back()[token] == 1;
    }
  }
  for (const bool sublinear : {false, true}) {
    const TextFit fit = fit_text(corpus.documents(), {.sublinear = sublinear});
    ASSERT_EQ(fit.features.terms().size(), holders.size());
    std::size_t at = 0;
    for (auto row : counts) {
      double squares = 0;
      for (auto& [token, value] : row) {
        value =
            (sublinear ? 1 + std::log(value) : value) * (1 + std::log(61 / (1 + holders[token])));
        squares += value * value;
      }
      for (const auto& [token, value] : row) {
        ASSERT_EQ(fit.features.terms()[fit.x.indices()[at]], token);
        ASSERT_NEAR(fit.x.values()[at++], value / std::sqrt(squares), 1e-14);
      }
    }
    EXPECT_EQ(at, fit.x.values().size());
  }
}

TEST(TextFeatures, IgnoreUnknownWords) {
  const TextFeatures features = fit_text(four_documents()).features;
  const Matrix x = features.apply(Texts{"", "zebra FIRST zebra", "zebra"});
  EXPECT_TRUE(std::ranges::equal(x.row_starts(), std::array{0, 0, 1, 1}));
  EXPECT_EQ(x.indices()[0], 2);
  EXPECT_EQ(x.values()[0], 1);
  EXPECT_EQ(features.apply({}).columns(), 9U);
}

TEST(TextFeatures, KeepTheTermsThatTheOptionsAllow) {
  const auto terms = [](const TextOptions& options) {
    return fit_text(four_documents(), options).features.terms();
  };
  EXPECT_EQ(terms({.min_documents = 2, .max_share = 0.75}), (Words{"document", "first"}));
  EXPECT_EQ(terms({.max_terms = 3}), (Words{"document", "is", "the"}));
  EXPECT_EQ(terms({.min_documents = 3, .stop_words = {"THE", "this is"}}), Words{"document"});
}

TEST(TextFeatures, SayWhyNoneCanBeMade) {
  const auto refusal = [](const Texts& texts, const TextOptions& options = {}) {
    return error_from<Error>([&] { return fit_text(texts, options); });
  };
  EXPECT_EQ(refusal({}), "there are no documents");
  EXPECT_TRUE(contains(refusal({"", "a b ?"}), "have no words"));
  EXPECT_TRUE(contains(refusal({"the"}, {.stop_words = {"the"}}), "only stop words"));
  EXPECT_TRUE(contains(refusal(four_documents(), {.min_documents = 5}), "at least 5"));
  EXPECT_TRUE(contains(refusal(four_documents(), {.max_share = NAN}), "max_share must be"));
  EXPECT_TRUE(contains(refusal(four_documents(), {.stop_words = {"\xFF"}}), "stop word 1"));
  EXPECT_TRUE(contains(refusal({"good", "b\xE4r", "\xFF"}), "row 1: the text is not valid UTF-8"));
}

TEST(TextFeatures, RefusePartsThatDoNotFit) {
  const auto refusal = [](const Words& terms, const std::vector<double>& idf) {
    return error_from<DataError>([&] { return TextFeatures({{}, 2, terms, idf}); });
  };
  EXPECT_TRUE(contains(refusal({"aa", "aa"}, {1, 1}), "terms must rise"));
  EXPECT_TRUE(contains(refusal({"aa", "bb"}, {1}), "idf"));
  EXPECT_TRUE(contains(refusal({"aa"}, {NAN}), "idf"));
}

TEST(Threads, NeverChangeABitOfTextFeatures) {
  const Corpus corpus(300, 60, 500);
  const TextOptions options{.min_documents = 2, .max_terms = 900};
  const auto bits = [](const Matrix& x) { return as_dense(x).release_values(); };
  const TextFit alone = fit_text(corpus.documents(), options, {1, {}, {}});
  for (const std::size_t threads : {2, 7}) {
    const Execution execution{threads, {}, {}};
    const TextFit fit = fit_text(corpus.documents(), options, execution);
    EXPECT_TRUE(to_bytes({.text = fit.features}) == to_bytes({.text = alone.features}));
    EXPECT_TRUE(bits(fit.x) == bits(alone.x));
    EXPECT_TRUE(bits(fit.features.apply(corpus.documents(), execution)) == bits(alone.x));

    Texts broken(corpus.documents().begin(), corpus.documents().end());
    broken[120] = broken[160] = "\xFF";
    EXPECT_TRUE(contains(error_from<DataError>([&] { return fit_text(broken, {}, execution); }),
                         "row 120"));
  }
}

}  // namespace
}  // namespace margent::test
