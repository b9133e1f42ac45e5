// Fits the page's points, and answers questions about the models.
#include <algorithm>
#include <array>
#include <utility>

#include "exchange.hpp"
#include "margent/explain.hpp"
#include "margent/roles.hpp"
#include "margent/separable.hpp"

namespace margent::web {
namespace {

/// The page knows the models by these numbers.
enum Slot { perceptron, least_squares, svm };

std::array<Model, 3> models;
Matrix points;
std::vector<double> labels;
/// The last SVM on points with these labels. A drag or a slider moves the optimum only a little.
SvmModel earlier;
bool polishes = true;

TrainingData data() { return {points.view(), labels}; }

MatrixView queries() {
  return MatrixView::dense(input().data(), input().size() / points.columns(), points.columns());
}

void fit_line(Slot slot, const LinearMethod& method) {
  models[slot] = {.linear = fit_linear(data(), method, one_thread)};
  const LinearParts& parts = models[slot].linear.parts();
  reply("w", parts.weights.values());
  reply("b", {parts.outputs[0].bias});
}

void fit_machine(std::vector<Step> steps, const Kernel& kernel, double c) {
  // A fit holds up the page, so one that would take long is shown as far as it got.
  constexpr double most_seconds = 0.25;
  Model model{.steps = std::move(steps)};
  const std::optional<Matrix> lifted = model.prepare(points.view(), one_thread);
  const SvmModel start = std::exchange(earlier, {});
  const bool is_near = start && start.parts().options.kernel.type == kernel.type;
  model.svm = fit_svm({lifted ? lifted->view() : points.view(), labels},
                      {.kernel = kernel, .c = c, .time_limit = most_seconds, .polish = polishes},
                      one_thread, is_near ? &start : nullptr);
  const SvmParts& parts = model.svm.parts();
  if (lifted) reply("lifted", lifted->values());
  if (kernel.type == KernelType::linear) {
    RowBuffer buffer;
    const Row sparse = model.svm.linear_weights().view().row(0, buffer);
    std::vector<double> w(parts.features);
    for (std::size_t at = 0; at < sparse.values.size(); ++at) {
      w[sparse.column(at)] = sparse.values[at];
    }
    reply("w", w);
  }
  reply("b", {parts.machines[0].bias});
  reply("converged", {parts.summary.reason == StopReason::converged ? 1.0 : 0.0});

  const Roles roles = roles_of(model, data(), one_thread);
  reply("alphas", each(roles.samples, &SampleRole::alpha));
  reply("roles", each(roles.samples, &SampleRole::role));
  reply("primal", {roles.primal});
  reply("dual", {roles.dual});
  if (parts.summary.reason == StopReason::converged) earlier = model.svm;
  models[svm] = std::move(model);
}

}  // namespace

/// The input is the points, one after another, and then their labels. Without `polish`, an SVM on
/// them stops at its tolerance.
MARGENT_WEB bool web_set_points(std::size_t columns, bool polish) {
  return answer([&] {
    polishes = polish;
    const std::size_t rows = input().size() / (columns + 1);
    if (columns != points.columns() || !std::ranges::equal(labels, input().last(rows))) {
      earlier = {};
    }
    points = Matrix::dense({std::from_range, input().first(rows * columns)}, rows, columns);
    labels.assign_range(input().last(rows));
    models = {};
  });
}

/// Replies with every update too, if `record`.
MARGENT_WEB bool web_fit_perceptron(std::size_t passes, bool record) {
  return answer([&] {
    fit_line(perceptron, StepwiseOptions{.max_iterations = passes, .record = record});
    const LinearOutput& output = models[perceptron].linear.parts().outputs[0];
    reply("converged", {output.summary.reason == StopReason::converged ? 1.0 : 0.0});
    reply("rows", each(output.updated_rows, std::identity()));
    reply("path", output.path);
  });
}

MARGENT_WEB bool web_fit_least_squares() {
  return answer([] { fit_line(least_squares, *linear_method_named("least-squares")); });
}

/// `kernel` is a `KernelType`. The polynomial one is (γ x·y + 1)³.
MARGENT_WEB bool web_fit_svm(int kernel, double c, double gamma) {
  return answer([&] {
    Kernel chosen{.type = static_cast<KernelType>(kernel), .gamma = {}};
    if (uses_gamma(chosen.type)) chosen.gamma = gamma;
    if (uses_coef0(chosen.type)) chosen.coef0 = 1;
    fit_machine({}, chosen, c);
  });
}

/// A linear SVM on (x, x²).
MARGENT_WEB bool web_fit_lifted(double c) {
  return answer([&] {
    fit_machine({Polynomial{.columns = 1}}, {.type = KernelType::linear, .gamma = {}}, c);
  });
}

/// Whether a plane separates the products of the points' coordinates, up to this degree.
MARGENT_WEB bool web_separable(std::size_t degree) {
  return answer([&] {
    const Matrix terms = Polynomial{points.columns(), degree}.apply(points.view(), one_thread);
    reply("separable", {separate({terms.view(), labels}, one_thread).at(0).separable ? 1.0 : 0.0});
  });
}

/// The decision value at each point of the input.
MARGENT_WEB bool web_values(std::size_t slot) {
  return answer([&] { reply("values", models.at(slot).decision_values(queries(), one_thread)); });
}

/// Each training point's part in the decision value at the input.
MARGENT_WEB bool web_explain(std::size_t slot) {
  return answer(
      [&] { reply(explain(models.at(slot), queries(), data(), one_thread).at(0).tallies.at(0)); });
}

}  // namespace margent::web
