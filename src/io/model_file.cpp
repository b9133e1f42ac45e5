// What a model file says about each part of a model. docs/model-file.md lists the fields.
#include "base/message.hpp"
#include "io/descriptions.hpp"
#include "margent/files.hpp"
#include "margent/model.hpp"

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

void expect_kind(const Json& json, std::string_view kind) {
  const auto found = json.at("kind").get<std::string>();
  if (found != kind) {
    throw DataError(message("the model has a part of kind '", found,
                            "', which this margent does not know; upgrade margent"));
  }
}

SvmModel svm_from(const Json& json, ContainerReader& reader) {
  if (json.at("kind") == "online") {
    throw DataError("this is the saved state of an online learner, and not a trained model");
  }
  expect_kind(json, "svm");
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

Json describe(const Scaling& scaling, ContainerWriter& writer) {
  Json json{{"kind", "scaling"},
            {"type", name_of(scaling.type)},
            {"columns", scaling.columns},
            {"features", writer.add(scaling.features)},
            {"shifts", writer.add(scaling.shifts)},
            {"divisors", writer.add(scaling.divisors)}};
  if (scaling.drops_extra) json["drops_extra"] = true;
  return json;
}

Json describe(const Polynomial& polynomial, ContainerWriter& /*writer*/) {
  return {{"kind", "polynomial"},
          {"columns", polynomial.columns},
          {"degree", polynomial.degree},
          {"interactions_only", polynomial.interactions_only},
          {"constant", polynomial.constant}};
}

Step step_from(const Json& json, ContainerReader& reader) {
  if (json.at("kind") == "polynomial") {
    return Polynomial{json.at("columns"), json.at("degree"), json.at("interactions_only"),
                      json.at("constant")};
  }
  expect_kind(json, "scaling");
  Scaling scaling{scaling_type_named(json.at("type").get<std::string>()),
                  json.at("columns"),
                  reader.array<std::uint32_t>(json.at("features")),
                  reader.array<double>(json.at("shifts")),
                  reader.array<double>(json.at("divisors")),
                  json.value("drops_extra", false)};
  scaling.validate();
  return scaling;
}

/// Scaling keeps the number of features, and a polynomial changes it.
void check_widths(const Model& model) {
  std::size_t width = model.features();
  bool fits = !(model.svm && model.linear);
  for (const Step& step : model.steps) {
    if (const auto* polynomial = std::get_if<Polynomial>(&step)) {
      fits &= polynomial->columns == width;
      width = polynomial->terms();
    }
  }
  if (!fits || width != model.visit([](const auto& learner) { return learner.parts().features; })) {
    throw DataError(
        "the model is not valid: it needs one learner, which takes what its steps give");
  }
}

void check_model(const Model& model) {
  check_widths(model);
  const auto fits = [](const std::vector<std::string>& names, std::size_t count) {
    return names.empty() || names.size() == count;
  };
  if (!fits(model.class_names, model.classes().size()) ||
      !fits(model.feature_names, model.features())) {
    throw DataError(
        "the model is not valid: it must name all of its classes or none, and so for its features");
  }
}

}  // namespace

std::string to_bytes(const Model& model) {
  check_model(model);
  ContainerWriter writer;
  Json json{{"steps", Json::array()},
            {"class_names", model.class_names},
            {"feature_names", model.feature_names},
            {"notes", model.notes}};
  for (const Step& step : model.steps) {
    json["steps"].push_back(
        std::visit([&](const auto& kind) { return describe(kind, writer); }, step));
  }
  json["learner"] =
      model.visit([&](const auto& learner) { return describe(learner.parts(), writer); });
  return writer.finish(json);
}

Model model_from_bytes(std::string_view bytes) {
  return read_description([&] {
    ContainerReader reader(bytes);
    const Json& json = reader.description();
    const Json& learner = json.at("learner");
    Model model = learner.at("kind") == "linear" ? Model{.linear = linear_from(learner, reader)}
                                                 : Model{.svm = svm_from(learner, reader)};
    for (const Json& step : json.at("steps")) model.steps.push_back(step_from(step, reader));
    json.at("class_names").get_to(model.class_names);
    json.at("feature_names").get_to(model.feature_names);
    json.at("notes").get_to(model.notes);
    check_model(model);
    return model;
  });
}

void save_model(const Model& model, const std::filesystem::path& path) {
  replace_file(path, to_bytes(model));
}

Model load_model(const std::filesystem::path& path) { return parse_file(path, model_from_bytes); }

}  // namespace margent
