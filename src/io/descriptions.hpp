// How a model file describes what several parts of a model have, and who describes each part.
#pragma once

#include <cmath>

#include "io/container.hpp"
#include "margent/model.hpp"

namespace margent {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class T>
std::optional<T> optional_from(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

/// JSON has no infinity, and writes it as null.
inline double number_from(const Json& json) {
  return optional_from<double>(json).value_or(HUGE_VAL);
}

inline Json describe(const FitSummary& summary) {
  return {{"reason", name_of(summary.reason)},
          {"iterations", summary.iterations},
          {"objective", summary.objective},
          {"gap", summary.gap}};
}

inline FitSummary summary_from(const Json& json) {
  return {stop_reason_named(json.at("reason").get<std::string>()), json.at("iterations"),
          number_from(json.at("objective")), number_from(json.at("gap"))};
}

inline Json describe(const Matrix& matrix, ContainerWriter& writer) {
  Json json{{"rows", matrix.rows()},
            {"columns", matrix.columns()},
            {"values", writer.add(matrix.values())}};
  if (matrix.is_sparse()) {
    json["indices"] = writer.add(matrix.indices());
    json["row_starts"] = writer.add(matrix.row_starts());
  }
  return json;
}

inline Matrix matrix_from(const Json& json, ContainerReader& reader) {
  std::vector<double> values = reader.array<double>(json.at("values"));
  if (!json.contains("indices")) {
    return Matrix::dense(std::move(values), json.at("rows"), json.at("columns"));
  }
  return Matrix::sparse(std::move(values), reader.array<std::int32_t>(json.at("indices")),
                        reader.array<std::int64_t>(json.at("row_starts")), json.at("columns"));
}

[[noreturn]] inline void refuse_kind(std::string_view kind) {
  throw DataError(message("the model has a part of kind '", kind,
                          "', which this margent does not know; upgrade margent"));
}

Json describe(const EncodingParts& parts);
Json describe(const TextParts& parts, ContainerWriter& writer);
Json describe(const Step& step, ContainerWriter& writer);
Json describe(const SvmParts& parts, ContainerWriter& writer);
Json describe(const LinearParts& parts, ContainerWriter& writer);
Json describe(const KMeansParts& parts, ContainerWriter& writer);
Json describe(const NeighborsParts& parts, ContainerWriter& writer);

Encoding encoding_from(const Json& json);
TextFeatures text_from(const Json& json, ContainerReader& reader);
Step step_from(const Json& json, ContainerReader& reader);
SvmModel svm_from(const Json& json, ContainerReader& reader);
LinearModel linear_from(const Json& json, ContainerReader& reader);
KMeansModel kmeans_from(const Json& json, ContainerReader& reader);
NeighborsModel neighbors_from(const Json& json, ContainerReader& reader);

}  // namespace margent
