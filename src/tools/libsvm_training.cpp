// Trains as svm-train does.
#include "data/dense_reader.hpp"
#include "svm/pairs.hpp"
#include "tools/conversion.hpp"
#include "tools/folds.hpp"

namespace margent {
namespace {

/// Row i's kernel value with row j stands in the column of j's serial number.
std::optional<Matrix> square_by_serial(const LibsvmData& samples) {
  const std::size_t rows = samples.x.rows();
  const auto columns = static_cast<double>(samples.x.columns());
  bool in_place = rows == samples.x.columns();
  for (std::size_t row = 0; row < rows; ++row) {
    const double serial = samples.serials.at(row);
    if (!(serial >= 1 && serial <= columns) || serial != std::floor(serial)) {
      throw DataError(row, message("with a precomputed kernel, a sample must start with 0: and its "
                                   "serial number, from 1 to ",
                                   columns));
    }
    in_place &= serial == static_cast<double>(row + 1);
  }
  if (in_place) return std::nullopt;
  // A kernel has a value for most pairs, so a larger square means that these are ordinary features.
  if (rows * rows > 1'000'000 + 100 * samples.x.values().size()) {
    throw DataError(
        message("a precomputed kernel for ", rows, " samples needs as many values on each line"));
  }
  std::vector<double> square;
  square.reserve(rows * rows);
  DenseReader reader;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span<const double> values = reader.read(samples.x.view(), row);
    for (const double serial : samples.serials) {
      square.push_back(values[static_cast<std::size_t>(serial) - 1]);
    }
  }
  return Matrix::dense(std::move(square), rows, rows);
}

/// The middles of five equal shares of the negative values, and of five of the others.
std::vector<double> density_marks_of(std::vector<double> values) {
  constexpr std::size_t half = density_mark_count / 2;
  std::ranges::sort(values);
  const std::size_t outliers = std::ranges::lower_bound(values, 0.0) - values.begin();
  const std::size_t inliers = values.size() - outliers;
  if (std::min(outliers, inliers) < half) return {};
  const auto edge = [&](std::size_t i) {
    return i == half ? 0
                     : values[i < half ? i * outliers / half
                                       : outliers + (i - half) * inliers / half - 1];
  };
  std::vector<double> marks(density_mark_count);
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = (edge(i) + edge(i + 1)) / 2;
  return marks;
}

/// The mean size of the errors, without those beyond five deviations of such a Laplace law.
double laplace_scale(std::span<const double> truth, std::vector<double> errors) {
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] = std::abs(errors[i] - truth[i]);
  const auto mean = [&] {
    return std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
  };
  const double cutoff = 5 * std::sqrt(2.0) * mean();
  std::erase_if(errors, [&](double error) { return error > cutoff; });
  return mean();
}

class LibsvmTrainer {
 public:
  LibsvmTrainer(const LibsvmData& samples, const SvmOptions& options, const Execution& execution)
      : samples_(samples), options_(options), execution_(execution) {
    options_.kernel.gamma = options.kernel.gamma.value_or(1.0 / std::max(1, samples.highest_index));
    options_.probability &= is_classifier(options.type);
    options_.validate();
    whole_ = whole_part(samples.y, is_classifier(options.type), options.class_weights);
    if (options.kernel.type == KernelType::precomputed) square_ = square_by_serial(samples);
  }

  ToolFit<LibsvmModel> train(bool probability) const {
    ToolFit<LibsvmModel> result;
    LibsvmModel& file = result.model;
    if (whole_.labels.size() == 1) {
      file.type = options_.type;
      file.kernel = options_.kernel;
      file.labels = whole_.labels;
      file.support_per_class = {0};
      result.warnings = {warning_of_lone_label(file.labels[0])};
      return result;
    }
    const SvmModel svm = fit(whole_);
    file = to_file(svm, whole_);
    result.machines = report(svm, file);
    if (const auto warning = svm.warning()) result.warnings.push_back(*warning);
    if (probability && is_regressor(options_.type)) {
      file.prob_a = {laplace_scale(samples_.y, cross_validate(5).values)};
    } else if (probability && options_.type == SvmType::one_class) {
      file.density_marks = density_marks_of(svm.decision_values(x(), execution_));
      if (file.density_marks.empty()) {
        result.warnings.emplace_back(
            "the model has no probabilities: they need five inliers and five outliers");
      }
    }
    return result;
  }

