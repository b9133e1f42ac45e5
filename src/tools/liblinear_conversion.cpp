// Between LIBLINEAR's layout of a linear model and margent's.
#include "margent/liblinear_model.hpp"
#include "tools/conversion.hpp"
#include "tools/liblinear_problem.hpp"

namespace margent {
namespace {

/// One of the file's columns, times `factor`, as a row of `width` weights. Returns the intercept.
double import_column(const LiblinearModel& file, std::size_t column, double factor,
                     std::size_t width, std::vector<double>& weights) {
  const std::size_t columns = file.columns();
  const std::size_t start = weights.size();
  weights.resize(start + width);
  for (std::size_t j = 0; j < file.indices.size(); ++j) {
    weights[start + file.indices[j] - file.first_index()] =
        factor * file.weights[j * columns + column];
  }
  return file.bias >= 0 ? factor * file.bias * file.weights[file.indices.size() * columns + column]
                        : 0;
}

SvmModel import_one_class(const LiblinearModel& file, std::size_t width) {
  SvmParts parts;
  parts.options.type = SvmType::one_class;
  parts.options.kernel = {KernelType::linear, 1.0};
  parts.features = width;
  parts.training_rows = 1;
  parts.support_rows = {0};
  parts.summary = unknown_fit;
  std::vector<double> w;
  const double rho = file.rho - import_column(file, 0, 1, width, w);
  parts.support_vectors = Matrix::dense(std::move(w), 1, width);
  parts.machines = {{{0}, {1}, across_one_class(rho), std::nullopt, unknown_fit}};
  return SvmModel(std::move(parts));
}

LinearModel import_planes(const LiblinearModel& file, std::size_t width) {
  LinearParts parts;
  parts.method = linear_options_for({.solver = file.solver, .epsilon = 0, .bias = file.bias});
  parts.features = width;
  parts.summary = unknown_fit;
  RankedClasses ranked(file.labels);
  parts.classes = std::move(ranked.classes);
  const std::vector<Index>& ranks = parts.class_ranks = std::move(ranked.ranks);
  // Two classes go by the first column alone. Crammer and Singer's is half of their difference.
  const double factor =
      ranks.size() == 2 ? (ranks[1] == 0 ? 1 : -1) * static_cast<double>(file.columns()) : 1;
  std::vector<double> weights;
  for (const Index column : ranks.size() > 2 ? ranks : std::vector<Index>{0}) {
    LinearOutput& output = parts.outputs.emplace_back();
    output.bias = import_column(file, column, factor, width, weights);
    output.summary = unknown_fit;
  }
  parts.weights = Matrix::dense(std::move(weights), parts.outputs.size(), width);
  return LinearModel(std::move(parts));
}

/// An SVM's one linear machine, as a linear model.
LinearModel plane_of_svm(const SvmModel& svm) {
  const SvmParts& parts = svm.parts();
  if (parts.options.kernel.type != KernelType::linear || parts.machines.size() > 1) {
    throw OptionError(
        "a LIBLINEAR file cannot hold a kernel, or a machine for each pair of classes; LIBSVM's "
        "can");
  }
  LinearParts plane;
  plane.method =
      LinearOptions{.loss = parts.classes.empty() ? Loss::epsilon_insensitive : Loss::hinge};
  plane.features = parts.features;
  plane.classes = parts.classes;
  plane.class_ranks = parts.class_ranks;
  const Matrix& w = svm.linear_weights();
  plane.weights = w.values().empty() ? Matrix::sparse({0}, {0}, {0, 1}, parts.features) : w;
  plane.outputs.emplace_back().bias = parts.machines[0].bias;
  return LinearModel(std::move(plane));
}

/// The solver of the same problem, or else one whose models are read in the same way.
int solver_for(const LinearParts& parts, std::size_t classes) {
  const auto* options = std::get_if<LinearOptions>(&parts.method);
  if (options == nullptr) return classes > 0 ? 2 : 11;
  const bool l1 = options->penalty == Penalty::l1;
  switch (options->loss) {
    case Loss::logistic:
      // Only the labels of a softmax carry over, so it must not claim probabilities.
      return classes > 2 && !options->one_against_rest ? 4 : l1 ? 6 : 0;
    case Loss::squared_hinge:
      return l1 ? 5 : 2;
    case Loss::hinge:
      return 3;
    case Loss::crammer_singer:
      return 4;
    case Loss::epsilon_insensitive:
      return 13;
    default:
      return 11;
  }
}

/// Fills the file's weights. `order` has the class of each of its labels.
void export_planes(const LinearParts& parts, Indices order, int first_index, LiblinearModel& file) {
  const std::span<const double> values = parts.weights.values();
  const std::size_t width = values.size() / parts.outputs.size();
  const auto append_row = [&](const auto& of_output) {
    if (order.size() != 2) {
      if (order.empty()) file.weights.push_back(of_output(0));
      for (const Index c : order) file.weights.push_back(of_output(c));
      return;
    }
    const double lead = parts.outputs.size() > 1 ? of_output(order[0]) - of_output(order[1])
                                                 : (order[0] == 1 ? 1 : -1) * of_output(0);
    if (file.columns() == 1) return file.weights.push_back(lead);
    file.weights.insert(file.weights.end(), {lead / 2, -lead / 2});
  };
  for (std::size_t j = 0; j < width; ++j) {
    const std::size_t column = parts.weights.is_sparse() ? parts.weights.indices()[j] : j;
    file.indices.push_back(static_cast<Index>(column + first_index));
    append_row([&](std::size_t k) { return values[k * width + j]; });
  }
  if (file.bias > 0) append_row([&](std::size_t k) { return parts.outputs[k].bias / file.bias; });
}

double bias_feature_for(const LinearParts& parts) {
  const auto* options = std::get_if<LinearOptions>(&parts.method);
  if (options != nullptr && options->fit_intercept && options->intercept_scaling) {
    return *options->intercept_scaling;
  }
  const bool has_bias = std::ranges::any_of(parts.outputs, [](const LinearOutput& output) {
    return output.bias != 0 && output.bias != -max_magnitude;
  });
  return has_bias || (options != nullptr && options->fit_intercept) ? 1 : -1;
}

}  // namespace

Model to_model(const LiblinearModel& model, std::size_t features) {
  model.validate();
  const std::size_t width =
      std::max({features, model.features + 1 - model.first_index(), std::size_t{1}});
  Model result{.notes = notes_of_import("LIBLINEAR", model.first_index())};
  result.notes[liblinear_solver_note] = std::to_string(model.solver);
  if (liblinear_solver(model.solver).is_one_class()) {
    result.svm = import_one_class(model, width);
  } else {
    result.linear = import_planes(model, width);
  }
  return result;
}

LiblinearModel to_liblinear(const Model& model, std::span<const double> label_order) {
  check_exportable(model, "LIBLINEAR");
  if (model.linear && model.kernel().type != KernelType::linear) {
    throw OptionError("a LIBLINEAR file cannot hold a kernel");
  }
  const LinearModel planes =
      Model{.steps = model.steps, .linear = model.svm ? plane_of_svm(model.svm) : model.linear}
          .without_steps();
  const LinearParts& parts = planes.parts();
  if (parts.classes.empty() && parts.outputs.size() > 1) {
    throw OptionError("a LIBLINEAR file cannot hold several targets");
  }
  const std::vector<Index> order = file_order(
      parts.classes, parts.class_ranks, label_order,
      [&](Index c) { return parts.outputs.size() == 1 || parts.outputs[c].bias > -max_magnitude; });
  const int first_index = first_index_of(model).value_or(1);
  const bool one_class = model.svm && model.svm.parts().options.type == SvmType::one_class;
  const std::vector<double> noted = noted_numbers(model, liblinear_solver_note);

  LiblinearModel file;
  file.solver = one_class ? 21
                : noted.empty()
                    ? solver_for(parts, order.size())
                    : static_cast<int>(as_count(noted[0], liblinear_solver_note, INT32_MAX));
  file.labels = gather(parts.classes, order);
  file.features = parts.features + first_index - 1;
  if (one_class) {
    file.rho = across_one_class(parts.outputs[0].bias);
  } else {
    file.bias = bias_feature_for(parts);
  }
  export_planes(parts, order, first_index, file);
  return file;
}

}  // namespace margent
