#include "linear/scorer.hpp"

#include "data/model_checks.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

[[noreturn]] void refuse_values(const MatrixView& x, std::size_t first, std::size_t count,
                                const double* values, std::size_t stride) {
  std::size_t row = first;
  for (; row + 1 < first + count && all_finite({values, stride}); values += stride) ++row;
  RowBuffer buffer;
  check_row(x.row(row, buffer), row);
  throw DataError(row, "the prediction overflows: the features are far larger than in training");
}

/// Whether all rows of a sparse matrix have the same columns.
bool is_uniform(const Matrix& weights) {
  const std::size_t width = weights.values().size() / weights.rows();
  for (std::size_t k = 0; k <= weights.rows(); ++k) {
    if (static_cast<std::size_t>(weights.row_starts()[k]) != k * width) return false;
  }
  const std::span<const std::int32_t> indices = weights.indices();
  return width > 0 && indices.size() == width * weights.rows() &&
         std::equal(indices.begin() + static_cast<std::ptrdiff_t>(width), indices.end(),
                    indices.begin());
}

}  // namespace

void check_linear_parts(const LinearParts& parts) {
  std::visit([](const auto& options) { options.validate(); }, parts.method);
  const std::size_t classes = parts.classes.size();
  const std::size_t outputs = parts.outputs.size();
  const bool shares_one = classes == 2 && !std::holds_alternative<LayerOptions>(parts.method);
  require_of_model(is_classifier(parts.method)
                       ? classes >= 2 && outputs == (shares_one ? 1 : classes)
                       : classes == 0 && outputs > 0,
                   "its outputs do not match its classes");
  require_of_model(all_finite(parts.classes) && rises(parts.classes), "its classes must rise");
  check_class_ranks(parts.class_ranks, classes);
  const auto* stepwise = std::get_if<StepwiseOptions>(&parts.method);
  const KernelType kernel = stepwise != nullptr ? stepwise->kernel.type : KernelType::linear;
  const bool expands = kernel != KernelType::linear && kernel != KernelType::precomputed;
  require_of_model(expands
                       ? parts.vectors.rows() > 0 && parts.vectors.columns() == parts.features &&
                             stepwise->kernel.gamma && !parts.weights.is_sparse()
                       : parts.vectors.rows() == 0,
                   "its vectors do not match its kernel");
  require_of_model(
      parts.features > 0 && parts.weights.rows() == outputs &&
          parts.weights.columns() == (expands ? parts.vectors.rows() : parts.features) &&
          (!parts.weights.is_sparse() || is_uniform(parts.weights)),
      "its weights have the wrong shape");
  require_of_model(all_finite(parts.weights.values()) && all_finite(parts.vectors.values()),
                   "its weights must be finite");
  for (const LinearOutput& output : parts.outputs) {
    require_of_model(std::isfinite(output.bias), "its biases must be finite");
    require_of_model((output.votes.empty() || output.votes.size() == parts.training_rows) &&
                         (output.path.empty() ||
                          output.path.size() == output.updated_rows.size() * (parts.features + 1)),
                     "its record has the wrong length");
  }
}

Scorer::Scorer(const LinearParts& parts)
    : parts_(parts), biases_(padded_outputs(parts.outputs.size())) {
  const std::size_t outputs = parts.outputs.size();
  const std::span<const double> values = parts.weights.values();
  const std::size_t width = values.size() / outputs;
  for (std::size_t k = 0; k < outputs; ++k) biases_[k] = parts.outputs[k].bias;
  if (outputs > 1) transposed_.resize(width * stride());
  for (std::size_t j = 0; outputs > 1 && j < width; ++j) {
    for (std::size_t k = 0; k < outputs; ++k) transposed_[j * stride() + k] = values[k * width + j];
  }
  if (parts.vectors.rows() == 0) return;
  Lists<double> terms;
  terms.clear();
  for (std::size_t j = 0; j < width; ++j) {
    for (Index k = 0; k < outputs; ++k) terms.entries.push_back({k, values[k * width + j]});
    terms.end_list();
  }
  const Execution execution;
  Executor executor(execution);
  expansion_.emplace(parts.vectors.view(), std::get<StepwiseOptions>(parts.method).kernel,
                     std::move(terms), Vector(biases_.data(), biases_.data() + outputs), executor);
}

void Scorer::score(const MatrixView& x, Executor& executor, const Consumer& consume) const {
  const auto* stepwise = std::get_if<StepwiseOptions>(&parts_.method);
  const bool any_width =
      x.is_sparse() && (stepwise == nullptr || stepwise->kernel.type != KernelType::precomputed);
  if (x.columns() != parts_.features && !any_width) {
    throw DataError(message("the model takes ", parts_.features, " features, got ", x.columns()));
  }
  if (expansion_) {
    return expansion_->evaluate(x, first_indices(x.rows()), executor,
                                [&](const OutputBlock& block) {
                                  Vector values(stride());
                                  for (std::size_t c = 0; c < block.rows.size(); ++c) {
                                    for (std::size_t k = 0; k < parts_.outputs.size(); ++k) {
                                      values[k] = block.values[k * block.stride + c];
                                    }
                                    if (!all_finite(values)) {
                                      refuse_values(x, block.rows[c], 1, values.data(), stride());
                                    }
                                    consume(block.rows[c], 1, values.data());
                                  }
                                });
  }
  if (!parts_.weights.is_sparse() && x.columns() <= parts_.features) {
    return score_features(x, executor, consume);
  }
  const std::span<const std::int32_t> used =
      parts_.weights.indices().first(parts_.weights.indices().size() / parts_.outputs.size());
  const std::vector<Index> kept =
      used.empty() ? first_indices(parts_.features) : std::vector<Index>(used.begin(), used.end());
  score_features(keep_columns(x, kept).view(), executor, consume);
}

// A value that is not finite shows in the result, which saves a pass to look for one.
void Scorer::score_features(const MatrixView& x, Executor& executor,
                            const Consumer& consume) const {
  struct Scratch {
    RowTable::Scratch rows;
    std::vector<Index> numbers;
    Vector values;
  };
  const RowTable table(x);
  const LinearOps& ops = ops_for(executor.execution()).linear;
  const std::size_t block = table.block_rows();
  constexpr std::size_t blocks_per_task = 4;
  executor.for_each_with<Scratch>(
      divide_up(x.rows(), blocks_per_task * block),
      executor.threads_for(static_cast<double>(x.rows()) * table.row_cycles(stride())),
      [&](Scratch& scratch, std::size_t task) {
        const std::size_t end = std::min(x.rows(), (task + 1) * blocks_per_task * block);
        for (std::size_t first = task * blocks_per_task * block; first < end; first += block) {
          const std::size_t count = std::min(block, end - first);
          scratch.numbers.resize(count);
          std::iota(scratch.numbers.begin(), scratch.numbers.end(), static_cast<Index>(first));
          scratch.values.resize(count * stride());
          ops.multiply(table.read(scratch.numbers, scratch.rows), weights().data(), biases_.data(),
                       stride(), scratch.values.data());
          if (!all_finite(scratch.values)) {
            refuse_values(x, first, count, scratch.values.data(), stride());
          }
          consume(first, count, scratch.values.data());
        }
      });
}

}  // namespace margent
