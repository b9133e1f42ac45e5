// margent roles
#include "margent/roles.hpp"

#include <fmt/ranges.h>

#include "grid.hpp"
#include "training_rows.hpp"

namespace margent::cli {
namespace {

Report role_json(const Model& model, const TrainingRows& training, std::size_t row,
                 const SampleRole& role) {
  Report report = training.identify(row);
  if (takes_labels(model)) {
    report["label"] = label_json(model, training.data().y[row]);
  }
  report["role"] = name_of(role.role);
  report["alpha"] = role.alpha;
  report["margin"] = role.margin;
  report["slack"] = role.slack;
  if (model.classes().size() > 2) {
    report["rival"] = std::isnan(role.rival) ? Report() : label_json(model, role.rival);
  }
  return report;
}

void write_roles(const std::string& path, const Model& model, const TrainingRows& training,
                 const Roles& roles) {
  std::vector<Report> ranks(roles.samples.size());
  for (std::size_t rank = 0; rank < roles.suspects.size(); ++rank) {
    ranks[roles.suspects[rank]] = rank + 1;
  }
  OutputFile file(path);
  // Without a byte-order mark, Excel does not take the file for UTF-8.
  if (training.is_from_spreadsheet() && path != "-") file.write("\uFEFF");
  for (std::size_t row = 0; row < roles.samples.size(); ++row) {
    Report report = role_json(model, training, row, roles.samples[row]);
    report["suspect"] = ranks[row];
    const Grid lines = grid_of(Report::array({report}), [](const Report& value) {
      return value.is_string() ? cell_of(value.get<std::string>())
             : value.is_null() ? ""
                               : value.dump();
    });
    for (const auto& cells : std::span(lines).subspan(row == 0 ? 0 : 1)) {
      file.write(fmt::format("{}\n", fmt::join(cells, ",")));
    }
  }
  file.finish();
}

}  // namespace

void roles(const RolesArguments& arguments) {
  constexpr std::size_t usually_listed = 10;
  const CommonArguments& common = arguments.common;
  if (arguments.output == "-" && (common.json || arguments.top)) {
    throw OptionError("with -o -, standard output has no room for --json or --top");
  }
  check_one_reads_stdin({arguments.model, common.data, arguments.weights});
  if (!arguments.output.empty()) {
    check_output(arguments.output, {arguments.model, common.data, arguments.weights});
  }
  const Model model = read_model(arguments.model);
  check_margin(model);
  const TrainingRows training(model, common, arguments.table, arguments.weights, arguments.keep);
  const Roles roles = training.samples().with_locations([&] {
    return roles_of(model, training.data(), ProgressLine(common, "finding roles").execution());
  });
  if (!arguments.output.empty()) write_roles(arguments.output, model, training, roles);
  if (arguments.output == "-") return;

  std::map<Role, std::size_t> counts;
  for (const SampleRole& sample : roles.samples) ++counts[sample.role];
  Report report{{"rows", roles.samples.size()}};
  for (const auto& [role, count] : counts) report[name_of(role)] = count;
  report["primal_objective"] = roles.primal;
  report["dual_objective"] = roles.dual;
  report["duality_gap"] = roles.gap();
  Report suspects = Report::array();
  const std::size_t most = arguments.top.value_or(common.json ? SIZE_MAX : usually_listed);
  for (const std::size_t row :
       std::span(roles.suspects).first(std::min(most, roles.suspects.size()))) {
    suspects.push_back(role_json(model, training, row, roles.samples[row]));
  }
  if (common.json) report["suspects"] = suspects;
  print_report(report, common.json);
  if (common.json || suspects.empty()) return;
  write_output(
      "-", "\nThe rows that the others contradict most:\n" + grid_text(grid_of(suspects), "<>"));
}

}  // namespace margent::cli
