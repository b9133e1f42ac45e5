// Explanations, roles and pages through the C++ interface. tests/python has the wider checks.
#include "support.hpp"

namespace margent::test {
namespace {

void expect_adds_up(const Explanation& explanation, std::span<const double> values) {
  ASSERT_EQ(explanation.tallies.size(), values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Tally& tally = explanation.tallies[k];
    EXPECT_NEAR(tally.total_contribution() + tally.bias - tally.remainder, values[k], 1e-9);
  }
}

TEST(Explain, EachVoteIsACoefficientTimesTheKernel) {
  const Sample sample = blobs(80, 5, 3, 0.4);
  const Model model{.svm = fit_svm(sample.data())};
  const std::vector<double> values = model.decision_values(sample.x.view());
  const std::vector<Explanation> found = explain(model, as_sparse(sample.x).view());
  for (std::size_t i = 0; i < found.size(); ++i) {
    expect_adds_up(found[i], std::span(values).subspan(3 * i, 3));
    const Vote& vote = found[i].tallies[found[i].decisive()].votes.at(0);
    EXPECT_NEAR(vote.factor, kernel_value(model.kernel(), sample.x, i, sample.x, vote.index),
                1e-12);
    EXPECT_EQ(vote.label, sample.y[vote.index]);
  }
}

TEST(Explain, LinearModelsFindTheirRowsThroughTheirSteps) {
  const Sample sample = blobs(80, 5);
  for (const char* name : {"linear-svc", "logistic", "ridge", "least-squares", "pla", "lms"}) {
    SCOPED_TRACE(name);
    Model model{.steps = {fit_scaling(sample.x.view(), ScalingType::minmax)}};
    model.linear =
        fit_linear({model.prepare(sample.x.view())->view(), sample.y}, *linear_method_named(name));
    const double value = model.decision_values(sample.x.view()).back();
    expect_adds_up(explain(model, sample.x.view()).back(), {&value, 1});
    expect_adds_up(explain(model, sample.x.view(), sample.data()).back(), {&value, 1});
  }
}

TEST(Explain, TheLinesOfHeldRowsAreSaved) {
  const Sample sample = blobs(6, 2);
  Model model{.neighbors = fit_neighbors(sample.data())};
  const std::vector<std::uint32_t> rows{0, 1, 3, 4, 5, 6};
  const std::vector<std::size_t> lines{2, 3, 5, 6, 9, 10};
  note_origins(model, rows, lines);
  const Model loaded = model_from_bytes(to_bytes(model));
  EXPECT_EQ(loaded.row_runs.size(), 3U);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(origin_of(loaded, i)->row, rows[i]);
    EXPECT_EQ(origin_of(loaded, i)->line, lines[i]);
  }
}

TEST(Explain, TheRolesLeaveNoGapAtTheOptimum) {
  const Sample sample = blobs(90, 3, 3);
  const Model model{.svm = fit_svm(sample.data())};
  const Roles roles = roles_of(model, sample.data());
  EXPECT_NEAR(roles.primal, -model.svm.parts().summary.objective, 1e-8);
  EXPECT_NEAR(roles.gap(), 0, 1e-8);
}

TEST(Explain, APictureHasTheModelsValuesAndAPageKeepsText) {
  const Sample sample = blobs(50, 2);
  const Model model{.svm = fit_svm(sample.data()), .class_names = {"<b>", "a"}};
  const Picture picture = picture_of(model, sample.data(), {.grid = 5});
  const std::array node{picture.nodes[0][3], picture.nodes[1][1]};
  EXPECT_EQ(picture.values.at(8), model.decision_values(MatrixView::dense(node.data(), 1, 2))[0]);
  Page page("a & b");
  page.add_learner(model, sample.data());
  EXPECT_TRUE(contains(page.html(), "&#60;b&#62;"));
  EXPECT_FALSE(contains(page.html(), "<b>"));
}

}  // namespace
}  // namespace margent::test
