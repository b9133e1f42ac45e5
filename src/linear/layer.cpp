// Fits f(Wx + b) under a penalty on a norm of the whole matrix W.
#include "linear/activation.hpp"
#include "linear/spectral.hpp"
#include "linear/training.hpp"
#include "optimize/minimize.hpp"

namespace margent {
namespace {

/// Each output is trained towards 1 for its own class, and for the others 0 or, with tanh, -1.
class ActivationLosses final : public Losses {
 public:
  ActivationLosses(const LinearTask& task, LayerActivation activation, Executor& executor)
      : Losses(task, Loss::squared, executor), activation_(activation) {}

 private:
  /// Gives only the value and the pulls, at z.
  Along evaluate_rows(const double* z, const double* /*dz*/, double /*t*/, std::size_t begin,
                      std::size_t end) override {
    Along sum;
    for (std::size_t i = begin; i < end; ++i) {
      const double* values = z + i * outputs();
      const std::span<double> pulls(&pulls_[i * outputs()], task_.classes);
      std::copy_n(values, pulls.size(), pulls.begin());
      activate(activation_, pulls);
      for (std::size_t k = 0; k < pulls.size(); ++k) {
        const bool own = static_cast<double>(k) == task_.targets[i];
        const double output = pulls[k];
        const double error = (own ? 1 : activation_ == LayerActivation::tanh ? -1 : 0) - output;
        const double against = own ? -values[k] : values[k];
        const bool entropy = activation_ == LayerActivation::sigmoid;
        sum.value += task_.costs[i] *
                     (entropy ? std::max(against, 0.0) + std::log1p(std::exp(-std::abs(against)))
                              : error * error / 2);
        const double slope = activation_ == LayerActivation::tanh ? 1 - output * output
                             : activation_ == LayerActivation::relu && values[k] <= 0 ? 0
                                                                                      : 1;
        pulls[k] = task_.costs[i] * error * slope;
      }
    }
    return sum;
  }

  LayerActivation activation_;
};

/// The objective over variables that are the weights times their columns' scales.
class LayerObjective {
 public:
  LayerObjective(const Design& design, const LinearTask& task, const LayerOptions& options)
      : design_(design),
        options_(options),
        losses_(
            options.activation == LayerActivation::softmax
                ? make_class_losses(task, Loss::logistic, design.executor())
                : std::make_unique<ActivationLosses>(task, options.activation, design.executor())),
        z_(losses_->size()) {
    for (std::size_t j = 0; j < design.size(); ++j) {
      const double square = design.squares()[j] + (j < design.width() ? 4 * options.alpha : 0);
      scales_.insert(scales_.end(), losses_->outputs(), square > 0 ? std::sqrt(square) : 1);
    }
  }

  [[nodiscard]] Vector to_variables(Vector weights) const {
    std::transform(weights.begin(), weights.end(), scales_.begin(), weights.begin(),
                   std::multiplies());
    return weights;
  }
  [[nodiscard]] Vector to_weights(std::span<const double> variables) const {
    Vector weights(variables.size());
    std::transform(variables.begin(), variables.end(), scales_.begin(), weights.begin(),
                   std::divides());
    return weights;
  }

  /// With no squarings, the norm is Frobenius's.
  double evaluate(std::span<const double> variables, int squarings, Vector& gradient) {
    const Vector weights = to_weights(variables);
    const std::size_t outputs = losses_->outputs();
    design_.multiply(losses_->task().rows, weights.data(), outputs, z_.data());
    const double loss = losses_->evaluate(z_, z_, 0).value;
    Vector slopes(weights.size());
    const double norm = squared_spectral_norm(weights.data(), design_.width(), outputs, squarings,
                                              design_.executor(), slopes.data());
    const Vector pulls = design_.accumulate(losses_->task().rows, losses_->pulls().data(), outputs);
    for (std::size_t c = 0; c < slopes.size(); ++c) {
      slopes[c] = options_.alpha * slopes[c] - pulls[c];
    }
    gradient = to_weights(slopes);
    return loss + options_.alpha / 2 * norm;
  }

 private:
  const Design& design_;
  const LayerOptions& options_;
  std::unique_ptr<Losses> losses_;
  Vector z_;
  Vector scales_;
};

/// Each class's output starts at its mean, where ReLU is not flat. Without an intercept, it starts
/// along the sum of the class.
Vector first_weights(const Design& design, const LinearTask& task, LayerActivation activation) {
  const std::size_t outputs = padded_outputs(task.classes);
  Vector weights(design.size() * outputs);
  if (activation != LayerActivation::relu) return weights;
  Vector shares(task.rows.size() * outputs);
  for (std::size_t i = 0; i < task.rows.size(); ++i) {
    shares[i * outputs + static_cast<std::size_t>(task.targets[i])] = task.costs[i];
  }
  weights = design.accumulate(task.rows, shares.data(), outputs);
  const double spread = std::reduce(design.squares().begin(), design.squares().end() - 1);
  for (std::size_t c = 0; spread > 0 && c < design.width() * outputs; ++c) weights[c] /= spread;
  return weights;
}

}  // namespace

LinearParts fit_method(const TrainingData& data, const LayerOptions& options,
                       const Execution& execution, const LinearStart& start) {
  // The last stage overstates the squared norm by at most a factor classes^(1/256).
  constexpr int most_squarings = 8;
  const Training training(data, options, execution);
  const Design& design = training.design();
  const LinearTask task = training.joint_task(1 / training.total_weight());
  const std::size_t outputs = padded_outputs(task.classes);
  Vector weights = first_weights(design, task, options.activation);
  for (std::size_t k = 0; k < task.classes; ++k) {
    if (const auto plane = training.start_for(start, k)) {
      design.set_plane(*plane, weights, k, outputs);
    }
  }

  LayerObjective objective(design, task, options);
  Minimum minimum{objective.to_variables(std::move(weights)), {}, {}};
  const int last = options.norm == MatrixNorm::spectral && options.alpha > 0 ? most_squarings : 0;
  std::uint64_t used = 0;
  for (int squarings = std::min(2, last); squarings <= last; squarings += 2) {
    minimum =
        minimize_with([&](std::span<const double> x,
                          Vector& gradient) { return objective.evaluate(x, squarings, gradient); },
                      {}, minimum.x,
                      {.method = Optimizer::lbfgs,
                       .tol = options.tol * (squarings < last ? 10 : 1),
                       .max_iterations = options.max_iterations - used},
                      training.executor());
    used += minimum.summary.iterations;
  }
  minimum.summary.iterations = std::max<std::uint64_t>(used, 1);
  minimum.summary.objective /= static_cast<double>(task.classes);
  // ReLU has corners, at which the gradient need not vanish.
  if (options.activation == LayerActivation::relu &&
      minimum.summary.reason == StopReason::precision_limit) {
    minimum.summary.reason = StopReason::stalled;
  }
  weights = objective.to_weights(minimum.x);
  std::vector<Fitted> fitted;
  for (std::size_t k = 0; k < task.classes; ++k) {
    fitted.emplace_back(design.plane_of(weights, k, outputs), minimum.summary).output.alpha =
        options.alpha;
  }
  return training.assemble(std::move(fitted));
}

}  // namespace margent
