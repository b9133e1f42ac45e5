// margent separable
#include "margent/separable.hpp"

#include "describe.hpp"
#include "describe_plan.hpp"

namespace margent::cli {
namespace {

Report evidence_of(const Separation& verdict, const TrainingSet& set) {
  const SampleFile& samples = set.samples;
  const auto class_of = [&](double label) {
    return set.class_names.empty() ? Report(std::llround(label))
                                   : Report(set.class_names[static_cast<std::size_t>(label)]);
  };
  Report report{{"separable", verdict.separable},
                {"classes", Report::array({class_of(verdict.first), class_of(verdict.second)})}};
  if (verdict.separable) {
    report["weights"] = row_json(verdict.weights, 0, samples.first_index);
    report["bias"] = verdict.bias;
    return report;
  }
  report["point"] = row_json(verdict.point, 0, samples.first_index);
  for (const std::uint32_t row : verdict.rows) report["lines"].push_back(samples.lines[row]);
  report["shares"] = verdict.shares;
  return report;
}

}  // namespace

void separable(const SeparableArguments& arguments) {
  const CommonArguments& common = arguments.common;
  TrainingSet set = read_training_set(common, arguments.table, arguments.columns,
                                      {.task = TableTask::classification});
  note_plan(common, set);
  Encoding encoding;
  const std::vector<Separation> verdicts = set.samples.with_locations([&] {
    if (set.table) {
      PreparedTable prepared = set.encode("none");
      encoding = prepared.model.encoding;
      set.samples.x = std::move(prepared.x);
    }
    return separate({set.samples.x.view(), set.samples.y, {}, set.class_names},
                    ProgressLine(common, "searching").execution());
  });
  Report report = evidence_of(verdicts.back(), set);
  if (verdicts.size() > 1 && verdicts.back().separable) {
    report = {{"separable", true}, {"pairs", verdicts.size()}};
    if (common.json) report["pairs"] = Report::array();
    for (const Separation& verdict : verdicts) {
      if (common.json) report["pairs"].push_back(evidence_of(verdict, set));
    }
  }
  if (encoding) report["feature_names"] = encoding.feature_names();
  print_report(report, common.json);
}

}  // namespace margent::cli
