// What cells mean, and what is decided about a table.
#include <cmath>

#include "support.hpp"

namespace margent::test {
namespace {

using CellTexts = std::vector<std::string>;

/// Row i has `cell(i)`.
template <class Cell>
Column column_by(std::string name, std::size_t rows, Cell cell) {
  CellTexts cells;
  for (std::size_t row = 0; row < rows; ++row) cells.emplace_back(cell(row));
  return Column::text(std::move(name), cells);
}

Column cycle_of(std::string name, std::size_t rows, const CellTexts& cells) {
  return column_by(std::move(name), rows, [&](std::size_t i) { return cells[i % cells.size()]; });
}

Column counting(std::string name, std::size_t rows, std::size_t first, std::size_t step = 1) {
  return column_by(std::move(name), rows,
                   [&](std::size_t i) { return std::to_string(first + step * i); });
}

ColumnPlan plan_of_feature(const Column& column, const TableOptions& options = {}) {
  return plan_table({{column, cycle_of("other", column.rows(), {"0.5", "2"})}}, options).columns[0];
}

TablePlan plan_of_target(const CellTexts& cells, TableOptions options = {}) {
  options.target = "y";
  return plan_table({{cycle_of("y", 60, cells), cycle_of("x", 60, {"0.5", "2", "3"})}}, options);
}

TEST(Cells, DatesAreSecondsSince1970) {
  // From `date -u -d TEXT +%s`.
  EXPECT_EQ(parse_date("2024-02-29"), 1709164800);
  EXPECT_EQ(parse_date("2024/2/29 1:02"), 1709168520);
  EXPECT_EQ(parse_date("2024-02-29T01:02:03.25+01:00"), 1709164923.25);
  EXPECT_EQ(parse_date("1969-12-31T23:59:59Z"), -1);
  for (const char* text :
       {"2023-02-29", "2024-13-01", "2024-01-01 24:00", "2024-01-01 9", "2024-01", "2024-01/01",
        "24-1-01-01", "2024-01-011", "2024-01-01 noon"}) {
    EXPECT_FALSE(parse_date(text)) << text;
  }
  for (const char* text : {"2024-02-29", "1969-12-31 23:59:59", "1900-03-01 00:00:00.5"}) {
    EXPECT_EQ(date_text(parse_date(text).value_or(0)), text);
  }
}

TEST(Cells, NamesMatchHoweverTheyAreSpelled) {
  const CellTexts names{"Café au lait", "ΟΔΟΣ", "Straße", "1",
                        "2024-01-05",   "Co",   "CO",     "12345678901234567"};
  NameIndex index;
  for (std::size_t i = 0; i < names.size(); ++i) index.add(names[i], i);
  EXPECT_EQ(index.find("\u3000CAFE\u0301  au\u00A0lait "), 0U);
  EXPECT_EQ(index.find("οδος"), 1U);
  EXPECT_EQ(index.find("STRASSE"), 2U);
  for (const char* one : {"1.0", "+1", "TRUE"}) EXPECT_EQ(index.find(one), 3U) << one;
  EXPECT_EQ(index.find("2024-01-05T00:00:00"), 4U);
  EXPECT_EQ(index.find("CO "), 6U);
  for (const char* none : {"co", "Cafe au lait", "12345678901234568", "", "\xFF"}) {
    EXPECT_FALSE(index.find(none)) << none;
  }
}

TEST(Cells, ColumnsAreFoundHoweverTheirWordsAreJoined) {
  const Table table{{{"x_12"}, {"bill_length_mm"}, {"SibSp"}}};
  EXPECT_EQ(table.place_of("Bill Length mm"), 1U);
  EXPECT_EQ(table.place_of("sib sp"), 2U);
  EXPECT_THROW(static_cast<void>(table.place_of("x_1_2")), ColumnError);
}

TEST(TablePlan, TellsClassesFromQuantities) {
  for (const CellTexts& classes :
       {CellTexts{"no", "yes"}, CellTexts{"3", "70"}, CellTexts{"0", "1", "2"},
        CellTexts{"1", "2", "3", "4"}, CellTexts{"0.5", "1.5"}}) {
    EXPECT_EQ(plan_of_target(classes).task, TableTask::classification) << classes[1];
  }
  for (const CellTexts& quantities :
       {CellTexts{"3", "4", "5", "6"}, CellTexts{"0", "9", "20"}, CellTexts{"0", "0.5", "2"}}) {
    EXPECT_EQ(plan_of_target(quantities).task, TableTask::regression) << quantities[1];
  }
  const TablePlan marks = plan_of_target({"10", "5", "7"}, {.task = TableTask::classification});
  EXPECT_TRUE(marks.class_names.empty());
  EXPECT_EQ(marks.y[0], 10);
  EXPECT_EQ(plan_of_target({"0", "1"}, {.task = TableTask::regression}).task,
            TableTask::regression);
}

TEST(TablePlan, NamesClassesAndLeavesOutRowsWithoutOne) {
  const TablePlan plan = plan_of_target({"Yes", "no", "", " YES", "NA", "Yes"});
  EXPECT_EQ(plan.class_names, (CellTexts{"no", "Yes"}));
  ASSERT_EQ(plan.rows.size(), 40U);
  EXPECT_EQ(plan.rows[2], 3U);
  EXPECT_EQ(std::vector(plan.y.begin(), plan.y.begin() + 4), (std::vector<double>{1, 0, 1, 1}));
  EXPECT_EQ(plan.columns[0].respelled, std::pair(std::string("YES"), std::string("Yes")));
  EXPECT_EQ(plan_of_target({"EU", "NA", "AS", "OC", ""}).class_names,
            (CellTexts{"AS", "EU", "NA", "OC"}));
  EXPECT_EQ(plan_of_target({"None", "Some"}).class_names, (CellTexts{"None", "Some"}));
}

TEST(TablePlan, KeepsLetterCaseWhereItHasMeaning) {
  EXPECT_EQ(plan_of_target({"F", "M", "F", "f", "M", "m"}).class_names, (CellTexts{"F", "M"}));
  EXPECT_EQ(plan_of_target({"fail", "pass", "fail", "fail."}).class_names,
            (CellTexts{"fail", "pass"}));
  const Column school = column_by("school", 40, [](std::size_t i) { return i == 3 ? "gp" : "GP"; });
  EXPECT_EQ(plan_of_feature(school).role, ColumnRole::constant);
  EXPECT_EQ(plan_of_target({"AA", "Aa", "aa"}).class_names.size(), 3U);
  EXPECT_EQ(plan_of_target({"Co", "CO", "Fe"}, {.exact_case = true}).class_names.size(), 3U);
  const Column letters = column_by("letter", 104, [](std::size_t i) {
    return std::string(1, static_cast<char>((i % 2 == 0 ? 'a' : 'A') + i / 2 % 26));
  });
  EXPECT_EQ(plan_of_feature(letters).categories.size(), 52U);
}

TEST(TablePlan, GivesEachColumnItsRole) {
  using enum ColumnRole;
  const auto names = [](std::size_t i) { return "pupil " + std::to_string(i); };
  const auto tickets = [](std::size_t i) {
    return (i % 4 == 0 ? "A" : "") + std::to_string(i / 2);
  };
  const std::vector<std::pair<Column, ColumnRole>> cases{
      {counting("row", 40, 1), identifier},
      {counting("StudentID", 40, 7000, 3), identifier},
      {counting("", 40, 5, 2), identifier},
      {counting("year", 140, 1880), number},
      {counting("paid", 40, 7000, 3), number},
      {column_by("name", 40, names), unique_text},
      {column_by("ticket", 80, tickets), category},
      {cycle_of("school", 40, {"Elm", "elm "}), constant},
      {cycle_of("note", 40, {"", "NA"}), empty},
      {cycle_of("tick", 40, {"x", ""}), category},
      {cycle_of("children", 40, {"0", "1", "2", "3+"}), category},
      {cycle_of("mark", 40, {"1.5", " 2", "-", "#DIV/0!"}), number},
      {cycle_of("born", 40, {"2010-01-05", "", "2011-07-01 10:00"}), date},
      {cycle_of("flag", 40, {"TRUE", "false"}), category}};
  for (const auto& [column, role] : cases) {
    EXPECT_EQ(name_of(plan_of_feature(column).role), name_of(role)) << column.name;
  }
  EXPECT_EQ(plan_table({{counting("x", 20, 1)}}, {}).columns[0].role, number);
}

TEST(TablePlan, CanBeOverruled) {
  const auto with = [](const Column& column, ColumnUse use) {
    return plan_of_feature(column, {.columns = {{"1", use}}});
  };
  EXPECT_EQ(with(counting("id", 40, 1), ColumnUse::keep).role, ColumnRole::number);
  EXPECT_EQ(with(counting("x", 40, 1, 7), ColumnUse::ignore).role, ColumnRole::ignored);
  EXPECT_EQ(with(Column::numbers("x", {10, 2, NAN, 2}), ColumnUse::category).categories,
            (CellTexts{"2", "10"}));
  EXPECT_EQ(with(cycle_of("x", 40, {"1", "2", "3", "away"}), ColumnUse::number).missing, 10U);
  EXPECT_THROW(
      plan_of_target({"a", "b"}, {.columns = {{"x", ColumnUse::ignore}, {"X", ColumnUse::number}}}),
      OptionError);
  EXPECT_THROW(plan_of_target({"a", "b"}, {.columns = {{"y", ColumnUse::ignore}}}), OptionError);
}

TEST(TablePlan, NamesWhatItRefuses) {
  const auto refusal = [](const Table& table, const TableOptions& options = {}) {
    return error_from<DataError>([&] { return plan_table(table, options); });
  };
  Column marks = counting("mark", 50, 0, 2);
  marks.codes[7] = static_cast<std::uint32_t>(marks.texts.size());
  marks.texts.push_back("absent");
  EXPECT_EQ(refusal({{marks}}), "row 7: column 'mark' has 'absent' among its numbers");
  EXPECT_EQ(refusal({{marks}}, {.target = "marks"}),
            "the table has no column 'marks'; it has 'mark'");
  EXPECT_EQ(refusal({{Column::numbers("", {1, HUGE_VAL})}}),
            "row 1: column 1 must hold numbers up to 1e100, got 'inf'");
  const Column x = cycle_of("x", 50, {"a", "b"});
  EXPECT_EQ(refusal({{x, x}}), "columns 1 and 2 are both named 'x'; rename one");
  EXPECT_TRUE(contains(refusal({{x, counting("z", 3, 0)}}), "column 'z' has 3 rows"));
  EXPECT_TRUE(contains(refusal({{x}}, {.target = "x"}), "no column to learn from"));
  EXPECT_TRUE(contains(refusal({{x}}, {.target = "x", .task = TableTask::regression}),
                       "must hold numbers, got 'a'"));
  EXPECT_TRUE(contains(refusal({{x, cycle_of("y", 50, {"yes", ""})}}, {.target = "y"}),
                       "is 'yes' in every row"));
  const Column names = column_by("y", 50, [](std::size_t i) { return "n" + std::to_string(i); });
  EXPECT_TRUE(contains(refusal({{x, names}}, {.target = "y"}), "do not look like classes"));
}

TEST(TablePlan, RefusesWhatIsPastItsLimits) {
  const Table table{{counting("n", max_categories + 1, 0)}};
  EXPECT_TRUE(contains(error_from<ColumnError>([&] {
                         return plan_table(table, {.columns = {{"n", ColumnUse::category}}});
                       }),
                       "over 100000 categories"));
  EXPECT_TRUE(contains(
      error_from<ColumnError>([&] { return plan_table(table, {"n", TableTask::classification}); }),
      "over 2000 classes"));
  EXPECT_THROW(Table{std::vector<Column>(max_table_columns + 1)}.validate(), DataError);
}

}  // namespace
}  // namespace margent::test
