#include "train_steps.hpp"

#include "margent/lsa.hpp"
#include "output.hpp"
#include "steps.hpp"

namespace margent::cli {
namespace {

/// Words and topics have one unit already. Least squares fits the same at any scale, unless PCA
/// comes between, and a bound is in the user's own units.
bool needs_no_scaling(const TrainArguments& arguments) {
  const bool is_scale_free = arguments.model == "least-squares" || arguments.model == "best-subset";
  return arguments.reads_text() || arguments.kernel == "precomputed" || arguments.linear.bound ||
         (is_scale_free && !arguments.pca);
}

bool is_scaling(const Step& step) { return std::holds_alternative<Scaling>(step); }

/// Every other row gets weight 0.
std::vector<double> weights_of_fold(const TrainingSet& set, std::span<const std::uint32_t> rows) {
  if (rows.empty()) return set.weights;
  std::vector<double> weights(set.samples.y.size());
  for (const std::uint32_t row : rows) weights[row] = set.weights.empty() ? 1 : set.weights[row];
  return weights;
}

/// Whether it has a column of anything but numbers, or has a missing cell to fill.
bool encoding_learns(const TablePlan& plan) {
  return std::ranges::any_of(plan.columns, [](const ColumnPlan& column) {
    return column.is_used() && (column.role != ColumnRole::number || column.missing > 0);
  });
}

}  // namespace

TrainSteps::TrainSteps(TrainArguments arguments)
    : arguments_(std::move(arguments)),
      text_(text_options_from(arguments_.vocabulary)),
      scale_(arguments_.scale == "auto" && needs_no_scaling(arguments_) ? "none"
                                                                        : arguments_.scale) {
  if (arguments_.pca) pca_ = pca_options_from("--pca", *arguments_.pca, arguments_.seed);
}

PreparedTable TrainSteps::fit_text_to(const SampleFile& samples,
                                      std::span<const std::uint32_t> rows) const {
  const std::vector<std::string_view> all = samples.texts();
  std::vector<std::string_view> chosen = rows.empty() ? all : std::vector<std::string_view>();
  for (const std::uint32_t row : rows) chosen.push_back(all[row]);
  const ProgressLine progress(arguments_.common, arguments_.lsa ? "finding topics" : "reading");
  const Execution& execution = progress.execution();
  PreparedTable prepared;
  if (arguments_.lsa) {
    const LsaOptions options{.topics = arguments_.lsa,
                             .text = text_,
                             .searchable = false,
                             .seed = arguments_.seed.value_or(0)};
    Lsa lsa = fit_lsa(chosen, options, execution);
    prepared.x = rows.empty() ? std::move(lsa.vectors) : fold_in(lsa.model, all, execution);
    prepared.model.text = lsa.model.text;
    prepared.model.steps = lsa.model.steps;
  } else {
    TextFit fit = fit_text(chosen, text_, execution);
    prepared.x = rows.empty() ? std::move(fit.x) : fit.features.apply(all, execution);
    prepared.model.text = fit.features;
  }
  return prepared;
}

PreparedTable TrainSteps::fit_to(const TrainingSet& set, Matrix x,
                                 std::span<const std::uint32_t> rows) const {
  const CommonArguments& common = arguments_.common;
  const std::vector<double> weights = weights_of_fold(set, rows);
  PreparedTable prepared{{}, std::move(x)};
  if (arguments_.reads_text()) prepared = fit_text_to(set.samples, rows);
  if (set.table) {
    prepared = set.encode(scale_, rows);
  } else {
    add_scaling(common, scale_, weights, prepared.x, prepared.model);
    // A fold may miss what made the whole call for scaling, and must still have its unit.
    if (!rows.empty() && scale_ == "auto" &&
        !std::ranges::any_of(prepared.model.steps, is_scaling)) {
      add_scaling(common, "standard", weights, prepared.x, prepared.model);
    }
  }
  if (pca_) add_pca(common, *pca_, weights, prepared.x, prepared.model);
  if (arguments_.linear.polynomial) {
    const Polynomial polynomial{prepared.x.columns(), *arguments_.linear.polynomial};
    prepared.x = polynomial.apply(prepared.x.view());
    prepared.model.steps.emplace_back(polynomial);
  }
  return prepared;
}

PreparedTable TrainSteps::fit(TrainingSet& set) const {
  return fit_to(set, arguments_.tune ? set.samples.x : std::move(set.samples.x), {});
}

PreparedTable TrainSteps::repeat(TrainingSet& set, const Model& earlier) const {
  if (arguments_.linear.polynomial || arguments_.pca ||
      (arguments_.scale != "auto" && (arguments_.scale != "none" || !earlier.steps.empty()))) {
    throw OptionError(
        fmt::format("--model {} keeps the steps of its --warm-start, so --scale, --pca and "
                    "--polynomial do not apply",
                    arguments_.model));
  }
  PreparedTable prepared{{}, std::move(set.samples.x)};
  if (set.table) {
    if (!earlier.encoding || set.class_names != earlier.class_names) {
      throw OptionError("--warm-start needs a model of a table with the same classes");
    }
    prepared.model.encoding = earlier.encoding;
    prepared.x = set.table->with_locations(
        [&] { return earlier.encoding.apply_to_rows(set.table->table, set.plan.rows); });
  }
  set.samples.with_locations([&] {
    if (std::optional<Matrix> x = earlier.prepare(prepared.x.view())) prepared.x = std::move(*x);
  });
  prepared.model.steps = earlier.steps;
  return prepared;
}

Preparation TrainSteps::for_folds(const TrainingSet& set, const Model& model) const {
  const bool scales = std::ranges::any_of(model.steps, is_scaling);
  if (!scales && !pca_ && !model.text && !(set.table && encoding_learns(set.plan))) return {};
  TrainSteps steps = *this;
  steps.arguments_.common.quiet = true;
  if (!scales) steps.scale_ = "none";
  return [steps, &set](std::span<const std::uint32_t> rows) {
    try {
      return steps.fit_to(set, set.samples.x, rows).x;
    } catch (const DataError& error) {
      if (error.row()) throw;
      throw DataError(fmt::format("in a training fold of {} rows, {}", rows.size(), error.what()));
    }
  };
}

}  // namespace margent::cli
