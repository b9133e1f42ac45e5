// A trained model in a table's terms: its input, its true answers and its rule.
#include "margent/table_model.hpp"

#include "base/message.hpp"
#include "table/categories.hpp"
#include "table/layout.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

/// `weights` are those of the column's own features.
RuleTerm term_of(const EncodedColumn& column, std::span<const double> weights) {
  const auto weight_of = [&](std::optional<std::size_t> feature) {
    return feature ? weights[*feature] : 0;
  };
  RuleTerm term{.name = column.name, .place = column.place, .type = column.type};
  const double mark = weight_of(feature_for_missing(column));
  if (column.type == ColumnType::text) {
    for (std::size_t c = 0; c < column.categories.size(); ++c) {
      term.categories.emplace_back(column.categories[c], weights[c]);
    }
    term.other = weight_of(feature_for_other(column));
    term.missing = mark;
    return term;
  }
  const bool is_date = column.type == ColumnType::date;
  term.weight = weights[0];
  if (is_date) term.origin = column.fill.value_or(0);
  if (column.fill) term.missing = mark + (is_date ? 0 : term.weight * *column.fill);
  return term;
}

}  // namespace

Encoding encoding_of(const Model& model) {
  if (model.encoding) return model.encoding;
  if (model.text) model.refuse("reads documents, and not the columns of a table");
  EncodingParts parts{.table_columns = model.features()};
  if (parts.table_columns == 0 || parts.table_columns > max_table_columns) {
    model.refuse(message("has ", parts.table_columns, " features, and a table has from 1 to ",
                         max_table_columns, " columns"));
  }
  for (std::size_t place = 0; place < parts.table_columns; ++place) {
    parts.columns.push_back(
        {model.feature_names.empty() ? "" : model.feature_names.at(place), place});
  }
  return Encoding(std::move(parts));
}

std::vector<double> Model::predict_table(const Table& table, const Execution& execution) const {
  const Matrix x = encoding_of(*this).apply(table);
  return predict(x.view(), execution);
}

Targets targets_for(const Model& model, const Column& column) {
  const PlacedColumn source{column};
  source.check(column.rows());
  Targets targets;
  const bool finds_outliers = model.svm && model.svm.parts().options.type == SvmType::one_class;
  const std::vector<double> classes = finds_outliers ? std::vector{-1.0, 1.0} : model.classes();
  if (classes.empty()) {
    const CellValues values(source, ColumnType::number, false);
    for (std::size_t row = 0; row < column.rows(); ++row) targets.y.push_back(values[row]);
    return targets;
  }
  std::vector<std::string> names = model.class_names;
  for (std::size_t c = names.size(); c < classes.size(); ++c) {
    names.push_back(shortest_text(classes[c]));
  }
  const NameIndex index(names);
  CategoryReader cells(column, index);
  for (Index row = 0; row < column.rows(); ++row) {
    const std::int32_t place = cells[row];
    targets.y.push_back(place >= 0 ? classes.at(place) : NAN);
    // Among numbers a dash is missing too, as it was in training.
    if (place == CategoryReader::unknown &&
        !(model.class_names.empty() && is_missing_number(column.cell(row)))) {
      targets.unknown.push_back(row);
    }
  }
  return targets;
}

std::vector<TableRule> rules_of(const Model& model) {
  const LinearModel linear = model.without_steps();
  const LinearParts& parts = linear.parts();
  if (parts.vectors.rows() > 0) throw OptionError("this model is not linear in its input");
  model.validate();
  const Encoding encoding = encoding_of(model);
  std::vector<TableRule> rules;
  RowBuffer buffer;
  for (std::size_t k = 0; k < parts.outputs.size(); ++k) {
    const Row row = parts.weights.view().row(k, buffer);
    std::vector<double> weights(encoding.features());
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      weights.at(row.column(entry)) = row.values[entry];
    }
    TableRule& rule = rules.emplace_back();
    rule.bias = parts.outputs[k].bias;
    std::span<const double> rest = weights;
    for (const EncodedColumn& column : encoding.parts().columns) {
      rule.terms.push_back(term_of(column, rest));
      rest = rest.subspan(column.features());
    }
  }
  return rules;
}

}  // namespace margent
