// margent reduce and margent cluster
#include "describe.hpp"
#include "describe_plan.hpp"
#include "results.hpp"
#include "steps.hpp"

namespace margent::cli {
namespace {

/// Enough to see how fast the variance falls, at a small cost even on wide data.
constexpr std::size_t default_components = 10;

/// The scaled samples, and a model that has the scaling.
struct Start {
  SampleFile samples;
  std::vector<double> weights;
  Model model;
  std::optional<Matrix> input;  ///< From `input_to_draw`.

  [[nodiscard]] std::size_t rows_with_weight() const {
    return samples.x.rows() - std::ranges::count(weights, 0);
  }
};

Start read_and_scale(const NumbersArguments& arguments) {
  check_scale(arguments.scale);
  check_one_reads_stdin({arguments.common.data, arguments.weights});
  check_outputs(arguments, {arguments.common.data, arguments.weights});
  TrainingSet set = read_training_set(arguments.common, arguments.table, arguments.columns,
                                      {.needs_labels = false, .weights = arguments.weights});
  note_plan(arguments.common, set);
  Model model;
  SampleFile& samples = set.samples;
  std::optional<Matrix> input = input_to_draw(arguments.common, samples.x);
  samples.with_locations([&] {
    if (set.table) {
      PreparedTable prepared = set.encode(arguments.scale);
      model = std::move(prepared.model);
      samples.x = std::move(prepared.x);
      return;
    }
    if (samples.x.columns() == 0) throw DataError("the samples have no features");
    add_scaling(arguments.common, arguments.scale, set.weights, samples.x, model);
  });
  remember_layout(samples, model);
  input = set.input_for(model, std::move(input));
  return {std::move(samples), std::move(set.weights), std::move(model), std::move(input)};
}

Report summary_of(const Model& model, bool json) {
  Report report = describe(model);
  describe_findings(model, json, most_shown_weights, report);
  return report;
}

}  // namespace

void reduce(const ReduceArguments& arguments) {
  PcaOptions options =
      pca_options_from("--components", arguments.components.value_or("1"), arguments.seed);
  options.centre = !arguments.no_centre;
  options.whiten = arguments.whiten;
  options.solver = pca_solver_named(arguments.solver);
  options.validate();
  Start start = read_and_scale(arguments);
  SampleFile& samples = start.samples;
  if (!arguments.components) {
    options.components =
        std::min({default_components, start.rows_with_weight(), samples.x.columns()});
  }
  samples.with_locations(
      [&] { add_pca(arguments.common, options, start.weights, samples.x, start.model); });
  const auto page = [&] {
    Page drawn = page_for(arguments.common, "reduce");
    drawn.add_scree(std::get<Pca>(start.model.steps.back()));
    drawn.add_coordinates(samples.x.view());
    add_summary(summary_of(start.model, false), drawn);
    return drawn;
  };
  write_outputs(
      arguments, start.model, [&] { return coordinates_csv("component", samples); }, page,
      summary_of(start.model, arguments.common.json));
}

void cluster(const ClusterArguments& arguments) {
  KMeansOptions options;
  options.seeding = seeding_named(arguments.seeding);
  options.restarts = arguments.restarts;
  options.max_iterations = arguments.max_iterations.value_or(options.max_iterations);
  options.tol = arguments.tol.value_or(options.tol);
  options.seed = arguments.seed.value_or(options.seed);
  options.validate();
  std::optional<PcaOptions> pca;
  if (arguments.pca) pca = pca_options_from("--pca", *arguments.pca, arguments.seed);
  Start start = read_and_scale(arguments);
  SampleFile& samples = start.samples;
  options.clusters =
      arguments.clusters.value_or(std::min(options.clusters, start.rows_with_weight()));

  const Clustering clustering = samples.with_locations([&] {
    if (pca) add_pca(arguments.common, *pca, start.weights, samples.x, start.model);
    return fit_kmeans(samples.x.view(), options,
                      ProgressLine(arguments.common, "clustering").execution(), start.weights);
  });
  start.model.kmeans = clustering.model;
  const auto csv = [&] {
    std::string text = "cluster\n";
    for (const std::int32_t label : clustering.labels) text += std::to_string(label) + '\n';
    return text;
  };
  const auto page = [&] {
    Page drawn = page_for(arguments.common, "cluster");
    add_learner(arguments.common, start.model, {samples.x.view()}, start.input, drawn);
    add_summary(summary_of(start.model, false), drawn);
    return drawn;
  };
  write_outputs(arguments, start.model, csv, page, summary_of(start.model, arguments.common.json));
}

}  // namespace margent::cli
