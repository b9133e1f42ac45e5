#include "answers.hpp"

#include "output.hpp"

namespace margent::cli {
namespace {

std::size_t count_outputs(const Model& model) {
  return model.linear ? model.linear.parts().outputs.size() : model.svm.parts().machines.size();
}

std::vector<std::string> decision_names(const Model& model) {
  if (count_outputs(model) == 1) return {"decision"};
  const std::size_t classes = model.classes().size();
  std::vector<std::string> names;
  for (std::size_t k = 0; model.linear && k < count_outputs(model); ++k) {
    names.push_back("decision_" + (classes > 0 ? class_text(model, k) : std::to_string(k + 1)));
  }
  for (std::size_t first = 0; model.svm && first < classes; ++first) {
    for (std::size_t second = first + 1; second < classes; ++second) {
      names.push_back(
          fmt::format("decision_{}_over_{}", class_text(model, second), class_text(model, first)));
    }
  }
  return names;
}

/// Leaves the first target of each row in `predictions`.
Extra take_further_targets(std::size_t targets, std::vector<double>& predictions) {
  Extra extra{"further_predictions", {}, {}};
  for (std::size_t k = 2; k <= targets; ++k) extra.names.push_back(fmt::format("prediction_{}", k));
  std::vector<double> firsts;
  for (std::size_t at = 0; at < predictions.size(); ++at) {
    (at % targets == 0 ? firsts : extra.values).push_back(predictions[at]);
  }
  predictions = std::move(firsts);
  return extra;
}

/// rows × outputs: the learner's predictions, or else what the steps give.
std::vector<double> answers_for(const Model& model, const MatrixView& x,
                                const Execution& execution) {
  if (!gives_coordinates(model)) return model.predict(x, execution);
  std::optional<Matrix> prepared = model.prepare(x, execution);
  if (!prepared || prepared->is_sparse()) model.refuse("gives neither predictions nor coordinates");
  return std::move(*prepared).release_values();
}

std::vector<Extra> extras_for(const PredictArguments& arguments, const Model& model,
                              const MatrixView& x, const Execution& execution) {
  const std::size_t classes = model.classes().size();
  std::vector<Extra> extras;
  if (arguments.probability) {
    Extra& extra =
        extras.emplace_back(Extra{"probabilities", {}, model.probabilities(x, execution)});
    for (std::size_t c = 0; c < classes; ++c) {
      extra.names.push_back("probability_" + class_text(model, c));
    }
  }
  if (arguments.decision_values) {
    Extra& extra =
        extras.emplace_back(Extra{"decision_values", {}, model.decision_values(x, execution)});
    extra.names = decision_names(model);
  }
  if (arguments.radius) {
    if (!model.linear) throw OptionError("--radius needs a linear classifier");
    extras.push_back({"radii", {"radius"}, model.without_steps().certified_radii(x, execution)});
  }
  return extras;
}

}  // namespace

ChunkAnswers answer(const PredictArguments& arguments, const Model& model, const Chunk& chunk,
                    bool as_lists) {
  const ProgressLine progress(arguments.common, "predicting " + chunk.place_of(0));
  ChunkAnswers answers;
  chunk.with_locations([&] {
    answers.extras = extras_for(arguments, model, chunk.x.view(), progress.execution());
    answers.predictions = answers_for(model, chunk.x.view(), progress.execution());
  });
  const std::size_t width = answers.predictions.size() / chunk.x.rows();
  if (width > 1 && !as_lists) {
    answers.extras.insert(answers.extras.begin(), take_further_targets(width, answers.predictions));
  }
  return answers;
}

}  // namespace margent::cli
