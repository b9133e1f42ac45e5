#include "assorted.hpp"

#include <array>
#include <cmath>
#include <random>

namespace margent::test {
namespace {

Matrix with_zero_row(const Matrix& dense) {
  std::vector<double> values(dense.values().begin(), dense.values().end());
  values.resize(values.size() + dense.columns());
  return Matrix::dense(values, dense.rows() + 1, dense.columns());
}

void add_pca_specimens(std::vector<Specimen>& all) {
  const Sample sample = blobs(12, 3, 3);
  const Matrix queries = with_zero_row(blobs(8, 3, 3, 1, 2).x);
  all.push_back({"pca", {.steps = {fit_pca(sample.x.view(), {.variance_share = 0.9})}}, queries});

  std::vector<Step> steps{fit_scaling(sample.x.view(), ScalingType::standard)};
  steps.emplace_back(
      fit_pca(Model{steps}.prepare(sample.x.view())->view(), {.components = 2, .whiten = true}));
  const Matrix reduced = *Model{steps}.prepare(sample.x.view());
  const TrainingData data{reduced.view(), sample.y};
  const KMeansModel kmeans = fit_kmeans(data.x, {.clusters = 3}).model;
  all.push_back({"pca, svm", {.steps = steps, .svm = fit_svm(data)}, queries});
  all.push_back({"pca, linear", {.steps = steps, .linear = fit_linear(data)}, queries});
  all.push_back({"pca, k-means", {.steps = steps, .kmeans = kmeans}, queries});
  all.push_back({"pca, neighbours", {.steps = steps, .neighbors = fit_neighbors(data)}, queries});
}

void add_distance_specimens(std::vector<Specimen>& all, std::size_t columns, bool sparse) {
  const Sample sample = blobs(12, columns, 3, 0.01);
  const Matrix x = sparse ? as_sparse(sample.x) : sample.x;
  const Matrix queries = with_zero_row(blobs(8, columns, 3, 0.01, 2).x);
  const auto add = [&](const std::string& name, const Model& model) {
    all.push_back({name + (sparse ? ", sparse" : ""), model, queries});
  };
  add("truncated svd", {.steps = {fit_pca(x.view(), {.components = 2, .centre = false})}});
  add("k-means", {.kmeans = fit_kmeans(x.view(), {.clusters = 3}).model});
  const TrainingData data{x.view(), sample.y};
  // Four votes among three classes often tie.
  add("neighbours", {.neighbors = fit_neighbors(data, {.neighbors = 4})});
  add("cosine",
      {.neighbors = fit_neighbors(data, {.by_distance = true, .metric = NeighborsMetric::cosine})});
  for (const double p : {1.0, 3.0, HUGE_VAL}) {
    const TrainingData two_targets{x.view(), sample.x.values().first(24), {}, {}, 2};
    const NeighborsOptions options{NeighborsTask::regress, 3, p != 1, {}, p};
    add("p = " + std::to_string(p), {.neighbors = fit_neighbors(two_targets, options)});
  }
}

void add_text_specimens(std::vector<Specimen>& all) {
  const Corpus corpus(9, 6, 2);
  const TextOptions options{.max_terms = 12, .sublinear = true, .stop_words = {"Common0"}};
  const TextFit text = fit_text(corpus.documents(), options);
  const Matrix queries =
      with_zero_row(as_dense(text.features.apply(Corpus(8, 6, 2, 2).documents())));
  const LinearModel linear = fit_linear({text.x.view(), corpus.themes()});
  const std::vector<std::string> names{"a", "b", "c", "d", "e", "f", "g", "h", "第九"};
  const Lsa lsa = fit_lsa(corpus.documents(), {.topics = 3, .text = options}, {}, names);
  all.push_back({"vocabulary", {.text = text.features}, queries});
  all.push_back({"text, linear", {.linear = linear, .text = text.features}, queries});
  all.push_back({"topics", lsa.model, queries});
}

}  // namespace

Corpus::Corpus(std::size_t count, std::size_t length, std::size_t words, unsigned seed)
    : texts_(count) {
  constexpr std::array stems{"Ship", "café", "大米", "common"};
  std::mt19937 random(seed);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t word = 0; word < length; ++word) {
      texts_[i] += stems[random() % 4 == 0 ? 3 : i % 3];
      texts_[i] += std::to_string(random() % words) + (word % 5 == 4 ? ". " : " ");
    }
    views_.emplace_back(texts_[i]);
    themes_.push_back(static_cast<double>(i % 3));
  }
}

Matrix as_dense(const Matrix& sparse) {
  std::vector<double> values(sparse.rows() * sparse.columns());
  for (std::size_t i = 0; i < sparse.rows(); ++i) {
    for (auto at = sparse.row_starts()[i]; at < sparse.row_starts()[i + 1]; ++at) {
      values[i * sparse.columns() + sparse.indices()[at]] = sparse.values()[at];
    }
  }
  return Matrix::dense(values, sparse.rows(), sparse.columns());
}

bool Specimen::predicts() const {
  return model.neighbors ? !model.neighbors.parts().y.empty() : model.has_learner();
}

std::vector<Specimen> specimens() {
  std::vector<Specimen> all;
  add_pca_specimens(all);
  add_distance_specimens(all, 3, false);
  add_distance_specimens(all, 3000, true);
  add_text_specimens(all);
  return all;
}

}  // namespace margent::test
