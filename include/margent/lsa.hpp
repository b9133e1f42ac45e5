// Latent semantic analysis: the topics of a set of documents, and search by them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "margent/model.hpp"

namespace margent {

struct LsaOptions {
  /// Unset means 100, or as many as the documents and their terms allow.
  std::optional<std::size_t> topics = {};
  TextOptions text = {};
  /// Keep the documents' vectors in the model, which `search_documents` needs.
  bool searchable = true;

  // As in `PcaOptions`.
  PcaSolver solver = PcaOptions().solver;
  double tol = PcaOptions().tol;
  std::uint64_t seed = 0;

  /// Throws `OptionError`.
  void validate() const;
};

struct Lsa {
  /// `text`, one `Pca` step that does not centre and, if it is searchable, `neighbors`.
  Model model;
  /// Dense documents × topics, equal to `fold_in` of the training documents.
  Matrix vectors;
};

/// `names` is empty, or has one for each document, which a searchable model keeps as `row_names`.
/// Throws `DataError` as `fit_text` does, and for more topics than documents or terms.
Lsa fit_lsa(Documents documents, const LsaOptions& options = {}, const Execution& = {},
            std::span<const std::string> names = {});

/// The model's topics: its first step, if it reads text and that is a `Pca`. Otherwise null, and
/// the functions below throw `OptionError`.
const Pca* topics_of(const Model& model);

struct TopicWord {
  std::string word;
  double weight = 0;  ///< Words of opposite signs are at opposite ends of the topic.
};

/// For each topic, up to `count` words, by falling size of weight. Words of no weight are left out,
/// and a topic that no document has gets none.
std::vector<std::vector<TopicWord>> top_words(const Model& model, std::size_t count = 10);

/// Dense documents × topics, for any documents. Words that are not among the terms are ignored.
Matrix fold_in(const Model& model, Documents documents, const Execution& = {});

struct Match {
  std::size_t document = 0;  ///< Its row among the training documents.
  double similarity = 0;     ///< The cosine between its vector and the query's.
};

/// For each query, up to `count` training documents, the most similar first. Only a positive
/// similarity is a match, so a query with no known word finds nothing.
/// Throws `OptionError` if the model is not searchable.
std::vector<std::vector<Match>> search_documents(const Model& model, Documents queries,
                                                 std::size_t count = 10, const Execution& = {});

}  // namespace margent
