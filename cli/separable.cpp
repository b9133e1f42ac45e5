// margent separable
#include "margent/separable.hpp"

#include "describe.hpp"
#include "input.hpp"

namespace margent::cli {
namespace {

Report evidence_of(const Separation& verdict, const SampleFile& samples) {
  Report report{{"separable", verdict.separable},
                {"classes", {std::llround(verdict.first), std::llround(verdict.second)}}};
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

void separable(const CommonArguments& arguments) {
  const SampleFile samples =
      read_samples(arguments.data, {.first_index = arguments.first_index}, arguments.threads);
  const std::vector<Separation> verdicts = samples.with_locations([&] {
    check_indices(samples);
    return separate({samples.x.view(), samples.y},
                    ProgressLine(arguments, "searching").execution());
  });
  Report report = evidence_of(verdicts.back(), samples);
  if (verdicts.size() > 1 && verdicts.back().separable) {
    report = {{"separable", true}, {"pairs", verdicts.size()}};
    if (arguments.json) report["pairs"] = Report::array();
    for (const Separation& verdict : verdicts) {
      if (arguments.json) report["pairs"].push_back(evidence_of(verdict, samples));
    }
  }
  print_report(report, arguments.json);
}

}  // namespace margent::cli
