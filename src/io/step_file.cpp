// What a model file says about text features and steps. docs/model-file.md lists the fields.
#include "io/descriptions.hpp"

namespace margent {
namespace {

Json describe_step(const Scaling& scaling, ContainerWriter& writer) {
  Json json{{"kind", "scaling"},
            {"type", name_of(scaling.type)},
            {"columns", scaling.columns},
            {"features", writer.add(scaling.features)},
            {"shifts", writer.add(scaling.shifts)},
            {"divisors", writer.add(scaling.divisors)}};
  if (scaling.drops_extra) json["drops_extra"] = true;
  return json;
}

Json describe_step(const Polynomial& polynomial, ContainerWriter& /*writer*/) {
  return {{"kind", "polynomial"},
          {"columns", polynomial.columns},
          {"degree", polynomial.degree},
          {"interactions_only", polynomial.interactions_only},
          {"constant", polynomial.constant}};
}

Json describe_step(const Pca& pca, ContainerWriter& writer) {
  const PcaParts& parts = pca.parts();
  const PcaOptions& options = parts.options;
  return {{"kind", "pca"},
          {"options",
           {{"components", or_null(options.components)},
            {"variance_share", or_null(options.variance_share)},
            {"likeliest", options.likeliest},
            {"centre", options.centre},
            {"whiten", options.whiten},
            {"solver", name_of(options.solver)},
            {"tol", options.tol},
            {"seed", options.seed}}},
          {"features", parts.features},
          {"training_rows", parts.training_rows},
          {"used", writer.add(parts.used)},
          {"mean", writer.add(parts.mean)},
          {"axes", describe(parts.axes, writer)},
          {"singular_values", writer.add(parts.singular_values)},
          {"variances", writer.add(parts.variances)},
          {"total_variance", parts.total_variance},
          {"summary", describe(parts.summary)}};
}

Scaling scaling_from(const Json& json, ContainerReader& reader) {
  Scaling scaling{scaling_type_named(json.at("type").get<std::string>()),
                  json.at("columns"),
                  reader.array<std::uint32_t>(json.at("features")),
                  reader.array<double>(json.at("shifts")),
                  reader.array<double>(json.at("divisors")),
                  json.value("drops_extra", false)};
  scaling.validate();
  return scaling;
}

Pca pca_from(const Json& json, ContainerReader& reader) {
  const Json& options = json.at("options");
  return Pca({.options = {.components = optional_from<std::size_t>(options.at("components")),
                          .variance_share = optional_from<double>(options.at("variance_share")),
                          .likeliest = options.at("likeliest"),
                          .centre = options.at("centre"),
                          .whiten = options.at("whiten"),
                          .solver = pca_solver_named(options.at("solver").get<std::string>()),
                          .tol = options.at("tol"),
                          .seed = options.at("seed")},
              .features = json.at("features"),
              .training_rows = json.at("training_rows"),
              .used = reader.array<std::uint32_t>(json.at("used")),
              .mean = reader.array<double>(json.at("mean")),
              .axes = matrix_from(json.at("axes"), reader),
              .singular_values = reader.array<double>(json.at("singular_values")),
              .variances = reader.array<double>(json.at("variances")),
              .total_variance = json.at("total_variance"),
              .summary = summary_from(json.at("summary"))});
}

}  // namespace

Json describe(const Step& step, ContainerWriter& writer) {
  return std::visit([&](const auto& kind) { return describe_step(kind, writer); }, step);
}

Step step_from(const Json& json, ContainerReader& reader) {
  const auto kind = json.at("kind").get<std::string>();
  if (kind == "scaling") return scaling_from(json, reader);
  if (kind == "pca") return pca_from(json, reader);
  if (kind != "polynomial") refuse_kind(kind);
  return Polynomial{json.at("columns"), json.at("degree"), json.at("interactions_only"),
                    json.at("constant")};
}

Json describe(const TextParts& parts, ContainerWriter& writer) {
  const TextOptions& options = parts.options;
  return {{"kind", "text"},
          {"options",
           {{"min_documents", options.min_documents},
            {"max_share", options.max_share},
            {"max_terms", or_null(options.max_terms)},
            {"sublinear", options.sublinear},
            {"stop_words", options.stop_words}}},
          {"training_rows", parts.training_rows},
          {"terms", parts.terms},
          {"idf", writer.add(parts.idf)}};
}

TextFeatures text_from(const Json& json, ContainerReader& reader) {
  const Json& options = json.at("options");
  return TextFeatures({.options = {.min_documents = options.at("min_documents"),
                                   .max_share = options.at("max_share"),
                                   .max_terms = optional_from<std::size_t>(options.at("max_terms")),
                                   .sublinear = options.at("sublinear"),
                                   .stop_words = options.at("stop_words")},
                       .training_rows = json.at("training_rows"),
                       .terms = json.at("terms"),
                       .idf = reader.array<double>(json.at("idf"))});
}

}  // namespace margent
