// Seeded documents, and small models of each kind that finds structure or reads text.
#pragma once

#include "support.hpp"

namespace margent::test {

/// Document i is on theme i % 3, and draws its words from that theme's and from common ones. Theme
/// 1 has accents, and theme 2 is in Chinese.
class Corpus {
 public:
  explicit Corpus(std::size_t count, std::size_t length = 12, std::size_t words = 6,
                  unsigned seed = 1);
  Corpus(Corpus&&) = delete;  // The views point into it.

  [[nodiscard]] Documents documents() const { return views_; }
  [[nodiscard]] const std::vector<double>& themes() const { return themes_; }

 private:
  std::vector<std::string> texts_;
  std::vector<std::string_view> views_;
  std::vector<double> themes_;
};

Matrix as_dense(const Matrix& sparse);

struct Specimen {
  std::string name;
  Model model;
  Matrix queries;  ///< Dense input that it has not seen.

  [[nodiscard]] bool predicts() const;
};

/// PCA alone and before each learner, k-means, neighbours by each metric, and models of text.
std::vector<Specimen> specimens();

}  // namespace margent::test
