// Sets out a tally for each of a model's values, and has the right voters fill them.
#include "margent/explain.hpp"

#include "explain/voters.hpp"
#include "margent/roles.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

/// With their labels, and nothing else.
std::vector<Tally> blank_tallies(const Model& model, std::size_t targets) {
  const std::vector<double>& classes = model.classes();
  std::vector<Tally> tallies(classes.empty() ? targets : 0);
  if (model.svm || (model.linear && model.linear.parts().outputs.size() == 1)) {
    for_each_pair(classes.size(), [&](std::size_t, std::size_t first, std::size_t second) {
      tallies.push_back({classes[second], classes[first]});
    });
  } else {
    for (const double label : classes) tallies.push_back({label});
  }
  return tallies;
}

/// With their predictions and, unless it is a vote of neighbours, their values.
std::vector<Explanation> set_out(const Model& model, const MatrixView& x,
                                 const Execution& execution) {
  const Vector predictions = model.predict(x, execution);
  const Vector values = model.neighbors ? Vector() : model.decision_values(x, execution);
  const std::size_t targets = predictions.size() / std::max<std::size_t>(x.rows(), 1);
  std::vector explanations(x.rows(), Explanation{.tallies = blank_tallies(model, targets)});
  for (std::size_t i = 0; i < x.rows(); ++i) {
    explanations[i].prediction = predictions[i * targets];
    std::vector<Tally>& tallies = explanations[i].tallies;
    for (std::size_t k = 0; k < tallies.size() && !values.empty(); ++k) {
      tallies[k].value = values[i * tallies.size() + k];
    }
  }
  return explanations;
}

/// `data` has been through the steps, or is null.
std::vector<Explanation> explain_with(const Model& model, const MatrixView& x,
                                      const TrainingData* data, const Execution& execution) {
  std::vector<Explanation> explanations = set_out(model, x, execution);
  if (explanations.empty()) return explanations;
  const std::optional<Matrix> prepared = model.prepare(x, execution);
  const MatrixView seen = prepared ? prepared->view() : x;
  Executor executor(execution);
  const bool has_kernel = model.kernel().type != KernelType::linear;
  if (model.svm) {
    add_support_votes(model.svm.parts(), seen, explanations, executor);
  } else if (model.neighbors) {
    if (data != nullptr) check_held_rows(model.neighbors.parts(), *data);
    add_neighbor_votes(model.neighbors, seen, explanations, executor);
  } else if (has_kernel) {
    add_kernel_votes(model.linear.parts(), seen, explanations, executor);
  } else if (data != nullptr) {
    add_row_votes(model.linear, *data, seen, explanations, executor);
  } else {
    add_feature_votes(model, x, explanations, executor);
  }
  for (Explanation& explanation : explanations) {
    for (Tally& tally : explanation.tallies) {
      for (Vote& vote : tally.votes) {
        if (data != nullptr && !data->y.empty() && std::isnan(vote.label)) {
          vote.label = data->y[vote.index];
        }
      }
      tally.rank();
    }
    executor.checkpoint();
  }
  return explanations;
}

/// Whether each training row is one that the model holds.
std::vector<bool> rows_held(const Model& model, std::size_t count) {
  std::vector<bool> held(count, bool(model.neighbors));
  if (model.svm) {
    for (const Index row : model.svm.parts().support_rows) held.at(row) = true;
  } else if (model.linear && model.kernel().type != KernelType::linear) {
    held.flip();
  }
  return held;
}

}  // namespace

void check_votes(const Model& model) {
  model.validate();
  if (!model.has_learner() || model.kmeans) model.refuse("does not predict by a vote of its rows");
}

std::vector<Explanation> explain(const Model& model, const MatrixView& x,
                                 const Execution& execution) {
  check_votes(model);
  return explain_with(model, x, nullptr, execution);
}

std::vector<Explanation> explain(const Model& model, const MatrixView& x, const TrainingData& data,
                                 const Execution& execution) {
  check_votes(model);
  if (model.neighbors && model.neighbors.parts().y.empty()) model.refuse("has no targets");
  if (model.svm) roles_of(model, data, execution);  // That checks every row.
  return explain_with(model, x, &PreparedData(model, data, execution).get(), execution);
}

void note_origins(Model& model, std::span<const std::uint32_t> rows,
                  std::span<const std::size_t> lines) {
  const std::vector<bool> held = rows_held(model, lines.size());
  model.row_runs.clear();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!held[i]) continue;
    const RowRun own{i, rows.empty() ? i : rows[i], lines[i]};
    const std::optional<RowRun> implied = origin_of(model, i);
    if (!implied || implied->row != own.row || implied->line != own.line) {
      model.row_runs.push_back(own);
    }
  }
}

std::optional<RowRun> origin_of(const Model& model, std::uint64_t training_row) {
  const auto next = std::ranges::upper_bound(model.row_runs, training_row, {}, &RowRun::first);
  if (next == model.row_runs.begin()) return std::nullopt;
  const auto [first, row, line] = *std::prev(next);
  return RowRun{training_row, row + (training_row - first), line + (training_row - first)};
}

}  // namespace margent
