// Encodings, and models of tables: their features, folds, rules and files.
#include <cmath>
#include <random>

#include "assorted.hpp"
#include "c_support.hpp"

namespace margent::test {
namespace {

constexpr double one_day = 86400;

Table pupils() {
  return {
      {Column::numbers("id", {1, 2, 3, 4, 5, 6}), Column::numbers("mark", {4, NAN, 1, 9, NAN, 2}),
       Column::text("passed", {"yes", "no", "no", "yes", "yes", "no"}),
       Column::text("town", {"Oslo", "Bodø", "", "OSLO", "Oslo", "Bodø"}),
       Column::text("born",
                    {"2010-01-01", "2010-01-03", "2010-01-02", "2010-01-11", "", "2010-01-02"})}};
}

Model pupils_model() {
  const Table table = pupils();
  const TablePlan plan = plan_table(table, {.target = "passed"});
  auto [model, x] = prepare_table(table, plan);
  model.linear = fit_linear({x.view(), plan.y});
  return model;
}

/// The price is 3 a square metre, 2 a day, and 50 in town 0. Most towns are seen once.
Table houses(std::size_t rows) {
  std::mt19937 random(1);
  std::vector<double> areas;
  std::vector<double> dates;
  std::vector<double> prices;
  std::vector<std::string> towns;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto days = static_cast<double>(random() % 100);
    const std::size_t town = i % 5 == 4 ? 100 + i : i % 40;
    areas.push_back(static_cast<double>(40 + random() % 60));
    dates.push_back((19000 + days) * one_day);
    towns.push_back("town " + std::to_string(town));
    prices.push_back(3 * areas.back() + 2 * days + (town == 0 ? 50 : 0));
  }
  return {{Column::numbers("area", areas), Column::dates("sold", dates),
           Column::text("town", towns), Column::numbers("price", prices)}};
}

std::vector<double> dense_values(const Matrix& x) {
  return x.is_sparse() ? as_dense(x).release_values() : Matrix(x).release_values();
}

TEST(Encoding, GivesTheFeaturesWorkedOutByHand) {
  const Encoding encoding = pupils_model().encoding;
  EXPECT_EQ(encoding.feature_names(),
            (std::vector<std::string>{"mark", "mark=(missing)", "town=Bodø", "town=Oslo",
                                      "town=(missing)", "born"}));
  const Table table{{Column::dates("Born ", {1262304000 + 2.5 * one_day, NAN, 1262304000}),
                     Column::numbers("unread", {}), Column::text("TOWN", {"BODØ", "Rome", "NA"}),
                     Column::text("mark", {"", " 7.5", "true"})}};
  std::vector<Unseen> unseen;
  EXPECT_EQ(dense_values(encoding.apply(table, &unseen)),
            (std::vector<double>{3, 1, 1, 0, 0, 1.5, 7.5, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, -1}));
  EXPECT_EQ(unseen[1].cells, 1U);
  EXPECT_EQ(unseen[1].example, "Rome");
}

TEST(Encoding, GoesByPositionWithoutNames) {
  const Model model = pupils_model();
  Table table = pupils();
  const std::vector<double> expected = model.predict_table(table);
  for (Column& column : table.columns) column.name.clear();
  EXPECT_EQ(model.encoding.locate_target(table), 2U);
  for (const std::ptrdiff_t unused : {2, 0}) {
    EXPECT_EQ(model.predict_table(table), expected);
    table.columns.erase(table.columns.begin() + unused);
    EXPECT_FALSE(model.encoding.locate_target(table));
  }
  EXPECT_EQ(model.predict_table(table), expected);
  table.columns.pop_back();
  EXPECT_THROW(static_cast<void>(model.predict_table(table)), ColumnError);
}

TEST(Encoding, NamesWhatItCannotRead) {
  const auto refusal = [](const Model& model, const Table& table) {
    return error_from<ColumnError>([&] { return model.predict_table(table); });
  };
  Table table = pupils();
  table.columns[1] = Column::text("mark", {"1", "2", "1,5", "4", "5", "6"});
  EXPECT_EQ(refusal(pupils_model(), table), "row 2: column 'mark' must hold numbers, got '1,5'");
  table.columns[1].name = "marks";
  EXPECT_TRUE(contains(refusal(pupils_model(), table), "no column 'mark'; it has 'id', 'marks'"));
  table = pupils();
  table.columns[4] = Column::numbers("born", {NAN, 40179, 1, 1, 1, 1});
  EXPECT_EQ(refusal(pupils_model(), table), "row 1: column 'born' must hold dates, got '40179'");

  const Sample sample = blobs(20, 2);
  const Model plain{.feature_names = {"x", "X"}, .linear = fit_linear(sample.data())};
  const std::vector<double> row{-3, 1};
  EXPECT_EQ(plain.predict_table({{Column::numbers("X", {1}), Column::numbers("x", {-3})}}),
            plain.predict(MatrixView::dense(row.data(), 1, 2)));
  EXPECT_TRUE(contains(refusal(plain, {{Column::numbers("x", {1})}}), "no column 'X'"));
  EXPECT_TRUE(contains(refusal(plain, {{Column::numbers("x", {1}), Column::numbers("X", {NAN})}}),
                       "cannot fill in"));
}

TEST(Encoding, KeepsManyCategoriesSparseAndUnscaled) {
  const Table table = houses(200);
  const PreparedTable prepared = prepare_table(table, plan_table(table, {.target = "price"}));
  EXPECT_EQ(prepared.model.encoding.parts().columns[2].rare.size(), 40U);
  ASSERT_TRUE(prepared.x.is_sparse());
  EXPECT_EQ(prepared.x.columns(), 2U + 32 + 1);
  ASSERT_EQ(prepared.x.values().size(), 3U * 200);
  double squares = 0;
  for (std::size_t row = 0; row < 200; ++row) {
    squares += std::pow(prepared.x.values()[3 * row], 2);
    EXPECT_EQ(prepared.x.values()[3 * row + 2], 1);
  }
  EXPECT_NEAR(squares, 200, 1e-9);
}

TEST(Encoding, LearnsNothingFromRowsThatAreHeldOut) {
  const Table table = houses(100);
  const TablePlan plan = plan_table(table, {.target = "price"});
  const Fold fold = make_folds(plan.y)[0];
  Table spoiled = table;
  spoiled.columns[2].texts.push_back("nowhere");
  for (const std::uint32_t row : fold.test) {
    spoiled.columns[0].values[row] = row % 2 == 0 ? NAN : 1e6;
    spoiled.columns[1].values[row] = 0;
    spoiled.columns[2].codes[row] = static_cast<std::uint32_t>(table.columns[2].texts.size());
  }
  const TablePlan spoiled_plan = plan_table(spoiled, {.target = "price"});
  EXPECT_EQ(to_bytes(prepare_table(spoiled, spoiled_plan, {}, fold.train).model),
            to_bytes(prepare_table(table, plan, {}, fold.train).model));
  const auto training_part = [&](const Preparation& prepare) {
    return dense_values(Matrix::copy_rows(prepare(fold.train).view(), fold.train));
  };
  EXPECT_EQ(training_part(preparation_of(spoiled, spoiled_plan)),
            training_part(preparation_of(table, plan)));
}

TEST(Encoding, TakesWeightsAsCopies) {
  const auto fill_of = [](const std::vector<double>& cells, std::span<const double> weights) {
    const Table table{{Column::numbers("x", cells)}};
    return prepare_table(table, plan_table(table, {}), {.weights = weights})
        .model.encoding.parts()
        .columns[0]
        .fill;
  };
  EXPECT_EQ(fill_of({1, 2, 8, 50}, std::vector<double>{2, 1, 3, 0}), 5);
  EXPECT_EQ(fill_of({1, 1, 2, 8, 8, 8}, {}), 5);
}

TEST(TableModel, TuningFindsTheRuleInTheTablesUnits) {
  const Table table = houses(200);
  const TablePlan plan = plan_table(table, {.target = "price"});
  TuningOptions options = tuning_options_for(plan);
  options.only_linear = true;
  const auto [model, tuning] = tune_table(table, plan, options);
  EXPECT_GT(tuning.trials[tuning.best].mean, 0.999);
  const TableRule rule = rules_of(model)[0];
  EXPECT_NEAR(rule.terms[0].weight, 3, 0.02);
  EXPECT_NEAR(rule.terms[1].weight, 2, 0.02);
  EXPECT_EQ(rule.terms[2].categories[0].first, "town 0");
  EXPECT_NEAR(rule.terms[2].categories[0].second - rule.terms[2].other, 50, 1);
}

TEST(TableModel, TheRuleGivesTheDecisionValues) {
  const Model model = pupils_model();
  const TableRule rule = rules_of(model)[0];
  const RuleTerm& mark = rule.terms[0];
  const RuleTerm& town = rule.terms[1];
  const RuleTerm& born = rule.terms[2];
  const Table table{{Column::numbers("mark", {6, NAN, -1}),
                     Column::text("town", {"Oslo", "", "Rome"}),
                     Column::dates("born", {born.origin + 4 * one_day, NAN, born.origin})}};
  const std::vector<double> values = model.decision_values(model.encoding.apply(table).view());
  EXPECT_NEAR(values[0], rule.bias + 6 * mark.weight + town.categories[1].second + 4 * born.weight,
              1e-12);
  EXPECT_NEAR(values[1],
              rule.bias + mark.missing.value_or(NAN) + town.missing.value_or(NAN) +
                  born.missing.value_or(NAN),
              1e-12);
  EXPECT_NEAR(values[2], rule.bias - mark.weight + town.other, 1e-12);
}

TEST(TableModel, ReadsTrueAnswersAsItsLabels) {
  const Targets targets =
      targets_for(pupils_model(), Column::text("", {" YES", "no", "", "maybe"}));
  EXPECT_EQ(targets.y[0], 1);
  EXPECT_EQ(targets.y[1], 0);
  EXPECT_TRUE(std::isnan(targets.y[2]) && std::isnan(targets.y[3]));
  EXPECT_EQ(targets.unknown, std::vector<std::uint32_t>{3});
}

TEST(TableFile, KeepsTheEncoding) {
  const std::string bytes = to_bytes(pupils_model());
  EXPECT_EQ(to_bytes(model_from_bytes(bytes)), bytes);
  // It was trained on `pupils`, which a plane separates.
  const Model released = load_model(MODELS "/table.format1.model");
  EXPECT_EQ(released.predict_table(pupils()), (std::vector<double>{1, 0, 0, 1, 1, 0}));
  EXPECT_EQ(released.encoding.parts().columns[0].fill, 3);
}

TEST(TableFile, NamesWhatIsWrongUnderAGoodChecksum) {
  const std::string bytes = to_bytes(pupils_model());
  const auto refusal = [&](std::string_view good, std::string_view bad) {
    std::string changed = bytes;
    changed.replace(changed.find(good), good.size(), bad);
    reseal(changed);
    return error_from<DataError>([&] { return model_from_bytes(changed); });
  };
  EXPECT_TRUE(contains(refusal(R"("place":4)", R"("place":5)"), "order of their table"));
  EXPECT_TRUE(contains(refusal(R"("place":3)", R"("place":2)"), "without the target"));
  EXPECT_TRUE(contains(refusal(R"("type":"text")", R"("type":"date")"), "needs categories"));
  EXPECT_TRUE(contains(refusal(R"("type":"date")", R"("type":"time")"), "'time'"));
  EXPECT_TRUE(contains(refusal(R"(","Oslo")", R"(   Oslo")"), "what its steps give"));
}

TEST(TableFile, AnyChangedByteIsRefusedOrHarmless) {
  const std::string bytes = to_bytes(pupils_model());
  const Table table = pupils();
  std::size_t refused = 0;
  for (std::size_t at = bytes.find(R"("steps")"); at + 8 < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = changed[at] == '9' ? '0' : '9';
    reseal(changed);
    try {
      const Model model = model_from_bytes(changed);
      EXPECT_EQ(model.predict_table(table).size(), 6U);
      EXPECT_EQ(rules_of(model)[0].terms.size(), 3U);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500U);
}

TEST(TableFile, IsRefusedWhereOnlyNumbersCanBeGiven) {
  Model model = pupils_model();
  margent_model handle{};
  margent_error error{};
  const auto load = [&] {
    const std::string bytes = to_bytes(model);
    return margent_model_load(&handle, bytes.data(), bytes.size(), &error);
  };
  EXPECT_EQ(load(), MARGENT_BAD_SAVE);
  EXPECT_TRUE(contains(error.text, "categories"));
  EXPECT_TRUE(contains(error_from<OptionError>([&] { return to_liblinear(model); }), "categories"));
  model.encoding = encoding_of({.linear = model.linear});
  EXPECT_EQ(load(), MARGENT_OK);
  margent_model_destroy(&handle);
}

}  // namespace
}  // namespace margent::test
