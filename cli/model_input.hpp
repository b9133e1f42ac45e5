// Reads new samples in the form that a saved model takes.
#pragma once

#include "input.hpp"

namespace margent::cli {

/// Documents for a model of text, a table or a LIBSVM file for one that was fitted without labels,
/// and otherwise a LIBSVM file. Throws `OptionError` for an option that does not suit that.
SampleFile read_input_for(const Model& model, const CommonArguments& common,
                          const TableArguments& table, bool need_labels);

}  // namespace margent::cli
