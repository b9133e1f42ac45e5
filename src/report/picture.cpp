// Samples a model on the plane of its picture.
#include "margent/picture.hpp"

#include <ranges>
#include <set>

#include "base/message.hpp"
#include "compute/ops.hpp"
#include "data/validation.hpp"
#include "explain/evidence.hpp"
#include "margent/roles.hpp"
#include "report/view.hpp"

namespace margent {
namespace {

void check_drawable(const Model& model, const TrainingData& data) {
  model.validate();
  if (model.kernel().type == KernelType::precomputed || data.targets > 1) {
    throw OptionError(
        "a picture needs features, and not a precomputed kernel, and only one target");
  }
  check_training_data(data, data.y.empty() ? "" : "label or target", false);
  if (data.x.columns() != model.features()) {
    throw DataError(message("the model has ", model.features(), " features, and the data has ",
                            data.x.columns()));
  }
}

/// Judged by a few of the support vectors.
bool has_support_vectors(const Model& model, const TrainingData& data, const Execution& execution) {
  const SvmParts& parts = model.svm.parts();
  if (parts.training_rows != data.x.rows()) return false;
  const std::vector<Index> vectors = spread_rows(parts.support_rows.size(), 32);
  const SampleOfRows sample(model, data, gather(parts.support_rows, vectors), execution);
  std::array<RowBuffer, 2> buffers;
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    if (!is_same_row(parts.support_vectors.view().row(vectors[i], buffers[0]),
                     sample.data().x.row(i, buffers[1]), parts.features)) {
      return false;
    }
  }
  return true;
}

/// A linear SVM has to be fitted again for them, so it must be small.
std::vector<double> linear_alphas(const Model& model, const TrainingData& data,
                                  const Execution& execution) {
  constexpr std::size_t most_rows = 10'000;
  if (!model.linear || !name_of(model.linear.parts().method).starts_with("linear-sv") ||
      data.x.rows() > most_rows) {
    return {};
  }
  try {
    const Roles roles = roles_of(model, data, execution);
    return {std::from_range, std::views::transform(roles.samples, &SampleRole::alpha)};
  } catch (const DataError&) {
    return {};
  }
}

/// Each row's largest α. It is empty unless these are the rows of an SVM's fit.
std::vector<double> alphas_by_row(const Model& model, const TrainingData& data,
                                  const Execution& execution) {
  if (model.notes.contains(imported_note)) return {};
  if (!model.svm || !has_support_vectors(model, data, execution)) {
    return linear_alphas(model, data, execution);
  }
  const SvmParts& parts = model.svm.parts();
  std::vector<double> alphas(data.x.rows());
  for (const Machine& machine : parts.machines) {
    for (std::size_t at = 0; at < machine.vectors.size(); ++at) {
      double& alpha = alphas.at(parts.support_rows[machine.vectors[at]]);
      alpha = std::max(alpha, std::abs(machine.coefficients[at]));
    }
  }
  return alphas;
}

/// A sample, a row of each class that it misses, and all the support vectors if they are few.
std::vector<Index> rows_to_draw(const Model& model, const TrainingData& data, std::size_t most) {
  std::vector<Index> rows = spread_rows(data.x.rows(), most);
  if (!data.y.empty() && !model.classes().empty()) {
    std::set<double> seen(std::from_range, gather(data.y, rows));
    for (Index row = 0; row < data.y.size() && seen.size() < model.classes().size(); ++row) {
      if (seen.insert(data.y[row]).second) rows.push_back(row);
    }
  }
  if (model.svm && model.svm.parts().training_rows == data.x.rows() &&
      model.svm.parts().support_rows.size() <= most / 5) {
    rows.append_range(model.svm.parts().support_rows);
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

/// 0 if even a coarse grid would cost far more than the fit did.
std::size_t affordable_grid(const Model& model, const View& view) {
  const MatrixView seen = view.seen().x;
  const std::size_t lifted = seen.is_sparse() ? View::most_sparse_features : seen.columns();
  const double lifting = static_cast<double>(lifted) * 30;
  const double side = std::sqrt(4e7 / (prediction_work(model) + lifting));
  if (model.neighbors && side < 6) return 0;
  return static_cast<std::size_t>(std::clamp(side, model.neighbors ? 32.0 : 48.0, 128.0));
}

std::vector<double> nodes_over(std::span<const Spot> spots, std::size_t axis, std::size_t count) {
  const auto [low, high] = std::ranges::minmax(spots, {}, [&](const Spot& at) { return at[axis]; });
  const double span = high[axis] - low[axis];
  const double rim = span > 0 ? span / 12 : std::max(1.0, std::abs(low[axis]) / 10);
  std::vector<double> nodes(count);
  for (std::size_t i = 0; i < count; ++i) {
    nodes[i] = std::lerp(low[axis] - rim, high[axis] + rim,
                         static_cast<double>(i) / static_cast<double>(count - 1));
  }
  return nodes;
}

/// How far the decision value is from 0 on the margin, or the target from the curve on the tube.
double margin_of(const Model& model) {
  if (model.svm) {
    const SvmOptions& options = model.svm.parts().options;
    return is_classifier(options.type)            ? 1
           : options.type == SvmType::epsilon_svr ? options.epsilon
                                                  : 0;
  }
  const auto* options =
      model.linear ? std::get_if<LinearOptions>(&model.linear.parts().method) : nullptr;
  if (options == nullptr || options->loss == Loss::logistic) return 0;
  return is_classifier(*options) ? 1 : options->epsilon;
}

void sample_grid(const Model& model, const View& view, const Execution& execution,
                 Picture& picture) {
  const Model learner = learner_of(model);
  const bool is_one_class = model.svm && model.svm.parts().options.type == SvmType::one_class;
  const bool has_boundary = is_one_class || (model.classes().size() == 2 && !model.neighbors);
  const bool has_curve = model.features() == 1 && model.predicts_quantities();
  std::vector<Spot> spots;
  for (const double y : picture.nodes[1]) {
    for (const double x : picture.nodes[0]) spots.push_back({x, y});
  }
  constexpr std::size_t at_once = 2048;
  for (std::size_t piece = 0; piece * at_once < spots.size(); ++piece) {
    const Matrix seen = view.lift(piece_of(std::span<const Spot>(spots), piece, at_once));
    if (!has_boundary) {
      picture.predictions.append_range(learner.predict(seen.view(), execution));
      continue;
    }
    const std::vector<double> values = learner.decision_values(seen.view(), execution);
    const bool has_one_each = values.size() > seen.rows();  // As in a layer.
    for (std::size_t i = 0; i < seen.rows(); ++i) {
      const double value = has_one_each ? values[2 * i + 1] - values[2 * i] : values[i];
      picture.values.push_back(value);
      picture.predictions.push_back(is_one_class ? std::copysign(1.0, value)
                                                 : model.classes()[value > 0 ? 1 : 0]);
    }
  }
  if (picture.predictions.size() != spots.size()) throw OptionError("a picture needs one target");
  for (std::size_t i = 0; has_curve && i < spots.size(); ++i) {
    picture.values.push_back(spots[i][1] - picture.predictions[i]);
  }
  if (has_curve) picture.predictions.clear();
  if (picture.values.empty()) return;
  // A model that has given up is on its margin everywhere, but for rounding.
  const auto [lowest, highest] = std::ranges::minmax(picture.values);
  if (highest - lowest > 1e-3 * margin_of(model)) picture.margin = margin_of(model);
}

std::array<std::string, 2> axis_names(const Model& model) {
  if (model.features() > 2) return {"principal component 1", "principal component 2"};
  std::vector<std::string> names = model.input_names();
  if (names.empty()) names = {"feature 1", "feature 2"};
  if (model.features() == 2) return {names[0], names[1]};
  const std::string target = model.encoding ? model.encoding.parts().target_name : "";
  return {names[0], !target.empty() ? target : model.classes().empty() ? "target" : "class"};
}

}  // namespace

Picture picture_of(const Model& model, const TrainingData& data, const PictureOptions& options,
                   const Execution& execution) {
  constexpr std::size_t largest_grid = 2000;
  require(options.points > 0, "the number of points", "positive", 0);
  require(options.grid != 1 && options.grid <= largest_grid, "the grid", "from 2 to 2000",
          static_cast<double>(options.grid));
  check_drawable(model, data);
  Picture picture{.axes = axis_names(model), .rows = rows_to_draw(model, data, options.points)};
  const View view(model, data, picture.rows, execution);
  picture.is_projection = view.is_projection();
  picture.variance_share = view.variance_share();
  picture.points = view.spots();
  picture.labels = data.y.empty() ? learner_of(model).predict(view.seen().x, execution)
                                  : gather(data.y, picture.rows);
  const std::vector<double> alphas = alphas_by_row(model, data, execution);
  picture.alphas =
      alphas.empty() ? std::vector(picture.rows.size(), 0.0) : gather(alphas, picture.rows);
  if (model.kmeans) picture.centres = view.place(model.kmeans.parts().centres.view());
  for (std::size_t i = 0; model.features() == 1 && i < picture.rows.size(); ++i) {
    picture.points[i][1] = picture.labels[i];
  }

  const std::size_t grid = options.grid > 0 ? options.grid : affordable_grid(model, view);
  for (const std::size_t axis : {0, 1}) {
    picture.nodes.at(axis) = nodes_over(picture.points, axis, std::max<std::size_t>(grid, 2));
  }
  if (grid > 0) sample_grid(model, view, execution, picture);
  return picture;
}

std::vector<PictureUpdate> updates_of(const Model& model, const TrainingData& data,
                                      const Execution& execution) {
  constexpr std::size_t most_frames = 200;
  constexpr double most_numbers = 2e7;
  const auto* rule =
      model.linear ? std::get_if<StepwiseOptions>(&model.linear.parts().method) : nullptr;
  const auto is_curved = [](const Step& step) { return std::holds_alternative<Polynomial>(step); };
  if (rule == nullptr || rule->rule == Rule::lms || rule->kernel.type != KernelType::linear ||
      (model.features() <= 2 && std::ranges::any_of(model.steps, is_curved))) {
    return {};
  }
  check_drawable(model, data);
  const View view(model, data, rows_to_draw(model, data, PictureOptions().points), execution);
  TrainingData seen = view.seen();
  const std::size_t width = seen.x.columns() + 1;
  const double passes = most_numbers / static_cast<double>(seen.x.rows() * (width + 1));
  if (passes < 1) return {};
  const double chosen = model.classes()[model.classes().size() == 2 ? 1 : 0];
  std::vector<double> sides(std::from_range, seen.y);
  for (double& side : sides) side = side == chosen ? 1 : -1;
  seen.y = sides;
  const LinearModel run = fit_linear(
      seen,
      StepwiseOptions{.variant = rule->variant,
                      .eta = rule->eta,
                      .fit_intercept = rule->fit_intercept,
                      .shuffle = rule->shuffle,
                      .seed = rule->seed,
                      .max_iterations = std::min<std::uint64_t>(
                          model.linear.parts().summary.iterations, std::min(passes, 20.0)),
                      .record = true},
      execution);

  const LinearOutput& record = run.parts().outputs[0];
  // Three spots among the points, so that their differences lose no digits.
  const std::array across{nodes_over(view.spots(), 0, 2), nodes_over(view.spots(), 1, 2)};
  const Spot base{across[0][0], across[1][0]};
  const Matrix corners =
      view.lift(std::array<Spot, 3>{{{across[0][1], base[1]}, {base[0], across[1][1]}, base}});
  const std::size_t count = record.updated_rows.size();
  std::vector<PictureUpdate> updates;
  RowBuffer buffer;
  for (std::size_t frame = 0; frame < std::min(count, most_frames); ++frame) {
    // The first half are in a row, and the others spread over the rest.
    constexpr std::size_t half = most_frames / 2;
    const std::size_t at = count <= most_frames || frame < half
                               ? frame
                               : half + (frame - half + 1) * (count - half) / half - 1;
    const std::span<const double> plane = piece_of(std::span(record.path), at, width);
    std::array<double, 3> line{};
    for (std::size_t k = 0; k < line.size(); ++k) {
      line.at(k) =
          plane.back() + ops_for(execution).row_dot(corners.view().row(k, buffer), plane.data());
    }
    const double a = (line[0] - line[2]) / (across[0][1] - base[0]);
    const double b = (line[1] - line[2]) / (across[1][1] - base[1]);
    updates.push_back(
        {at + 1, record.updated_rows[at], {a, b, line[2] - a * base[0] - b * base[1]}});
  }
  return updates;
}

}  // namespace margent
