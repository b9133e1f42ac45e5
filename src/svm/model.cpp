// Prediction with a fitted SVM.
#include <cmath>

#include "base/message.hpp"
#include "data/dense_reader.hpp"
#include "data/validation.hpp"
#include "kernel/expansion.hpp"
#include "margent/linear.hpp"
#include "margent/svm.hpp"
#include "svm/check_parts.hpp"
#include "svm/formulation.hpp"
#include "svm/linear_weights.hpp"
#include "svm/probability.hpp"
#include "svm/voting.hpp"

namespace margent {
namespace {

/// For each vector, its (machine, coefficient) terms. A precomputed kernel's vectors
/// are the training rows.
Lists<double> terms_by_vector(const SvmParts& parts) {
  const bool by_row = parts.options.kernel.type == KernelType::precomputed;
  Lists<double> by_machine;
  by_machine.clear();
  for (const Machine& machine : parts.machines) {
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      by_machine.entries.push_back(
          {by_row ? parts.support_rows[machine.vectors[i]] : machine.vectors[i],
           machine.coefficients[i]});
    }
    by_machine.end_list();
  }
  Lists<double> terms;
  terms.invert(by_machine, by_row ? parts.training_rows : parts.support_rows.size());
  return terms;
}

void check_svm_width(const SvmParts& parts, const MatrixView& x) {
  if (x.columns() == parts.features) return;
  if (parts.options.kernel.type == KernelType::precomputed) {
    throw DataError(message("a precomputed kernel needs a column for each training row: shape (",
                            x.rows(), ", ", parts.features, "), got (", x.rows(), ", ", x.columns(),
                            ")"));
  }
  check_width(x, parts.features);
}

void check_finite(const OutputBlock& block, std::size_t outputs) {
  for (std::size_t output = 0; output < outputs; ++output) {
    for (std::size_t c = 0; c < block.rows.size(); ++c) {
      if (!std::isfinite(block.values[output * block.stride + c])) {
        throw DataError(block.rows[c],
                        "the kernel overflows: the features are far larger than in training");
      }
    }
  }
}

}  // namespace

struct SvmModel::State {
  explicit State(SvmParts fitted) : parts(std::move(fitted)) { check_parts(parts); }

  /// Call with the mutex held.
  const Matrix& linear_weights(Executor& executor) const {
    if (!weights) weights = sum_linear_weights(parts, executor);
    return *weights;
  }

  /// Made by the first prediction, so that a model that is only saved never pays for it.
  const KernelExpansion& expansion(Executor& executor) const {
    const std::lock_guard lock(mutex);
    if (prepared) return *prepared;
    std::vector<double> biases;
    biases.reserve(parts.machines.size());
    for (const Machine& machine : parts.machines) biases.push_back(machine.bias);
    const bool linear =
        parts.options.kernel.type == KernelType::linear && linear_weights_pay(parts);
    return prepared.emplace(
        (linear ? linear_weights(executor) : parts.support_vectors).view(), parts.options.kernel,
        linear ? identity_terms(biases.size()) : terms_by_vector(parts), biases, executor);
  }

  /// One linear machine is a linear model, which reads its input in place. Otherwise this is empty.
  const LinearModel& plane(Executor& executor) const {
    const std::lock_guard lock(mutex);
    if (as_plane || parts.options.kernel.type != KernelType::linear || parts.machines.size() > 1 ||
        parts.features > parts.support_vectors.values().size()) {
      return as_plane;
    }
    LinearParts linear;
    linear.method = LinearOptions{.loss = Loss::squared};
    linear.features = parts.features;
    DenseReader reader;
    const std::span<const double> w = reader.read(linear_weights(executor).view(), 0);
    linear.weights = Matrix::dense({w.begin(), w.end()}, 1, w.size());
    linear.outputs.emplace_back().bias = parts.machines[0].bias;
    return as_plane = LinearModel(std::move(linear));
  }

  /// Unless the expansion has screened them, `rows` must be all.
  void evaluate(const MatrixView& x, Indices rows, Executor& executor,
                const OutputConsumer& consume) const {
    if (const LinearModel& linear = plane(executor)) {
      return consume(
          {executor, rows, linear.decision_values(x, executor.execution()).data(), rows.size()});
    }
    expansion(executor).evaluate(x, rows, executor, [&](const OutputBlock& block) {
      check_finite(block, parts.machines.size());
      consume(block);
    });
  }

