// What a model file says about a table's columns. docs/model-file.md lists the fields.
#include "io/descriptions.hpp"

namespace margent {

Json describe(const EncodingParts& parts) {
  Json columns = Json::array();
  for (const EncodedColumn& column : parts.columns) {
    columns.push_back({{"name", column.name},
                       {"place", column.place},
                       {"type", name_of(column.type)},
                       {"fill", or_null(column.fill)},
                       {"marks_missing", column.marks_missing},
                       {"skips_words", column.skips_words},
                       {"categories", column.categories},
                       {"rare", column.rare}});
  }
  return {{"kind", "table"},
          {"columns", std::move(columns)},
          {"table_columns", parts.table_columns},
          {"target_place", or_null(parts.target_place)},
          {"target_name", parts.target_name}};
}

Encoding encoding_from(const Json& json) {
  const std::array types{name_of(ColumnType::number), name_of(ColumnType::date),
                         name_of(ColumnType::text)};
  EncodingParts parts{.table_columns = json.at("table_columns"),
                      .target_place = optional_from<std::size_t>(json.at("target_place")),
                      .target_name = json.at("target_name")};
  for (const Json& column : json.at("columns")) {
    parts.columns.push_back({.name = column.at("name"),
                             .place = column.at("place"),
                             .type = enumerator_named<ColumnType>(
                                 "a column's type", types, column.at("type").get<std::string>()),
                             .fill = optional_from<double>(column.at("fill")),
                             .marks_missing = column.at("marks_missing"),
                             .skips_words = column.at("skips_words"),
                             .categories = column.at("categories"),
                             .rare = column.at("rare")});
  }
  return Encoding(std::move(parts));
}

}  // namespace margent
