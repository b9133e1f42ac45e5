// The votes of the training rows that a model holds.
#include "data/dense_reader.hpp"
#include "data/model_checks.hpp"
#include "explain/origin.hpp"
#include "explain/voters.hpp"
#include "kernel/expansion.hpp"

namespace margent {
namespace {

/// The rows of x × the vectors, which are these training rows.
Vector likenesses(const MatrixView& x, const Matrix& vectors, Indices rows, const Kernel& kernel,
                  Executor& executor) {
  if (kernel.type != KernelType::precomputed) {
    return kernel_values(x, vectors.view(), kernel, executor);
  }
  Vector values;
  DenseReader reader;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const std::span<const double> given = reader.read(x, i);
    for (const Index row : rows) values.push_back(row < given.size() ? given[row] : 0);
  }
  return values;
}

/// The training row behind each column of a kernel perceptron's weights.
std::vector<Index> rows_of_vectors(const LinearParts& parts) {
  if (parts.vectors.rows() == 0) return first_indices(parts.features);
  std::vector<Index> voters = first_indices(parts.training_rows);
  std::erase_if(voters, [&](Index row) {
    return std::ranges::all_of(parts.outputs, [&](const LinearOutput& output) {
      return output.votes.empty() || output.votes[row] == 0;
    });
  });
  // The first vector is kept even if it has no vote.
  if (voters.size() + 1 == parts.vectors.rows()) voters.insert(voters.begin(), 0);
  require_of_model(voters.size() == parts.vectors.rows(), "its votes do not match its vectors");
  return voters;
}

}  // namespace

void add_support_votes(const SvmParts& parts, const MatrixView& x, Explanations explanations,
                       Executor& executor) {
  const Vector labels = labels_of_vectors(parts);
  const Kernel& kernel = parts.options.kernel;
  const bool can_move =
      kernel.type == KernelType::linear && parts.options.type != SvmType::one_class;
  const std::optional<Origin> origin =
      can_move ? far_origin(parts.support_vectors.view()) : std::nullopt;
  const Matrix moved = origin ? origin->move.apply(parts.support_vectors.view()) : Matrix();
  const Vector values =
      origin ? kernel_values(origin->move.apply(x).view(), moved.view(), kernel, executor)
             : likenesses(x, parts.support_vectors, parts.support_rows, kernel, executor);
  const Vector at_origin =
      origin ? kernel_values(origin->point.view(), moved.view(), kernel, executor) : Vector();
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t m = 0; m < parts.machines.size(); ++m) {
      const Machine& machine = parts.machines[m];
      Tally& tally = explanations[i].tallies[m];
      tally.bias = machine.bias;
      tally.votes.reserve(machine.vectors.size());
      for (std::size_t at = 0; at < machine.vectors.size(); ++at) {
        const Index v = machine.vectors[at];
        tally.votes.push_back({parts.support_rows[v], machine.coefficients[at],
                               values[i * labels.size() + v], labels[v]});
        if (origin) tally.bias += machine.coefficients[at] * at_origin[v];
      }
      if (origin) tally.settle();
    }
    executor.checkpoint();
  }
}

void add_kernel_votes(const LinearParts& parts, const MatrixView& x, Explanations explanations,
                      Executor& executor) {
  const std::vector<Index> rows = rows_of_vectors(parts);
  const Vector values =
      likenesses(x, parts.vectors, rows, std::get<StepwiseOptions>(parts.method).kernel, executor);
  DenseReader reader;
  for (std::size_t k = 0; k < parts.outputs.size(); ++k) {
    const std::span<const double> weights = reader.read(parts.weights.view(), k);
    for (std::size_t i = 0; i < x.rows(); ++i) {
      Tally& tally = explanations[i].tallies[k];
      tally.bias = parts.outputs[k].bias;
      for (std::size_t v = 0; v < rows.size(); ++v) {
        if (weights[v] == 0) continue;
        tally.votes.push_back({rows[v], weights[v], values[i * rows.size() + v],
                               (weights[v] > 0 ? tally.positive : tally.negative).value_or(NAN)});
      }
    }
  }
}

void add_neighbor_votes(const NeighborsModel& model, const MatrixView& x, Explanations explanations,
                        Executor& executor) {
  const NeighborsParts& parts = model.parts();
  const Nearest found = model.nearest(x, parts.options.neighbors, executor.execution());
  const Vector votes =
      parts.options.by_distance ? found.votes_by_distance() : Vector(found.rows.size(), 1);
  const bool classifies = !parts.classes.empty();
  const Vector values =
      classifies ? model.probabilities(found, votes) : model.predict(found, votes);
  for (std::size_t i = 0; i < x.rows(); ++i) {
    std::vector<Tally>& tallies = explanations[i].tallies;
    const std::span<const double> own = piece_of(std::span(votes), i, found.count);
    const double total = std::reduce(own.begin(), own.end());
    for (std::size_t k = 0; k < tallies.size(); ++k) {
      tallies[k].value = values[i * tallies.size() + k];
      for (std::size_t at = i * found.count; at < (i + 1) * found.count; ++at) {
        const auto row = static_cast<std::size_t>(found.rows[at]);
        const double y = parts.y[(classifies ? 0 : k * parts.training_rows) + row];
        if (classifies && y != tallies[k].positive) continue;
        tallies[k].votes.push_back(
            {row, votes[at] / total, classifies ? 1 : y, y, found.distances[at]});
      }
    }
  }
}

}  // namespace margent
