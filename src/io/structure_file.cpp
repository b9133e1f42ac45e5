// What a model file says about k-means and neighbours. docs/model-file.md lists the fields.
#include "io/descriptions.hpp"

namespace margent {

Json describe(const KMeansParts& parts, ContainerWriter& writer) {
  const KMeansOptions& options = parts.options;
  return {{"kind", "kmeans"},
          {"options",
           {{"clusters", options.clusters},
            {"seeding", name_of(options.seeding)},
            {"restarts", or_null(options.restarts)},
            {"max_iterations", options.max_iterations},
            {"tol", options.tol},
            {"seed", options.seed}}},
          {"features", parts.features},
          {"training_rows", parts.training_rows},
          {"centres", describe(parts.centres, writer)},
          {"sizes", writer.add(parts.sizes)},
          {"summary", describe(parts.summary)}};
}

KMeansModel kmeans_from(const Json& json, ContainerReader& reader) {
  const Json& options = json.at("options");
  return KMeansModel(
      {.options = {.clusters = options.at("clusters"),
                   .seeding = seeding_named(options.at("seeding").get<std::string>()),
                   .restarts = optional_from<std::size_t>(options.at("restarts")),
                   .max_iterations = options.at("max_iterations"),
                   .tol = options.at("tol"),
                   .seed = options.at("seed")},
       .features = json.at("features"),
       .training_rows = json.at("training_rows"),
       .centres = matrix_from(json.at("centres"), reader),
       .sizes = reader.array<double>(json.at("sizes")),
       .summary = summary_from(json.at("summary"))});
}

Json describe(const NeighborsParts& parts, ContainerWriter& writer) {
  const NeighborsOptions& options = parts.options;
  return {{"kind", "neighbors"},
          {"options",
           {{"task", name_of(options.task)},
            {"neighbors", options.neighbors},
            {"by_distance", options.by_distance},
            {"metric", name_of(options.metric)},
            {"p", options.p},
            {"route", name_of(options.route)}}},
          {"features", parts.features},
          {"training_rows", parts.training_rows},
          {"samples", describe(parts.samples, writer)},
          {"classes", parts.classes},
          {"y", writer.add(parts.y)}};
}

NeighborsModel neighbors_from(const Json& json, ContainerReader& reader) {
  const Json& options = json.at("options");
  const Execution alone{.threads = 1, .instruction_set = {}, .on_progress = {}};  // C starts none.
  return NeighborsModel(
      {.options = {.task = neighbors_task_named(options.at("task").get<std::string>()),
                   .neighbors = options.at("neighbors"),
                   .by_distance = options.at("by_distance"),
                   .metric = neighbors_metric_named(options.at("metric").get<std::string>()),
                   .p = number_from(options.at("p")),
                   .route = neighbors_route_named(options.at("route").get<std::string>())},
       .features = json.at("features"),
       .training_rows = json.at("training_rows"),
       .samples = matrix_from(json.at("samples"), reader),
       .classes = json.at("classes"),
       .y = reader.array<double>(json.at("y")),
       .summary = {}},
      alone);
}

}  // namespace margent
