// margent train --tune: the options of the search, and what is kept and shown of it.
#pragma once

#include "output.hpp"
#include "train_options.hpp"

namespace margent::cli {

/// Throws `OptionError` if the model cannot be tuned, or an option does not suit the search.
TuningOptions tuning_options_from(const TrainArguments& arguments, const TrainOptions& options);

struct SearchResult {
  Tuning tuning;
  Report trials;  ///< As --json lists them.
};

/// Searches, makes `options` the choice, and notes the scores in `model`.
SearchResult search_settings(const TrainArguments& arguments, const TrainingData& data,
                             const Preparation& prepare, TrainOptions& options, Model& model);

/// Adds to the model's notes all that `describe_tuning` shows.
void remember_tuning(const Tuning& tuning, const TuningOptions& options, Model& model);
/// Null, unless the model was tuned.
Report describe_tuning(const Model& model);
/// That, as a table to read.
std::string tuning_text(const Report& tuning);

}  // namespace margent::cli
