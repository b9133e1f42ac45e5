#include "tuning/held_out_votes.hpp"

#include "svm/voting.hpp"

namespace margent {

std::vector<std::vector<double>> vote_together(const MatrixView& x, Indices rows,
                                               const Kernel& kernel,
                                               const std::vector<double>& classes,
                                               std::span<const std::span<const Machine>> models,
                                               Executor& executor) {
  Lists<double> by_output;
  by_output.clear();
  std::vector<double> biases;
  for (const std::span<const Machine> machines : models) {
    for (const Machine& machine : machines) {
      for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
        by_output.entries.push_back({machine.vectors[i], machine.coefficients[i]});
      }
      by_output.end_list();
      biases.push_back(machine.bias);
    }
  }
  Lists<double> terms;
  terms.invert(by_output, x.rows());
  std::vector<Index> support = first_indices(x.rows());
  std::erase_if(support, [&](Index row) { return terms.starts[row] == terms.starts[row + 1]; });
  terms.starts.erase(std::ranges::unique(terms.starts).begin(), terms.starts.end());

  const Matrix vectors = Matrix::copy_rows(x, support);
  const Matrix asked = Matrix::copy_rows(x, rows);
  const KernelExpansion expansion(vectors.view(), kernel, std::move(terms), std::move(biases),
                                  executor);
  SvmParts parts;
  parts.classes = classes;
  parts.machines.resize(models[0].size());
  std::vector labels(models.size(), std::vector<double>(rows.size(), NAN));
  const OutputConsumer elect = [&](const OutputBlock& block) {
    for (std::size_t m = 0; m < models.size(); ++m) {
      const double* values = block.values + m * parts.machines.size() * block.stride;
      elect_labels(parts, {executor, block.rows, values, block.stride}, labels[m]);
    }
  };
  // Float is far more exact than the fits are. Only a row that overflows it is left in doubt.
  std::vector<Index> waiting = first_indices(rows.size());
  if (expansion.screening_pays(rows.size()))
    expansion.screen(asked.view(), waiting, executor, elect);
  std::erase_if(waiting, [&](Index i) {
    return std::ranges::none_of(labels, [&](const auto& own) { return std::isnan(own[i]); });
  });
  expansion.evaluate(asked.view(), waiting, executor, elect);
  return labels;
}

}  // namespace margent