  [[nodiscard]] ToolPredictions cross_validate(std::size_t folds) const {
    return Folds(samples_.y, whole_, folds, true)
        .predict_held_out(
            samples_.x.view(), [&](std::size_t /*fold*/, const Part& part, const MatrixView& held) {
              const SvmModel svm = fit(part);
              ToolPredictions own =
                  predict_with(to_file(svm, part), held, options_.probability, execution_);
              if (const auto warning = svm.warning()) own.warnings.push_back(*warning);
              return own;
            });
  }

 private:
  [[nodiscard]] MatrixView x() const { return (square_ ? *square_ : samples_.x).view(); }

  [[nodiscard]] SvmModel fit(const Part& part) const {
    const bool labelled = options_.type != SvmType::one_class;
    return fit_svm(
        {x(), labelled ? std::span(samples_.y) : std::span<const double>(), part.weights}, options_,
        execution_);
  }

  [[nodiscard]] LibsvmModel to_file(const SvmModel& svm, const Part& part) const {
    LibsvmModel file = to_libsvm({.svm = svm}, part.labels);
    file.first_index = samples_.first_index;
    for (Index& serial : file.serials) serial = static_cast<Index>(samples_.serials[serial - 1]);
    return file;
  }

  [[nodiscard]] std::vector<MachineReport> report(const SvmModel& svm,
                                                  const LibsvmModel& file) const {
    const SvmParts& parts = svm.parts();
    if (parts.classes.empty()) {
      MachineReport only =
          report(parts.machines[0], file.rho[0], {1, 1}, static_cast<double>(parts.training_rows));
      if (options_.type == SvmType::nu_svr) only.epsilon = tube_width(svm);
      return {only};
    }
    const std::vector<Index> order =
        file_order(parts.classes, {}, file.labels, [](Index) { return true; });
    std::vector<MachineReport> reports;
    for_each_pair(order.size(), [&](std::size_t pair, std::size_t first, std::size_t second) {
      const auto [low, high] = std::minmax(order[first], order[second]);
      reports.push_back(report(parts.machines[pair_number(parts.classes.size(), low, high)],
                               file.rho[pair],
                               {parts.class_factors[low], parts.class_factors[high]},
                               parts.class_totals[low] + parts.class_totals[high]));
    });
    return reports;
  }

  /// `factors` weigh the negative and the positive coefficients, and `weight` is that of all rows.
  [[nodiscard]] MachineReport report(const Machine& machine, double rho,
                                     std::array<double, 2> factors, double weight) const {
    MachineReport report{machine.summary.iterations, machine.summary.objective, rho,
                         machine.vectors.size()};
    double length = 0;
    for (const double beta : machine.coefficients) length += std::abs(beta);
    if (options_.type == SvmType::nu_svc) report.c = length / (options_.nu * weight);
    if (!uses_nu(options_.type) && factors[0] == factors[1]) {
      report.nu = length / (options_.c * weight);
    }
    const double c = uses_c(options_.type) ? options_.c : report.c.value_or(1);
    report.bounded_vectors = std::ranges::count_if(machine.coefficients, [&](double beta) {
      return std::abs(beta) >= c * factors[beta > 0 ? 1 : 0] * (1 - 1e-9);
    });
    return report;
  }

  /// The support vectors below their bound lie on the tube, and the others outside it.
  [[nodiscard]] double tube_width(const SvmModel& svm) const {
    const SvmParts& parts = svm.parts();
    std::vector<Index> rows;
    for (std::size_t i = 0; i < parts.support_rows.size(); ++i) {
      if (std::abs(parts.machines[0].coefficients[i]) < options_.c) {
        rows.push_back(parts.support_rows[i]);
      }
    }
    const bool on_tube = !rows.empty();
    if (!on_tube) rows = parts.support_rows;
    if (rows.empty()) return 0;
    std::vector<double> errors = svm.predict(Matrix::copy_rows(x(), rows).view(), execution_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      errors[i] = std::abs(errors[i] - samples_.y[rows[i]]);
    }
    std::ranges::sort(errors);
    return errors[on_tube ? errors.size() / 2 : 0];
  }

  const LibsvmData& samples_;
  SvmOptions options_;
  const Execution& execution_;
  Part whole_;
  std::optional<Matrix> square_;
};

}  // namespace

ToolFit<LibsvmModel> train_libsvm(const LibsvmData& samples, const SvmOptions& options,
                                  const Execution& execution) {
  return LibsvmTrainer(samples, options, execution).train(options.probability);
}

ToolPredictions cross_validate(const LibsvmData& samples, const SvmOptions& options,
                               std::size_t folds, const Execution& execution) {
  return LibsvmTrainer(samples, options, execution).cross_validate(folds);
}

}  // namespace margent
