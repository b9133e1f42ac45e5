#include "model_input.hpp"

#include "documents.hpp"
#include "number_table.hpp"
#include "output.hpp"

namespace margent::cli {

SampleFile read_input_for(const Model& model, const CommonArguments& common,
                          const TableArguments& table, bool need_labels) {
  if (model.text) {
    if (!table.ignore.empty()) throw OptionError("--ignore does not apply to a model of text");
    if (table.target && !need_labels) model.refuse("takes no labels, so --target does not apply");
    if (table.decimal && !(need_labels && predicts_quantities(model))) {
      throw OptionError(
          "for a model of text, --decimal applies only to the targets of a regression");
    }
    return read_documents_for(model, common, table, need_labels);
  }
  if (table.text || table.target || table.delimiter || table.plain) {
    throw OptionError("--text, --target, --delimiter and --plain apply only to a model of text");
  }
  if (model.kmeans || gives_coordinates(model)) return read_unlabelled(common, table, &model);
  if (table.describes_columns()) {
    model.refuse("reads LIBSVM files, and those have no columns to choose or describe");
  }
  return read_samples_for(model, common, need_labels);
}

}  // namespace margent::cli
