// Models that hold a PCA, text features, k-means or neighbours: as files, and as other tools'
// files.
#include <algorithm>
#include <cmath>

#include "assorted.hpp"
#include "c_support.hpp"

namespace margent::test {
namespace {

Model specimen_named(std::string_view name) {
  static const std::vector<Specimen> all = specimens();
  return std::ranges::find(all, name, &Specimen::name)->model;
}

std::vector<double> answers_of(const Specimen& specimen, const Model& model) {
  const MatrixView x = specimen.queries.view();
  if (specimen.predicts()) return model.predict(x);
  return (model.steps.empty() ? as_dense(model.text->apply(Corpus(3).documents()))
                              : *model.prepare(x))
      .release_values();
}

TEST(StructureFile, RoundTripsEveryBit) {
  for (const Specimen& specimen : specimens()) {
    SCOPED_TRACE(specimen.name);
    const std::string bytes = to_bytes(specimen.model);
    const Model loaded = model_from_bytes(bytes);
    EXPECT_EQ(to_bytes(loaded), bytes);
    EXPECT_EQ(loaded.row_names, specimen.model.row_names);
    EXPECT_EQ(answers_of(specimen, loaded), answers_of(specimen, specimen.model));
  }
}

TEST(StructureFile, NamesWhatIsWrongUnderAGoodChecksum) {
  const std::string bytes = to_bytes(specimen_named("topics"));
  const auto refusal = [&](std::string_view good, std::string_view bad) {
    std::string changed = bytes;
    changed.replace(changed.find(good), good.size(), bad);
    reseal(changed);
    return error_from<DataError>([&] { return model_from_bytes(changed); });
  };
  EXPECT_TRUE(contains(refusal(R"("kind":"pca")", R"("kind":"ica")"), "upgrade margent"));
  EXPECT_TRUE(contains(refusal(R"("a","b")", R"("a , b")"), "name all of the rows"));
  EXPECT_TRUE(contains(refusal(R"("ship0")", R"("aaaaa")"), "terms must rise"));
  EXPECT_TRUE(contains(refusal(R"("cosine")", R"("cosinx")"), "cosinx"));
}

TEST(StructureFile, IsNotWrittenFromPartsThatDoNotFit) {
  const Model reduced = specimen_named("pca, k-means");
  const Model wide = specimen_named("neighbours");
  for (const Model& model :
       {Model{.steps = reduced.steps, .neighbors = wide.neighbors},
        Model{.kmeans = reduced.kmeans, .neighbors = wide.neighbors},
        Model{.steps = reduced.steps, .text = specimen_named("topics").text}}) {
    EXPECT_TRUE(
        contains(error_from<DataError>([&] { return to_bytes(model); }), "what its steps give"));
  }
}

TEST(StructureFile, ReleasedModelsStillOpen) {
  const std::vector<double> point{4, 0};
  const MatrixView x = MatrixView::dense(point.data(), 1, 2);
  // The mean is (4, 5), the axis (0.6, 0.8), and the deviation along it, which is divided out, 5.
  EXPECT_NEAR(load_model(MODELS "/pca.format1.model").prepare(x)->values()[0], -0.8, 1e-12);
  // The centres are (0, 1) and (10, 1).
  EXPECT_NEAR(load_model(MODELS "/kmeans.format1.model").kmeans.distances(x)[1], std::sqrt(37),
              1e-12);
  // By Manhattan distance, the two nearest are of class 1 at 4 and of class 2 at 6.
  EXPECT_NEAR(load_model(MODELS "/knn.format1.model").probabilities(x)[0], 0.6, 1e-12);

  // Its documents are "café tea", "tea café" and "大米".
  const Model topics = load_model(MODELS "/topics.format1.model");
  const std::vector<std::string_view> queries{"米"};
  const std::vector<Match> matches = search_documents(topics, queries)[0];
  ASSERT_EQ(matches.size(), 1U);
  EXPECT_EQ(topics.row_names[matches[0].document], "third");
  EXPECT_NEAR(fold_in(topics, queries).values()[1], std::sqrt(1.0 / 3), 1e-12);
}

TEST(Model, SaysWhatItsKindCannotDo) {
  const Matrix x = blobs(2, 3).x;
  EXPECT_EQ(error_from<OptionError>([&] { return specimen_named("pca").predict(x.view()); }),
            "this is a PCA, which has no learner, so it cannot predict");
  EXPECT_EQ(error_from<OptionError>([&] { return specimen_named("topics").predict(x.view()); }),
            "this is a topic model, which has no targets, so it cannot predict");
  EXPECT_EQ(
      error_from<OptionError>([&] { return specimen_named("k-means").probabilities(x.view()); }),
      "this is a k-means model, which has no probabilities");
}

TEST(Conversion, FoldsAPcaIntoLiblinearsWeights) {
  for (const std::size_t columns : {5, 3000}) {
    for (const bool centre : {false, true}) {
      const Sample sample = blobs(30, columns, 3, 0.001);
      const Matrix x = columns > 5 ? as_sparse(sample.x) : sample.x;
      Model model{{fit_pca(x.view(), {.components = 3, .centre = centre, .whiten = true})}};
      model.linear = fit_linear({model.prepare(x.view())->view(), sample.y});
      const Model back = to_model(parse_liblinear_model(to_text(to_liblinear(model))));
      const std::vector<double> expected = model.decision_values(x.view());
      const std::vector<double> values = back.decision_values(x.view());
      for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(values[i], expected[i], 1e-9);
    }
  }
}

TEST(Conversion, RefusesWhatTheFormatCannotHold) {
  const std::vector<std::array<std::string, 2>> causes{
      {"pca", "this is a PCA, which a LIB"},
      {"k-means", "this is a k-means model, which a LIB"},
      {"neighbours", "this is a nearest-neighbour classifier, which a LIB"},
      {"text, linear", "cannot hold the terms of a model that reads text"}};
  for (const auto& [name, cause] : causes) {
    const Model model = specimen_named(name);
    EXPECT_TRUE(contains(error_from<OptionError>([&] { return to_libsvm(model); }), cause));
    EXPECT_TRUE(contains(error_from<OptionError>([&] { return to_liblinear(model); }), cause));
  }
  EXPECT_EQ(error_from<OptionError>([] { return to_libsvm(specimen_named("pca, svm")); }),
            "a LIBSVM file cannot hold the model's PCA step");
}

}  // namespace
}  // namespace margent::test
