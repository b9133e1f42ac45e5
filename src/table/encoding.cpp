// Checks an encoding, and applies it.
#include "margent/encoding.hpp"

#include "data/model_checks.hpp"
#include "table/categories.hpp"
#include "table/layout.hpp"

namespace margent {

/// What is worked out once for each of an encoding's columns.
struct ColumnLayout {
  std::size_t first = 0;  ///< Its first feature.
  NameIndex names = {};   ///< To features, from that one.
  std::optional<std::size_t> other = {};
  std::optional<std::size_t> missing = {};
};

namespace {

ColumnLayout lay_out(const EncodedColumn& column, std::size_t first) {
  const bool is_text = column.type == ColumnType::text;
  require_of_model(is_text ? !column.fill && column.features() > 0 &&
                                 column.categories.size() + column.rare.size() <= max_categories
                           : column.categories.empty() && column.rare.empty() &&
                                 std::abs(column.fill.value_or(0)) <= max_magnitude &&
                                 (column.fill || !column.marks_missing),
                   "a column of text needs categories, and any other a finite value for a gap");
  ColumnLayout layout{first, NameIndex(column.categories), feature_for_other(column),
                      feature_for_missing(column)};
  for (const std::string& name : column.rare) layout.names.add(name, column.categories.size());
  return layout;
}

/// Takes features a row at a time, in rising order.
class FeatureRows {
 public:
  FeatureRows(std::size_t rows, std::size_t features, std::size_t columns)
      : features_(features), sparse_(features > std::max<std::size_t>(most_dense, 3 * columns)) {
    if (!sparse_) values_.resize(rows * features);
  }

  void set(std::size_t feature, double value) {
    if (!sparse_) {
      values_[rows_ * features_ + feature] = value;
    } else if (value != 0) {
      values_.push_back(value);
      indices_.push_back(static_cast<std::int32_t>(feature));
    }
  }

  void end_row() {
    ++rows_;
    if (sparse_) starts_.push_back(std::ssize(values_));
  }

  Matrix finish() && {
    return sparse_ ? Matrix::sparse(std::move(values_), std::move(indices_), std::move(starts_),
                                    features_)
                   : Matrix::dense(std::move(values_), rows_, features_);
  }

 private:
  /// Up to here, dense rows are as quick however few of their values are not zero.
  static constexpr std::size_t most_dense = 32;

  std::size_t features_;
  bool sparse_;
  std::size_t rows_ = 0;
  std::vector<double> values_;
  std::vector<std::int32_t> indices_;
  std::vector<std::int64_t> starts_{0};
};

/// Writes the features of one of a table's columns.
class ColumnEncoder {
 public:
  ColumnEncoder(const PlacedColumn& source, const EncodedColumn& column, const ColumnLayout& layout,
                Unseen* unseen)
      : source_(source), column_(column), layout_(layout), unseen_(unseen) {
    if (column.type == ColumnType::text) {
      categories_ = std::make_unique<CategoryReader>(source.column, layout.names);
    } else {
      values_.emplace(source, column.type, column.skips_words);
    }
  }

  void write(std::size_t row, FeatureRows& out) {
    const std::optional<std::size_t> mark = values_ ? write_value(row, out) : category_of(row);
    if (mark) out.set(layout_.first + *mark, 1);
  }

 private:
  // Each returns the 0/1 feature that is 1, if any is.

  std::optional<std::size_t> write_value(std::size_t row, FeatureRows& out) const {
    const double cell = (*values_)[row];
    const bool missing = std::isnan(cell);
    if (missing && !column_.fill) {
      source_.refuse(ColumnError::Fault::bad_cell,
                     "has no value, and this model cannot fill in a missing one", row);
    }
    const double value = missing ? *column_.fill : cell;
    const bool is_date = column_.type == ColumnType::date;
    out.set(layout_.first, is_date ? (value - column_.fill.value_or(0)) / seconds_per_day : value);
    return missing ? layout_.missing : std::nullopt;
  }

  std::optional<std::size_t> category_of(std::size_t row) {
    const std::int32_t place = (*categories_)[row];
    if (place >= 0) return place;
    if (place == CategoryReader::missing) return layout_.missing;
    if (unseen_ != nullptr && unseen_->cells++ == 0) unseen_->example = source_.column.cell(row);
    return layout_.other;
  }

