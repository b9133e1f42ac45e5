#include "model_input.hpp"

#include "describe_plan.hpp"
#include "documents.hpp"
#include "text_labels.hpp"

namespace margent::cli {
namespace {

void check_options_for_text(const Model& model, const TableArguments& table, bool need_labels) {
  if (!table.ignore.empty()) throw OptionError("--ignore does not apply to a model of text");
  if (table.dates) throw OptionError("--dates does not apply to a model of text");
  if (table.decimal && !(need_labels && model.predicts_quantities())) {
    throw OptionError("for a model of text, --decimal applies only to the targets of a regression");
  }
}

Table without(Table table, const std::vector<bool>& hidden) {
  Table shown;
  for (std::size_t place = 0; place < hidden.size(); ++place) {
    if (!hidden[place]) shown.columns.push_back(std::move(table.columns[place]));
  }
  return shown;
}

}  // namespace

ModelInput::ModelInput(const Model& model, const CommonArguments& common,
                       const TableArguments& table, bool need_labels,
                       const std::vector<std::string>& keep)
    : model_(model), common_(common) {
  if (table.target && !need_labels) model.refuse("takes no labels, so --target does not apply");
  if (model.text) {
    if (!keep.empty()) {
      throw OptionError(
          "--keep does not apply to a model of text, whose output has each line's number");
    }
    check_options_for_text(model, table, need_labels);
    documents_ = Chunk{read_documents_for(model, common, table, need_labels)};
    return;
  }
  if (table.text || table.plain) {
    throw OptionError("--text and --plain apply only to a model of text");
  }
  // Lone numbers are labels to a model that learned from such a file.
  const bool may_be_one_column = model.encoding ? model.encoding.parts().columns.size() == 1
                                                : model.features() == 1 && !need_labels;
  if (!file_.emplace(common, table).is_libsvm(may_be_one_column)) {
    open_table(need_labels, keep);
    return;
  }
  if (!keep.empty()) throw OptionError("--keep needs a table, and this is a LIBSVM file");
  if (model.encoding && !model.encoding.is_plain()) {
    throw DataError(name_of_input(common.data) +
                    ": this is a LIBSVM file, and the model needs a table with its columns");
  }
  libsvm_.emplace(model, common, need_labels, file_->take());
}

void ModelInput::open_table(bool need_labels, const std::vector<std::string>& keep) {
  if (model_.kernel().type == KernelType::precomputed ||
      (!model_.encoding && model_.features() > max_table_columns)) {
    throw DataError(name_of_input(common_.data) +
                    ": the model needs a LIBSVM file, and this is none");
  }
  encoding_ = encoding_of(model_);
  const Table& header = table_.emplace(*file_, &model_).header();
  if (need_labels) table_->leave_out_sums();
  const TableArguments& arguments = file_->arguments();
  hidden_.resize(header.columns.size());
  for (const std::string& name : arguments.ignore) {
    hidden_[column_for("--ignore", name, header, common_.data)] = true;
  }
  if (arguments.target) {
    target_ = column_for("--target", *arguments.target, header, common_.data);
    hidden_[*target_] = true;
  }
  for (const std::string& name : keep) {
    table_->keep(column_for("--keep", name, header, common_.data));
  }
  naming(common_.data, [&] { choose_columns(need_labels); });
}

void ModelInput::choose_columns(bool need_labels) {
  const Table shown = without(table_->header(), hidden_);
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < hidden_.size(); ++place) {
    table_->set(place, Reading::skip);
    if (!hidden_[place]) places.push_back(place);
  }
  const EncodingParts& parts = encoding_.parts();
  if (need_labels && !target_) {
    const std::optional<std::size_t> found = encoding_.locate_target(shown);
    if (!found) {
      const std::string lack = parts.target_name.empty()
                                   ? ""
                                   : "there is no column " + in_quotes(parts.target_name) + "; ";
      throw DataError(lack + "name the column of true answers with --target");
    }
    target_ = places[*found];
  }
  is_read_.resize(hidden_.size());
  if (target_) is_read_[*target_] = true;
  if (target_) table_->set(*target_, model_.class_names.empty() ? Reading::infer : Reading::text);
  try {
    const std::vector<std::size_t> found = encoding_.locate(shown);
    for (std::size_t i = 0; i < found.size(); ++i) {
      is_read_[places[found[i]]] = true;
      const bool is_text = parts.columns[i].type == ColumnType::text;
      table_->set(places[found[i]], is_text ? Reading::text : Reading::infer);
    }
  } catch (const ColumnError& error) {
    const bool by_position = !shown.has_header() || parts.columns[0].name.empty();
    if (!by_position || shown.columns.size() <= parts.columns.size()) throw;
    throw DataError(std::string(error.what()) + "; leave the others out with --ignore");
  }
}

std::optional<Chunk> ModelInput::next_of_table() {
  TableFile rows;
  if (!table_->next(rows)) {
    note_unseen();
    return std::nullopt;
  }
  Chunk chunk;
  if (target_) chunk.target = rows.table.columns[*target_];
  chunk.x = rows.with_locations(
      [&] { return encoding_.apply(without(std::move(rows.table), hidden_), &unseen_); });
  chunk.name = rows.name;
  chunk.lines = std::move(rows.lines);
  chunk.kept = std::move(rows.kept);
  return chunk;
}

void ModelInput::note_unseen() const {
  for (std::size_t i = 0; i < unseen_.size(); ++i) {
    if (unseen_[i].cells == 0) continue;
    const EncodedColumn& column = encoding_.parts().columns[i];
    note(common_,
         fmt::format("{} has categories that training did not, such as {}; those cells ({}) count "
                     "as {}",
                     column_label(column.name, column.place), in_quotes(unseen_[i].example),
                     unseen_[i].cells,
                     column.rare.empty() ? "none of the known ones" : "a rare one"));
  }
}

void ModelInput::keep_an_unused_column() {
  if (!table_) return;
  if (const auto unused = std::ranges::find(is_read_, false); unused != is_read_.end()) {
    table_->keep(unused - is_read_.begin());
  }
}

Column labels_in(const Model& model, Chunk& chunk) {
  if (chunk.target) return std::move(*chunk.target);
  if (model.text) return Column::text("", chunk.labels);
  const auto is_word = [](const std::string& name) { return !parse<double>(name); };
  if (const auto word = std::ranges::find_if(model.class_names, is_word);
      word != model.class_names.end()) {
    throw DataError(fmt::format(
        "the model has classes with names, such as '{}', and these labels are numbers", *word));
  }
  return Column::numbers("", chunk.y);
}

void take_quantities(const Model& model, const TableArguments& table, Chunk& chunk) {
  if (model.text) read_quantities(table, chunk);
  if (chunk.target) chunk.y = targets_for(model, *chunk.target).y;
  chunk.y.resize(chunk.x.rows(), NAN);
}

std::optional<Chunk> ModelInput::next() {
  if (table_) return next_of_table();
  if (!libsvm_) return std::exchange(documents_, std::nullopt);
  std::optional<SampleFile> samples = libsvm_->next();
  if (!samples) return std::nullopt;
  return Chunk{std::move(*samples)};
}

}  // namespace margent::cli
