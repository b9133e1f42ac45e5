// margent explain
#include "margent/explain.hpp"

#include "grid.hpp"
#include "stream_input.hpp"
#include "training_rows.hpp"

namespace margent::cli {
namespace {

/// How a model's labels and voters are shown.
struct VoteWords {
  std::function<Report(double)> label;
  std::function<Report(const Vote&)> voter;
  /// What a vote's weight and its factor are.
  const char* weight = "coefficient";
  const char* factor = "kernel";
};

[[noreturn]] void refuse_row(const ExplainArguments& arguments, std::size_t rows) {
  throw DataError(fmt::format("{}: --row is {}, and the last row is {}",
                              name_of_input(arguments.common.data), arguments.row, rows));
}

Report tally_json(const Tally& tally, const VoteWords& words, std::size_t most) {
  Report report;
  if (tally.positive) report["positive"] = words.label(*tally.positive);
  if (tally.negative) report["negative"] = words.label(*tally.negative);
  report["value"] = tally.value;
  report["bias"] = tally.bias;
  report["remainder"] = tally.remainder;
  Report votes = Report::array();
  double rest = 0;
  for (const Vote& vote : tally.votes) {
    if (votes.size() == most) {
      rest += vote.contribution();
      continue;
    }
    Report& entry = votes.emplace_back(words.voter(vote));
    if (!std::isnan(vote.age)) entry["age"] = vote.age;
    if (!std::isnan(vote.distance)) entry["distance"] = vote.distance;
    entry["weight"] = vote.weight;
    entry["factor"] = vote.factor;
    entry["contribution"] = vote.contribution() + 0.0;
  }
  report["unlisted"] = tally.votes.size() - votes.size();
  report["unlisted_contribution"] = rest;
  report["votes"] = std::move(votes);
  return report;
}

std::string tally_text(const Report& tally, const VoteWords& words) {
  std::string text;
  if (tally.contains("positive")) {
    text = fmt::format("For {} and against {}:\n", list_text(tally["positive"]),
                       tally.contains("negative") ? list_text(tally["negative"]) : "the rest");
  }
  Grid grid = grid_of(tally["votes"]);
  if (tally["votes"].empty()) grid[0] = {"", "contribution"};
  const std::size_t width = grid[0].size();
  if (!tally["votes"].empty()) {
    grid[0][width - 3] = words.weight;
    grid[0][width - 2] = fmt::format("× {}", words.factor);
  }
  const auto add_total = [&](std::string name, const Report& value) {
    grid.emplace_back(width).back() = list_text(value);
    grid.back()[width - 2] = std::move(name);
  };
  if (tally["unlisted"] > 0) {
    add_total(fmt::format("{} others", list_text(tally["unlisted"])),
              tally["unlisted_contribution"]);
  }
  const double remainder = tally["remainder"];
  const double bias = tally["bias"].get<double>() - remainder;
  const bool shows_remainder =
      std::abs(remainder) > 1e-7 * (std::abs(bias) + std::abs(tally["value"].get<double>()));
  if (bias != 0) add_total("bias", bias);
  if (shows_remainder) add_total("remainder", remainder);
  add_total("in all", tally["value"]);
  return text + grid_text(grid, "<>");
}

void print_explanation(const ExplainArguments& arguments, const std::string& place,
                       const Explanation& explanation, const VoteWords& words) {
  constexpr std::size_t usually_listed = 10;
  const bool json = arguments.common.json;
  const std::size_t most = arguments.top.value_or(json ? SIZE_MAX : usually_listed);
  Report report{{"row", arguments.row},
                {"prediction", words.label(explanation.prediction)},
                {"voters", name_of(explanation.voters)}};
  const Report decisive = tally_json(explanation.tallies[explanation.decisive()], words, most);
  Report tallies = arguments.all ? Report::array() : Report::array({decisive});
  for (std::size_t k = 0; arguments.all && k < explanation.tallies.size(); ++k) {
    tallies.push_back(tally_json(explanation.tallies[k], words, most));
  }
  if (json) {
    report.update(decisive);
    if (arguments.all) report["tallies"] = std::move(tallies);
    return print_report(report, true);
  }
  std::string text =
      fmt::format("{}: the prediction is {}\n", printable(place), list_text(report["prediction"]));
  for (const Report& tally : tallies) text += '\n' + tally_text(tally, words);
  write_output("-", text);
}

void explain_state(const ExplainArguments& arguments, SavedLearner saved) {
  if (!arguments.train.empty() || arguments.table.text || arguments.table.plain) {
    throw OptionError("--train, --text and --plain do not apply to an online learner");
  }
  OnlineLearner& learner = saved.learner;
  Lines lines(open_text(arguments.common.data, arguments.common, arguments.table));
  StreamSample sample;
  std::size_t rows = 0;
  naming_line(arguments.common.data, lines, [&] {
    const auto input = open_stream(lines, arguments.common, arguments.table, learner, saved.names,
                                   Wanted::features);
    while (rows < arguments.row && input->next(sample)) ++rows;
  });
  if (rows < arguments.row) refuse_row(arguments, rows);
  learner.widen(sample.width, sample.features.values.size());

  const OnlineType type = learner.options().type;
  const auto label = [&](double value) {
    return type == OnlineType::svr ? Report(value) : label_json(saved.names, value);
  };
  const auto voter = [&](const Vote& vote) {
    return Report{{"sample", vote.index}, {"label", label(vote.label)}};
  };
  VoteWords words{label, voter};
  if (type == OnlineType::knn || type == OnlineType::adaptive) {
    words = {label, voter, type == OnlineType::knn ? "share" : "weight", "vote"};
  }
  print_explanation(
      arguments, fmt::format("{}, line {}", name_of_input(arguments.common.data), lines.number()),
      naming_line(arguments.common.data, lines, [&] { return learner.explain(sample.row()); }),
      words);
}

/// The chosen row, alone.
SampleFile read_row(const ExplainArguments& arguments, const Model& model) {
  TableArguments table = arguments.table;
  table.target.reset();
  ModelInput input(model, arguments.common, table, false);
  std::size_t before = 0;
  while (const std::optional<Chunk> chunk = input.next()) {
    if (arguments.row > before + chunk->x.rows()) {
      before += chunk->x.rows();
      continue;
    }
    const auto at = static_cast<std::uint32_t>(arguments.row - 1 - before);
    SampleFile one;
    one.name = chunk->name;
    one.x = Matrix::copy_rows(chunk->x.view(), {&at, 1});
    chunk->files.empty() ? one.lines.push_back(chunk->lines[at])
                         : one.files.push_back(chunk->files[at]);
    return one;
  }
  refuse_row(arguments, before);
}

Report voter_json(const Model& model, const std::optional<TrainingRows>& training, Voters voters,
                  const Vote& vote) {
  if (voters != Voters::rows) {
    const char* kind = voters == Voters::columns ? "column"
                       : voters == Voters::terms ? "term"
                                                 : "feature";
    return {{kind, vote.name.empty() ? Report(vote.index + first_index_of(model).value_or(1))
                                     : Report(vote.name)}};
  }
  Report report{{"row", vote.index + 1}};
  if (training) {
    report = training->identify(vote.index);
  } else if (const std::optional<RowRun> origin = origin_of(model, vote.index)) {
    report = {{"row", origin->row + 1}, {"line", origin->line}};
  }
  if (!model.classes().empty() || (training && model.predicts_quantities()) || model.neighbors) {
    report["label"] = std::isnan(vote.label) ? Report() : label_json(model, vote.label);
  }
  return report;
}

void explain_model(const ExplainArguments& arguments, const Model& model) {
  check_votes(model);
  const SampleFile sample = read_row(arguments, model);
  CommonArguments of_training = arguments.common;
  of_training.data = arguments.train;
  std::optional<TrainingRows> training;
  if (!arguments.train.empty()) {
    training.emplace(model, of_training, arguments.table, arguments.weights, arguments.keep);
  }
  const Explanation explanation = [&] {
    const ProgressLine progress(arguments.common, "explaining");
    // A fault in the sample must not be laid to the training file.
    Explanation alone = sample.with_locations(
        [&] { return margent::explain(model, sample.x.view(), progress.execution()); })[0];
    if (!training) return alone;
    return training->samples().with_locations([&] {
      return margent::explain(model, sample.x.view(), training->data(), progress.execution());
    })[0];
  }();

  VoteWords words{
      [&](double label) { return label_json(model, label); },
      [&](const Vote& vote) { return voter_json(model, training, explanation.voters, vote); }};
  const auto* linear =
      model.linear ? std::get_if<LinearOptions>(&model.linear.parts().method) : nullptr;
  if (explanation.voters != Voters::rows) {
    std::tie(words.weight, words.factor) = std::pair("weight", "value");
  } else if (model.neighbors || (linear != nullptr && linear->loss == Loss::squared)) {
    std::tie(words.weight, words.factor) =
        std::pair("share", model.classes().empty() ? "target" : "vote");
  }
  print_explanation(arguments, sample.place_of(0), explanation, words);
}

}  // namespace

void explain(const ExplainArguments& arguments) {
  if (arguments.train.empty() &&
      (!arguments.weights.empty() || !arguments.keep.empty() || arguments.table.target)) {
    throw OptionError(
        "--weights, --keep and --target describe the training data, so they need --train");
  }
  check_one_reads_stdin(
      {arguments.model, arguments.common.data, arguments.train, arguments.weights});
  const std::string bytes = read_bytes(arguments.model);
  if (is_online_learner(bytes)) {
    return explain_state(arguments,
                         naming(arguments.model, [&] { return learner_from_bytes(bytes); }));
  }
  explain_model(arguments, parse_model(arguments.model, bytes));
}

}  // namespace margent::cli
