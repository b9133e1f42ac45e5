#include "describe_plan.hpp"

#include <set>

#include "describe.hpp"

namespace margent::cli {
namespace {

std::string name_or_number(const TablePlan& plan, std::size_t place) {
  const std::string& name = plan.columns[place].name;
  return name.empty() ? std::to_string(place + 1) : name;
}

std::string column_shown(const TablePlan& plan, std::size_t place) {
  const std::string& name = plan.columns[place].name;
  return name.empty() ? fmt::format("column {}", place + 1) : short_name(name);
}

/// Why the column is left out, or nothing.
std::string_view reason_for(ColumnRole role) {
  switch (role) {
    case ColumnRole::ignored:
      return "as --ignore asks";
    case ColumnRole::identifier:
      return "an id, or the number of the row";
    case ColumnRole::unique_text:
      return "nearly every cell is different, as with ids or names";
    case ColumnRole::constant:
      return "every row has the same value";
    case ColumnRole::empty:
      return "it has no value";
    default:
      return "";
  }
}

/// The flag that takes the column otherwise, or nothing.
std::string overruling_flag(const TablePlan& plan, std::size_t place) {
  const ColumnRole role = plan.columns[place].role;
  if (role == ColumnRole::target || role == ColumnRole::ignored || role == ColumnRole::empty) {
    return "";
  }
  const char* flag = !plan.columns[place].is_used() ? "--use"
                     : role == ColumnRole::category ? "--number"
                                                    : "--category";
  return fmt::format("{} {}", flag, as_argument(name_or_number(plan, place)));
}

/// The lines of the rows that have no target.
std::vector<std::size_t> lines_left_out(const TrainingSet& set) {
  std::vector<std::size_t> lines;
  auto used = set.plan.rows.begin();
  for (std::size_t row = 0; row < set.table->lines.size(); ++row) {
    if (used != set.plan.rows.end() && *used == row) {
      ++used;
    } else {
      lines.push_back(set.table->lines[row]);
    }
  }
  return lines;
}

std::string task_line(const TablePlan& plan) {
  const std::string target = column_shown(plan, plan.target.value());
  if (plan.task == TableTask::regression) {
    const auto [lowest, highest] = std::ranges::minmax(plan.y);
    return fmt::format(
        "regression: {} is a quantity, from {:.6g} to {:.6g}  [--task classification]", target,
        lowest, highest);
  }
  return fmt::format("classification: {} has {} classes{}", target,
                     std::set(plan.y.begin(), plan.y.end()).size(),
                     plan.class_names.empty() ? "  [--task regression]" : "");
}

std::string used_column(const TablePlan& plan, std::size_t place) {
  const ColumnPlan& column = plan.columns[place];
  std::vector<std::string> facts;
  if (column.role == ColumnRole::category) {
    facts.push_back(fmt::format("{} kinds", column.categories.size()));
  }
  if (column.missing > 0) facts.push_back(fmt::format("{} missing", column.missing));
  return column_shown(plan, place) + (facts.empty() ? "" : " (" + list_text(facts) + ")");
}

void add_used_columns(const TablePlan& plan, Grid& grid) {
  constexpr std::array<std::array<const char*, 2>, 3> kinds{
      {{"numbers", "--category"}, {"dates", "--category"}, {"categories", "--number"}}};
  for (const ColumnRole role : {ColumnRole::number, ColumnRole::date, ColumnRole::category}) {
    std::vector<std::string> names;
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
      if (plan.columns[place].role == role) names.push_back(used_column(plan, place));
    }
    const auto& [heading, flag] = kinds.at(static_cast<std::size_t>(role));
    if (!names.empty()) {
      grid.push_back({heading, fmt::format("{}  [{} COLUMN]", list_text(names), flag)});
    }
  }
}

void add_columns_left_out(const TablePlan& plan, Grid& grid) {
  using enum ColumnRole;
  for (const ColumnRole role : {identifier, unique_text, constant, empty, ignored}) {
    std::vector<std::string> names;
    std::string flag;
    for (std::size_t place = 0; place < plan.columns.size(); ++place) {
      if (plan.columns[place].role != role) continue;
      names.push_back(column_shown(plan, place));
      flag = flag.empty() ? overruling_flag(plan, place) : "--use COLUMN";
    }
    if (names.empty()) continue;
    grid.push_back({"left out", fmt::format("{}: {}{}", list_text(names), reason_for(role),
                                            flag.empty() ? "" : "  [" + flag + "]")});
  }
}

Grid plan_lines(const TrainingSet& set) {
  const TablePlan& plan = set.plan;
  Grid grid;
  if (plan.target) grid.push_back({"task", task_line(plan)});
  add_used_columns(plan, grid);
  add_columns_left_out(plan, grid);
  if (const std::vector<std::size_t> lines = lines_left_out(set); !lines.empty()) {
    grid.push_back(
        {"left out", fmt::format("{} of the {} rows, with no {}: line{} {}", lines.size(),
                                 set.table->lines.size(), column_shown(plan, plan.target.value()),
                                 lines.size() > 1 ? "s" : "", list_text(lines))});
  }
  std::vector<std::string> respelled;
  for (std::size_t place = 0; place < plan.columns.size(); ++place) {
    if (const auto& names = plan.columns[place].respelled) {
      respelled.push_back(fmt::format("{} is {} in {}", in_quotes(names->first),
                                      in_quotes(names->second), column_shown(plan, place)));
    }
  }
  if (!respelled.empty()) grid.push_back({"spelling", list_text(respelled) + "  [--exact-case]"});
  return grid;
}

}  // namespace

Report describe_plan(const TrainingSet& set) {
  const TablePlan& plan = set.plan;
  Report report;
  if (plan.target) {
    report["task"] = name_of(plan.task.value());
    report["target"] = column_json(plan.columns[*plan.target].name, *plan.target);
  }
  Report& columns = report["columns"] = Report::array();
  for (std::size_t place = 0; place < plan.columns.size(); ++place) {
    const ColumnPlan& column = plan.columns[place];
    Report entry{{"name", column_json(column.name, place)},
                 {"role", name_of(column.role)},
                 {"used", column.is_used()}};
    if (column.is_used()) entry["missing"] = column.missing;
    if (column.role == ColumnRole::category) entry["categories"] = column.categories.size();
    if (const auto& names = column.respelled) {
      entry["respelled"] = Report::array({names->first, names->second});
    }
    if (const auto reason = reason_for(column.role); !reason.empty()) entry["reason"] = reason;
    if (const auto flag = overruling_flag(plan, place); !flag.empty()) entry["overrule"] = flag;
    columns.push_back(std::move(entry));
  }
  report["lines_left_out"] = lines_left_out(set);
  return report;
}

std::string plan_text(const TrainingSet& set) {
  return "How the table was taken, with the [flag] that overrules it:\n" +
         grid_text(plan_lines(set));
}

void note_plan(const CommonArguments& common, const TrainingSet& set) {
  if (!set.table) return;
  for (const auto& line : plan_lines(set)) note(common, fmt::format("{}: {}", line[0], line[1]));
}

std::size_t column_for(std::string_view flag, const std::string& name, const Table& header,
                       const std::string& path) {
  try {
    return header.place_of(name);
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: {}: {}", name_of_input(path), flag, error.what()));
  }
}

std::string as_argument(std::string_view name) {
  std::string safe = printable(name);
  const auto is_plain = [](unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 || c == '_' || c == '.';
  };
  if (std::ranges::all_of(safe, is_plain)) return safe;
  std::string quoted = "'";
  for (const char c : safe) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace margent::cli
