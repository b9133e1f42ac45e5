// Between LIBSVM's layout of an SVM and margent's. They order the classes differently, and take
// opposite sides of a pair as positive.
#include "margent/libsvm_model.hpp"
#include "svm/pairs.hpp"
#include "tools/conversion.hpp"

namespace margent {
namespace {

constexpr const char* noise_note = "libsvm_noise_scale";
constexpr const char* marks_note = "libsvm_density_marks";

/// Where the support vectors of each class start, and where the last end.
std::vector<Index> class_starts(const std::vector<Index>& counts) {
  std::vector<Index> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

/// The vectors of each class of `order` in turn.
std::vector<Index> vectors_by_class(const std::vector<Index>& starts, Indices order) {
  std::vector<Index> vectors;
  for (const Index c : order) {
    for (Index i = starts[c]; i < starts[c + 1]; ++i) vectors.push_back(i);
  }
  return vectors;
}

/// Where a vector of class `own` has its coefficient against class `other`.
std::size_t coefficient_place(std::size_t own, std::size_t other) {
  return other - (other > own ? 1 : 0);
}

/// Returns the file's number for each of margent's support vectors.
std::vector<Index> import_classifier(const LibsvmModel& file, SvmParts& parts) {
  RankedClasses ranked(file.labels);
  const std::vector<Index>& ranks = parts.class_ranks = std::move(ranked.ranks);
  const std::size_t classes = ranks.size();
  parts.classes = std::move(ranked.classes);
  parts.class_factors = parts.class_totals = std::vector(classes, 1.0);
  parts.support_per_class = gather(file.support_per_class, ranks);
  parts.options.probability = !file.prob_a.empty();
  const std::vector<Index> starts = class_starts(parts.support_per_class);
  std::vector<Index> vectors = vectors_by_class(class_starts(file.support_per_class), ranks);

  parts.machines.resize(pair_count(classes));
  for_each_pair(classes, [&](std::size_t m, std::size_t first, std::size_t second) {
    const double sign = ranks[second] < ranks[first] ? 1 : -1;
    const std::size_t pair = pair_number(classes, ranks[first], ranks[second]);
    Machine& machine = parts.machines[m];
    for (const auto& [own, other] : {std::pair(first, second), std::pair(second, first)}) {
      const std::size_t place = coefficient_place(ranks[own], ranks[other]);
      for (Index i = starts[own]; i < starts[own + 1]; ++i) {
        const double coefficient = file.coefficients[vectors[i] * (classes - 1) + place];
        if (coefficient == 0) continue;
        machine.vectors.push_back(i);
        machine.coefficients.push_back(sign * coefficient);
      }
    }
    machine.bias = -sign * file.rho[pair];
    machine.summary = unknown_fit;
    if (parts.options.probability) {
      machine.calibration = {-file.prob_a[pair], -sign * file.prob_b[pair]};
    }
  });
  return vectors;
}

/// Returns margent's number for each of the file's support vectors.
std::vector<Index> export_classifier(const SvmParts& parts, std::span<const double> label_order,
                                     LibsvmModel& file) {
  const std::vector<Index> order = file_order(parts.classes, parts.class_ranks, label_order,
                                              [&](Index c) { return parts.class_totals[c] > 0; });
  const std::size_t classes = order.size();
  file.labels = gather(parts.classes, order);
  file.support_per_class = gather(parts.support_per_class, order);
  const std::vector<Index> starts = class_starts(parts.support_per_class);
  const std::vector<Index> file_starts = class_starts(file.support_per_class);

  file.coefficients.resize(file_starts.back() * (classes - 1));
  for_each_pair(classes, [&](std::size_t /*pair*/, std::size_t first, std::size_t second) {
    const double sign = order[second] < order[first] ? 1 : -1;
    const Machine& machine =
        parts.machines[pair_number(parts.classes.size(), order[first], order[second])];
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      const auto is_in = [&](std::size_t c) {
        return machine.vectors[i] - starts[order[c]] < file.support_per_class[c];
      };
      if (!is_in(first) && !is_in(second)) {
        throw DataError("a machine uses a support vector of another class");
      }
      const auto [own, other] = is_in(first) ? std::pair(first, second) : std::pair(second, first);
      const std::size_t vector = file_starts[own] + machine.vectors[i] - starts[order[own]];
      file.coefficients[vector * (classes - 1) + coefficient_place(own, other)] =
          sign * machine.coefficients[i];
    }
    file.rho.push_back(-sign * machine.bias);
    if (!machine.calibration) return;
    file.prob_a.push_back(-machine.calibration->slope);
    file.prob_b.push_back(-sign * machine.calibration->offset);
  });
  return vectors_by_class(starts, order);
}

}  // namespace

Model to_model(const LibsvmModel& model, std::size_t features) {
  model.validate();
  SvmParts parts;
  parts.options.type = model.type;
  parts.options.kernel = model.kernel;
  parts.options.kernel.gamma = model.kernel.gamma.value_or(1);
  parts.summary = unknown_fit;
  std::vector<Index> vectors = first_indices(model.vectors.rows());
  if (is_classifier(model.type)) {
    vectors = import_classifier(model, parts);
  } else {
    const double bias =
        model.type == SvmType::one_class ? across_one_class(model.rho[0]) : -model.rho[0];
    parts.machines = {{vectors, model.coefficients, bias, std::nullopt, unknown_fit}};
  }
  parts.features = std::max({features, model.vectors.columns(), std::size_t{1}});
  if (model.kernel.type == KernelType::precomputed) {
    for (const Index serial : gather(model.serials, vectors)) {
      parts.support_rows.push_back(serial - 1);
      parts.features = std::max<std::size_t>(parts.features, serial);
    }
    parts.training_rows = parts.features;
  } else {
    parts.support_rows = first_indices(parts.training_rows = vectors.size());
    parts.support_vectors = widened(model.vectors.view(), vectors, parts.features);
  }

  Model result{.svm = SvmModel(std::move(parts)),
               .notes = notes_of_import("LIBSVM", model.first_index)};
  if (is_regressor(model.type) && !model.prob_a.empty()) {
    result.notes[noise_note] = spaced(model.prob_a);
  }
  if (!model.density_marks.empty()) result.notes[marks_note] = spaced(model.density_marks);
  return result;
}

LibsvmModel to_libsvm(const Model& model, std::span<const double> label_order) {
  check_exportable(model, "LIBSVM");
  if (!model.svm) throw OptionError("a LIBSVM file cannot hold a linear model; LIBLINEAR's can");
  // A scaling goes in a range file, but nothing could make the input that this SVM would need.
  const auto is_pca = [](const Step& step) { return std::holds_alternative<Pca>(step); };
  if (std::ranges::any_of(model.steps, is_pca)) {
    throw OptionError("a LIBSVM file cannot hold the model's PCA step");
  }
  const SvmParts& parts = model.svm.parts();
  LibsvmModel file;
  file.type = parts.options.type;
  file.kernel = parts.options.kernel;
  file.first_index = first_index_of(model).value_or(1);
  std::vector<Index> vectors = first_indices(parts.support_rows.size());
  if (is_classifier(file.type)) {
    vectors = export_classifier(parts, label_order, file);
  } else {
    const Machine& machine = parts.machines[0];
    file.coefficients.resize(vectors.size());
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      file.coefficients[machine.vectors[i]] = machine.coefficients[i];
    }
    file.rho = {file.type == SvmType::one_class ? across_one_class(machine.bias) : -machine.bias};
    file.prob_a = noted_numbers(model, noise_note);
    file.density_marks = noted_numbers(model, marks_note);
  }
  if (file.kernel.type == KernelType::precomputed) {
    for (const Index i : vectors) file.serials.push_back(parts.support_rows[i] + 1);
    file.vectors = Matrix::dense({}, vectors.size(), 0);
  } else {
    file.vectors = Matrix::copy_rows(parts.support_vectors.view(), vectors);
  }
  return file;
}

}  // namespace margent
