#include "tools/conversion.hpp"

#include "data/model_checks.hpp"

namespace margent {

bool HeaderNames::has(std::string_view name) const { return std::ranges::contains(names, name); }

void HeaderNames::require(std::initializer_list<std::string_view> needed) const {
  for (const std::string_view name : needed) {
    if (!has(name)) throw DataError(message("the header ends without a line for ", name));
  }
}

HeaderNames read_header(TextFile& file, std::string_view last,
                        const std::function<bool(std::string_view)>& read_line) {
  HeaderNames header;
  while (true) {
    file.require_line(message("the line '", last, "'"));
    const std::string_view name = file.word();
    if (name == last) return header;
    if (header.has(name)) throw DataError(message(name, " is given twice"));
    if (!read_line(name)) throw DataError(message("such a model has no line ", in_quotes(name)));
    header.names.push_back(name);
  }
}

void check_file_labels(std::span<const double> labels, bool classifies) {
  require_of_model(labels.empty() != classifies && labels.size() <= max_classes,
                   "a classifier needs labels, and other models have none");
  for (const double label : labels) {
    if (label != std::floor(label) || label < INT32_MIN || label > INT32_MAX) {
      throw DataError(message("LIBSVM's and LIBLINEAR's labels are whole numbers of 32 bits, got",
                              spaced({&label, 1})));
    }
  }
  std::vector<double> sorted(labels.begin(), labels.end());
  std::ranges::sort(sorted);
  require_of_model(rises(sorted), "a label is repeated");
}

void check_class_count(std::size_t classes, std::span<const double> labels) {
  require_of_model(classes == (labels.empty() ? 2 : labels.size()),
                   "nr_class does not match the labels");
}

RankedClasses::RankedClasses(std::span<const double> labels) : ranks(first_indices(labels.size())) {
  if (labels.size() == 1) {
    throw DataError(message("the model has only one class, and always predicts ", labels[0]));
  }
  std::ranges::sort(ranks, [&](Index a, Index b) { return labels[a] < labels[b]; });
  classes = gather(labels, ranks);
}

std::vector<Index> file_order(std::span<const double> classes, Indices ranks,
                              std::span<const double> label_order,
                              const std::function<bool(Index)>& has_weight) {
  std::vector<Index> order = first_indices(label_order.empty() ? classes.size() : 0);
  for (Index c = 0; label_order.empty() && c < ranks.size(); ++c) order[ranks[c]] = c;
  for (const double label : label_order) {
    const auto place = std::ranges::lower_bound(classes, label);
    if (place == classes.end() || *place != label) {
      throw OptionError(message("the model has no class ", label));
    }
    order.push_back(static_cast<Index>(place - classes.begin()));
  }
  std::erase_if(order, std::not_fn(has_weight));
  // A decision value of 0 goes to the file's second class, and here to the lower label.
  if (label_order.empty() && ranks.empty() && order.size() == 2) std::swap(order[0], order[1]);
  check_file_labels(gather(classes, order), !classes.empty());
  return order;
}

void check_exportable(const Model& model, std::string_view tool) {
  if (!model.svm && !model.linear) model.refuse(message("a ", tool, " file cannot hold"));
  if (model.text) {
    throw OptionError(
        message("a ", tool, " file cannot hold the terms of a model that reads text"));
  }
  if (model.encoding && !model.encoding.is_plain()) {
    throw OptionError(
        message("a ", tool, " file cannot hold a table's categories, dates or missing cells"));
  }
}

std::map<std::string, std::string> notes_of_import(std::string_view tool, int first_index) {
  return {{imported_note, std::string(tool)}, {first_index_note, std::to_string(first_index)}};
}

std::vector<double> noted_numbers(const Model& model, const std::string& name) {
  const auto note = model.notes.find(name);
  return note == model.notes.end() ? std::vector<double>() : numbers_in(note->second, name);
}

Matrix widened(const MatrixView& x, Indices rows, std::size_t columns) {
  RowBuffer all;
  RowBuffer buffer;
  std::vector<std::int64_t> starts{0};
  for (const Index i : rows) {
    const Row row = x.row(i, buffer);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (row.values[entry] == 0) continue;
      all.values.push_back(row.values[entry]);
      all.columns.push_back(static_cast<std::int32_t>(row.column(entry)));
    }
    starts.push_back(static_cast<std::int64_t>(all.values.size()));
  }
  return Matrix::sparse(std::move(all.values), std::move(all.columns), std::move(starts),
                        std::max(columns, x.columns()));
}

}  // namespace margent
