#include "tuning/held_out_votes.hpp"

#include "svm/voting.hpp"

namespace margent {
namespace {

bool are_same(const Machine& a, const Machine& b) {
  return a.bias == b.bias && a.coefficients == b.coefficients && a.vectors == b.vectors;
}

}  // namespace

std::vector<std::vector<double>> vote_together(const MatrixView& x, Indices rows,
                                               const Kernel& kernel,
                                               const std::vector<double>& classes,
                                               std::span<const std::span<const Machine>> models,
                                               Executor& executor) {
  Lists<double> by_output;
  by_output.clear();
  std::vector<double> biases;
  // A larger C often leaves a machine as it was, and then the two are one output.
  const std::size_t pairs = models[0].size();
  std::vector<std::size_t> output_of;
  for (std::size_t m = 0; m < models.size(); ++m) {
    for (std::size_t p = 0; p < pairs; ++p) {
      const Machine& machine = models[m][p];
      const bool repeats = m > 0 && are_same(machine, models[m - 1][p]);
      output_of.push_back(repeats ? output_of[(m - 1) * pairs + p] : biases.size());
      if (repeats) continue;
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
  parts.machines.resize(pairs);
  std::vector labels(models.size(), std::vector<double>(rows.size(), NAN));
  const OutputConsumer elect = [&](const OutputBlock& block) {
    const std::size_t count = block.rows.size();
    std::vector<double> values(pairs * count);
    for (std::size_t m = 0; m < models.size(); ++m) {
      for (std::size_t p = 0; p < pairs; ++p) {
        std::copy_n(block.values + output_of[m * pairs + p] * block.stride, count,
                    &values[p * count]);
      }
      elect_labels(parts, {executor, block.rows, values.data(), count}, labels[m]);
    }
  };
  // Float is far more exact than the fits are. Only a row that overflows it is left in doubt.
  std::vector<Index> waiting = first_indices(rows.size());
  if (expansion.screening_pays(rows.size())) {
    expansion.screen(asked.view(), waiting, executor, elect);
  }
  std::erase_if(waiting, [&](Index i) {
    return std::ranges::none_of(labels, [&](const auto& own) { return std::isnan(own[i]); });
  });
  expansion.evaluate(asked.view(), waiting, executor, elect);
  return labels;
}

}  // namespace margent