  /// Lets `fill(block, table)` make a table of `columns` for all rows.
  template <class Fill>
  std::vector<double> tabulate(const MatrixView& x, const Execution& execution, std::size_t columns,
                               Fill fill) const {
    check_svm_width(parts, x);
    Executor executor(execution);
    std::vector<double> table(x.rows() * columns);
    evaluate(x, first_indices(x.rows()), executor,
             [&](const OutputBlock& block) { fill(block, table); });
    return table;
  }

  SvmParts parts;
  mutable std::mutex mutex;
  mutable std::optional<Matrix> weights;
  mutable LinearModel as_plane;
  mutable std::optional<KernelExpansion> prepared;
};

SvmModel::SvmModel(SvmParts parts) : state_(std::make_shared<const State>(std::move(parts))) {}

const SvmParts& SvmModel::parts() const {
  if (!state_) throw Error("this model holds no SVM");
  return state_->parts;
}

// Float settles most labels. The rows that it leaves in doubt are done again in double.
std::vector<double> SvmModel::predict(const MatrixView& x, const Execution& execution) const {
  if (is_regressor(parts().options.type)) return decision_values(x, execution);
  check_svm_width(parts(), x);
  Executor executor(execution);
  std::vector<double> labels(x.rows());
  const OutputConsumer elect = [&](const OutputBlock& block) {
    elect_labels(parts(), block, labels);
  };
  std::vector<Index> rows = first_indices(x.rows());
  if (!state_->plane(executor) && state_->expansion(executor).screening_pays(rows.size())) {
    state_->expansion(executor).screen(x, rows, executor, elect);
    std::erase_if(rows, [&](Index row) { return !std::isnan(labels[row]); });
  }
  state_->evaluate(x, rows, executor, elect);
  return labels;
}

std::vector<double> SvmModel::decision_values(const MatrixView& x,
                                              const Execution& execution) const {
  const std::size_t machines = parts().machines.size();
  return state_->tabulate(
      x, execution, machines,
      [&](const OutputBlock& block, std::span<double> table) { block.copy_to(table, machines); });
}

std::vector<double> SvmModel::class_scores(const MatrixView& x, const Execution& execution) const {
  const std::size_t classes = parts().classes.size();
  if (classes == 0) throw OptionError("class scores need a classifier");
  return state_->tabulate(x, execution, classes,
                          [&](const OutputBlock& block, std::span<double> table) {
                            score_classes(classes, block, table);
                          });
}

std::vector<double> SvmModel::probabilities(const MatrixView& x, const Execution& execution) const {
  if (!parts().options.probability) {
    throw OptionError("this model was trained without the probability option");
  }
  return state_->tabulate(x, execution, parts().classes.size(),
                          [&](const OutputBlock& block, std::span<double> table) {
                            couple_probabilities(parts(), block, table);
                          });
}

const Matrix& SvmModel::linear_weights() const {
  if (parts().options.kernel.type != KernelType::linear) {
    throw OptionError("weights per feature need the linear kernel");
  }
  const Execution execution;
  Executor executor(execution);
  const std::lock_guard lock(state_->mutex);
  return state_->linear_weights(executor);
}

std::optional<std::string> SvmModel::warning() const {
  const FitSummary& summary = parts().summary;
  if (parts().options.type == SvmType::nu_svc && lacks_margin(summary)) {
    return "some classes cannot be told apart: " + margin_complaint(parts().options.nu);
  }
  const std::string shortfall = message("the fit stopped short of tol=", parts().options.tol,
                                        ", with a gap of ", summary.gap, ": ");
  switch (summary.reason) {
    case StopReason::precision_limit:
      return message(
          shortfall,
          "rounding error is too large at this feature scale. Centre and scale the features, ",
          parts().options.type == SvmType::nu_svc ? "raise nu" : "lower C", ", or raise tol");
    case StopReason::iteration_limit:
      return shortfall + "it reached the iteration limit. Raise the limit, or scale the features";
    case StopReason::time_limit:
      return shortfall + "it reached the time limit";
    default:
      return std::nullopt;
  }
}

}  // namespace margent
