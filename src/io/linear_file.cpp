// What a model file says about a linear model. docs/model-file.md lists the fields.
#include "io/descriptions.hpp"
#include "margent/linear_fields.hpp"

namespace margent {
namespace {

template <class T>
Json field_json(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else {
    return value;
  }
}
Json field_json(const std::optional<double>& value) { return or_null(value); }
Json field_json(const Kernel& kernel) {
  return {{"type", name_of(kernel.type)},
          {"gamma", or_null(kernel.gamma)},
          {"degree", kernel.degree},
          {"coef0", kernel.coef0}};
}

template <class T>
void read_field(const Json& json, T& value) {
  if constexpr (std::is_enum_v<T>) {
    read_name(json.get<std::string>(), value);
  } else {
    json.get_to(value);
  }
}
void read_field(const Json& json, std::optional<double>& value) {
  value = optional_from<double>(json);
}
void read_field(const Json& json, Kernel& kernel) {
  kernel = {kernel_type_named(json.at("type").get<std::string>()),
            optional_from<double>(json.at("gamma")), json.at("degree"), json.at("coef0")};
}

LinearMethod method_from(const Json& json) {
  const auto name = json.at("model").get<std::string>();
  std::optional<LinearMethod> method = linear_method_named(name);
  if (!method) {
    throw DataError(message("this margent does not know the model '", name, "'; upgrade margent"));
  }
  std::visit(
      [&]<class Options>(Options& options) {
        for_each_field<Options>([&](const char* field, auto member) {
          const Json& given = json.at("options");
          if (given.contains(field)) read_field(given[field], options.*member);
        });
      },
      *method);
  return *method;
}

Json describe_output(const LinearOutput& output, ContainerWriter& writer) {
  Json json{{"bias", output.bias},
            {"summary", describe(output.summary)},
            {"alpha", output.alpha},
            {"updates", output.updates},
            {"mistakes", output.mistakes},
            {"votes", writer.add(output.votes)},
            {"updated_rows", writer.add(output.updated_rows)},
            {"path", writer.add(output.path)}};
  if (const auto& novikoff = output.novikoff) {
    json["novikoff"] = {
        {"radius", novikoff->radius}, {"margin", novikoff->margin}, {"bound", novikoff->bound}};
  }
  return json;
}

LinearOutput output_from(const Json& json, ContainerReader& reader) {
  LinearOutput output{json.at("bias"),
                      summary_from(json.at("summary")),
                      json.at("alpha"),
                      json.at("updates"),
                      json.at("mistakes"),
                      reader.array<double>(json.at("votes")),
                      std::nullopt,
                      reader.array<std::uint32_t>(json.at("updated_rows")),
                      reader.array<double>(json.at("path"))};
  if (json.contains("novikoff")) {
    const Json& novikoff = json["novikoff"];
    output.novikoff =
        Novikoff{novikoff.at("radius"), novikoff.at("margin"), number_from(novikoff.at("bound"))};
  }
  return output;
}

}  // namespace

Json describe(const LinearParts& parts, ContainerWriter& writer) {
  Json json{{"kind", "linear"},
            {"model", name_of(parts.method)},
            {"features", parts.features},
            {"training_rows", parts.training_rows},
            {"classes", parts.classes},
            {"weights", describe(parts.weights, writer)},
            {"vectors", describe(parts.vectors, writer)},
            {"summary", describe(parts.summary)},
            {"visits", parts.visits},
            {"longest_row", parts.longest_row},
            {"largest_target", parts.largest_target},
            {"rank", or_null(parts.rank)}};
  std::visit(
      [&]<class Options>(const Options& options) {
        for_each_field<Options>([&](const char* field, auto member) {
          json["options"][field] = field_json(options.*member);
        });
      },
      parts.method);
  if (!parts.class_ranks.empty()) json["class_ranks"] = parts.class_ranks;
  for (const LinearOutput& output : parts.outputs) {
    json["outputs"].push_back(describe_output(output, writer));
  }
  return json;
}

LinearModel linear_from(const Json& json, ContainerReader& reader) {
  LinearParts parts;
  parts.method = method_from(json);
  json.at("features").get_to(parts.features);
  json.at("training_rows").get_to(parts.training_rows);
  json.at("classes").get_to(parts.classes);
  parts.class_ranks = json.value("class_ranks", parts.class_ranks);
  parts.weights = matrix_from(json.at("weights"), reader);
  parts.vectors = matrix_from(json.at("vectors"), reader);
  parts.summary = summary_from(json.at("summary"));
  json.at("visits").get_to(parts.visits);
  parts.longest_row = number_from(json.at("longest_row"));
  parts.largest_target = number_from(json.at("largest_target"));
  parts.rank = optional_from<std::size_t>(json.at("rank"));
  for (const Json& output : json.at("outputs")) {
    parts.outputs.push_back(output_from(output, reader));
  }
  return LinearModel(std::move(parts));
}

}  // namespace margent
