// What a model file says about a model as a whole. docs/model-file.md lists the fields.
#include "data/model_checks.hpp"
#include "io/descriptions.hpp"
#include "margent/files.hpp"

namespace margent {
namespace {

void read_learner(const Json& json, ContainerReader& reader, Model& model) {
  const auto kind = json.at("kind").get<std::string>();
  if (kind == "svm") {
    model.svm = svm_from(json, reader);
  } else if (kind == "linear") {
    model.linear = linear_from(json, reader);
  } else if (kind == "kmeans") {
    model.kmeans = kmeans_from(json, reader);
  } else if (kind == "neighbors") {
    model.neighbors = neighbors_from(json, reader);
  } else if (kind == "online") {
    throw DataError("this is the saved state of an online learner, and not a trained model");
  } else if (kind != "none") {
    refuse_kind(kind);
  }
}

}  // namespace

std::string to_bytes(const Model& model) {
  model.validate();
  ContainerWriter writer;
  Json json{{"steps", Json::array()},
            {"learner", {{"kind", "none"}}},
            {"class_names", model.class_names},
            {"feature_names", model.feature_names},
            {"notes", model.notes}};
  // As steps, these are refused by a version that does not know them, where a field is ignored.
  if (model.encoding) json["steps"].push_back(describe(model.encoding.parts()));
  if (model.text) json["steps"].push_back(describe(model.text->parts(), writer));
  for (const Step& step : model.steps) json["steps"].push_back(describe(step, writer));
  if (model.has_learner()) {
    json["learner"] =
        model.visit([&](const auto& learner) { return describe(learner.parts(), writer); });
  }
  if (!model.row_names.empty()) json["row_names"] = model.row_names;
  for (const auto& [first, row, line] : model.row_runs) {
    json["row_runs"].push_back({first, row, line});
  }
  return writer.finish(json);
}

Model model_from_bytes(std::string_view bytes) {
  return read_description([&] {
    ContainerReader reader(bytes);
    const Json& json = reader.description();
    Model model;
    read_learner(json.at("learner"), reader, model);
    for (const Json& step : json.at("steps")) {
      if (step.at("kind") == "text") {
        require_of_model(!model.text && model.steps.empty(), "text must be its first step");
        model.text = text_from(step, reader);
      } else if (step.at("kind") == "table") {
        require_of_model(!model.encoding && model.steps.empty(), "a table must be its first step");
        model.encoding = encoding_from(step);
      } else {
        model.steps.push_back(step_from(step, reader));
      }
    }
    json.at("class_names").get_to(model.class_names);
    json.at("feature_names").get_to(model.feature_names);
    json.at("notes").get_to(model.notes);
    model.row_names = json.value("row_names", model.row_names);
    for (const Json& run : json.value("row_runs", Json::array())) {
      model.row_runs.push_back({run.at(0), run.at(1), run.at(2)});
    }
    model.validate();
    return model;
  });
}

void save_model(const Model& model, const std::filesystem::path& path) {
  replace_file(path, to_bytes(model));
}

Model load_model(const std::filesystem::path& path) { return parse_file(path, model_from_bytes); }

}  // namespace margent