  PlacedColumn source_;
  const EncodedColumn& column_;
  const ColumnLayout& layout_;
  Unseen* unseen_;
  std::optional<CellValues> values_;
  std::unique_ptr<CategoryReader> categories_;
};

}  // namespace

struct Encoding::State {
  EncodingParts parts;
  std::vector<ColumnLayout> layouts = {};
  std::size_t features = 0;

  /// Of the `chosen` rows, or of all.
  Matrix encode(const Table& table, std::span<const std::size_t> places,
                std::optional<Indices> chosen, std::vector<Unseen>* unseen) const {
    const std::size_t all = table.columns[places[0]].rows();
    if (chosen && !chosen->empty() && std::ranges::max(*chosen) >= all) {
      throw DataError(message("the table has no row ", std::ranges::max(*chosen)));
    }
    if (unseen != nullptr) unseen->resize(places.size());
    std::vector<ColumnEncoder> encoders;
    encoders.reserve(places.size());
    for (std::size_t c = 0; c < places.size(); ++c) {
      const PlacedColumn source{table.columns[places[c]], places[c]};
      source.check(all);
      encoders.emplace_back(source, parts.columns[c], layouts[c],
                            unseen != nullptr ? &(*unseen)[c] : nullptr);
    }
    const std::size_t rows = chosen ? chosen->size() : all;
    FeatureRows out(rows, features, places.size());
    for (std::size_t i = 0; i < rows; ++i) {
      for (ColumnEncoder& encoder : encoders) encoder.write(chosen ? (*chosen)[i] : i, out);
      out.end_row();
    }
    return std::move(out).finish();
  }
};

std::size_t EncodedColumn::features() const {
  const std::size_t own = type == ColumnType::text ? categories.size() + (rare.empty() ? 0 : 1) : 1;
  return own + (marks_missing ? 1 : 0);
}

Encoding::Encoding(EncodingParts parts) {
  const auto state = std::make_shared<State>(std::move(parts));
  const EncodingParts& given = state->parts;
  require_of_model(!given.columns.empty() && given.table_columns <= max_table_columns &&
                       given.target_place.value_or(0) < given.table_columns,
                   "it must use a column of a table that is within the limits");
  std::size_t next = 0;
  for (const EncodedColumn& column : given.columns) {
    require_of_model(column.place >= next && column.place < given.table_columns &&
                         column.place != given.target_place,
                     "its columns must be in the order of their table, without the target");
    next = column.place + 1;
    state->layouts.push_back(lay_out(column, state->features));
    state->features += column.features();
    require_of_model(state->features <= max_columns, "its columns give too many features");
  }
  state_ = state;
}

const EncodingParts& Encoding::parts() const {
  if (!state_) throw Error("the encoding is empty");
  return state_->parts;
}

std::size_t Encoding::features() const { return state_ ? state_->features : 0; }

bool Encoding::is_plain() const {
  return std::ranges::all_of(parts().columns, [](const EncodedColumn& column) {
    return column.type == ColumnType::number && !column.marks_missing;
  });
}

std::vector<std::string> Encoding::feature_names() const {
  std::vector<std::string> names;
  for (const EncodedColumn& column : parts().columns) {
    const std::string name = column.name.empty() ? column_label({}, column.place) : column.name;
    if (column.type != ColumnType::text) names.push_back(name);
    for (const std::string& category : column.categories) {
      names.push_back(message(name, '=', category));
    }
    if (!column.rare.empty()) names.push_back(name + "=(rare)");
    if (column.marks_missing) names.push_back(name + "=(missing)");
  }
  return names;
}

Matrix Encoding::apply(const Table& table, std::vector<Unseen>* unseen) const {
  const std::vector<std::size_t> places = locate(table);
  return state_->encode(table, places, {}, unseen);
}

Matrix Encoding::apply_to_rows(const Table& table, std::span<const std::uint32_t> rows) const {
  const std::vector<std::size_t> places = locate(table);
  return state_->encode(table, places, rows, nullptr);
}

}  // namespace margent
