// What a model file says about a support vector machine. docs/model-file.md lists the fields.
#include "io/descriptions.hpp"

namespace margent {
namespace {

using margent::describe;

Json describe(const SvmOptions& options) {
  return {{"type", name_of(options.type)},
          {"kernel", name_of(options.kernel.type)},
          {"gamma", or_null(options.kernel.gamma)},
          {"degree", options.kernel.degree},
          {"coef0", options.kernel.coef0},
          {"c", options.c},
          {"nu", options.nu},
          {"epsilon", options.epsilon},
          {"class_weights", options.class_weights},
          {"balance_classes", options.balance_classes},
          {"probability", options.probability},
          {"seed", options.seed},
          {"tol", options.tol},
          {"cache_size", options.cache_size},
          {"shrinking", options.shrinking},
          {"max_iterations", or_null(options.max_iterations)},
          {"time_limit", or_null(options.time_limit)}};
}

SvmOptions options_from(const Json& json) {
  return {.type = svm_type_named(json.at("type").get<std::string>()),
          .kernel = {kernel_type_named(json.at("kernel").get<std::string>()),
                     optional_from<double>(json.at("gamma")), json.at("degree"), json.at("coef0")},
          .c = number_from(json.at("c")),
          .nu = json.at("nu"),
          .epsilon = json.at("epsilon"),
          .class_weights = json.at("class_weights").get<std::map<double, double>>(),
          .balance_classes = json.at("balance_classes"),
          .probability = json.at("probability"),
          .seed = json.at("seed"),
          .tol = json.at("tol"),
          .cache_size = json.at("cache_size"),
          .shrinking = json.at("shrinking"),
          .max_iterations = optional_from<std::uint64_t>(json.at("max_iterations")),
          .time_limit = optional_from<double>(json.at("time_limit"))};
}

Json describe(const Machine& machine, ContainerWriter& writer) {
  Json json{{"vectors", writer.add(machine.vectors)},
            {"coefficients", writer.add(machine.coefficients)},
            {"bias", machine.bias},
            {"summary", describe(machine.summary)}};
  if (machine.calibration) {
    json["calibration"] = {{"slope", machine.calibration->slope},
                           {"offset", machine.calibration->offset}};
  }
  return json;
}

Machine machine_from(const Json& json, ContainerReader& reader) {
  Machine machine{reader.array<std::uint32_t>(json.at("vectors")),
                  reader.array<double>(json.at("coefficients")), json.at("bias"), std::nullopt,
                  summary_from(json.at("summary"))};
  if (json.contains("calibration")) {
    machine.calibration =
        Calibration{json["calibration"].at("slope"), json["calibration"].at("offset")};
  }
  return machine;
}

}  // namespace

Json describe(const SvmParts& parts, ContainerWriter& writer) {
  Json json{{"kind", "svm"},
            {"options", describe(parts.options)},
            {"features", parts.features},
            {"training_rows", parts.training_rows},
            {"classes", parts.classes},
            {"class_factors", parts.class_factors},
            {"class_totals", parts.class_totals},
            {"support_vectors", describe(parts.support_vectors, writer)},
            {"support_rows", writer.add(parts.support_rows)},
            {"support_per_class", parts.support_per_class},
            {"summary", describe(parts.summary)}};
  if (!parts.class_ranks.empty()) json["class_ranks"] = parts.class_ranks;
  for (const Machine& machine : parts.machines) {
    json["machines"].push_back(describe(machine, writer));
  }
  return json;
}

SvmModel svm_from(const Json& json, ContainerReader& reader) {
  SvmParts parts;
  parts.options = options_from(json.at("options"));
  json.at("features").get_to(parts.features);
  json.at("training_rows").get_to(parts.training_rows);
  json.at("classes").get_to(parts.classes);
  json.at("class_factors").get_to(parts.class_factors);
  json.at("class_totals").get_to(parts.class_totals);
  parts.class_ranks = json.value("class_ranks", parts.class_ranks);
  parts.support_vectors = matrix_from(json.at("support_vectors"), reader);
  parts.support_rows = reader.array<std::uint32_t>(json.at("support_rows"));
  json.at("support_per_class").get_to(parts.support_per_class);
  for (const Json& machine : json.at("machines")) {
    parts.machines.push_back(machine_from(machine, reader));
  }
  parts.summary = summary_from(json.at("summary"));
  return SvmModel(std::move(parts));
}

}  // namespace margent
