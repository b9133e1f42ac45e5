// Runs a stepwise rule over the samples, for all outputs together, and checks what it reached.
#include "base/message.hpp"
#include "base/random.hpp"
#include "linear/novikoff.hpp"
#include "linear/residuals.hpp"
#include "linear/walker.hpp"

namespace margent {
namespace {

class StepwiseFit {
 public:
  /// `earlier` is the model that this fit continues, or null.
  StepwiseFit(const Training& training, const StepwiseOptions& options, const LinearStart& start,
              const LinearParts* earlier)
      : training_(training),
        design_(training.design()),
        options_(options),
        order_(first_indices(training.rows().size())) {
    if (earlier != nullptr) {
      visits_ = earlier->visits;
      longest_row_ = earlier->longest_row;
      largest_target_ = earlier->largest_target;
      options_.seed += visits_;
    }
    if (options.rule == Rule::lms) measure_rows();
    // At 2 / longest_row LMS stops shrinking the error, and its noise falls with the step.
    options_.eta = options.eta.value_or(
        options.rule != Rule::lms || longest_row_ == 0 ? 1 : 0.1 / longest_row_);
    if (options.validation_share) hold_out(*options.validation_share);
    if (options.form == Form::dual) kernel_.emplace(training, options);
    walkers_.reserve(training.tasks());
    for (std::size_t number = 0; number < training.tasks(); ++number) {
      std::optional<Plane> plane = training.start_for(start, number);
      if (plane && has_kernel()) throw OptionError("starting weights need the linear kernel");
      walkers_.emplace_back(design_, options_, training.task(number),
                            std::move(plane).value_or(Plane{Vector(design_.width())}),
                            kernel_ ? &*kernel_ : nullptr);
    }
  }

  LinearParts run(const StepwiseOptions& given, Pulls* pulls = nullptr) {
    for (Walker& walker : walkers_) {
      if (pulls != nullptr) walker.keep_pulls();
    }
    // Outputs that share a thread also share each reading of a row. The dual ones share a cache.
    const double cycles =
        5.0 * static_cast<double>(order_.size() * walkers_.size()) * design_.row_cycles();
    const std::size_t groups =
        kernel_ ? 1 : std::min(walkers_.size(), training_.executor().threads_for(cycles));
    training_.executor().for_each(groups, groups, [&](std::size_t group) {
      const std::size_t first = walkers_.size() * group / groups;
      walk(std::span(walkers_).subspan(first, walkers_.size() * (group + 1) / groups - first));
    });

    std::vector<Fitted> fitted;
    fitted.reserve(walkers_.size());
    for (const Walker& walker : walkers_) fitted.push_back(walker.result());
    judge(fitted);
    for (std::size_t k = 0; options_.novikoff && k < fitted.size(); ++k) {
      fitted[k].output.novikoff = novikoff_bound(training_.data().x, design_, walkers_[k].task(),
                                                 has_kernel() ? &*kernel_ : nullptr);
    }
    Matrix vectors = has_kernel() ? keep_voters(fitted) : Matrix();
    LinearParts parts = training_.assemble(std::move(fitted), pulls);
    auto& saved = parts.method.emplace<StepwiseOptions>(given);
    if (kernel_) saved.kernel = kernel_->kernel();
    parts.vectors = std::move(vectors);
    parts.visits = visits_ + parts.summary.iterations * order_.size();
    parts.longest_row = longest_row_;
    parts.largest_target = largest_target_;
    return parts;
  }

 private:
  [[nodiscard]] bool has_kernel() const { return options_.kernel.type != KernelType::linear; }

  /// Finds the most that a step of eta = 1 takes off a row's own error, as a share of it.
  void measure_rows() {
    const std::span<const double> weights = training_.data().weights;
    const std::vector<Design::RowProducts>& products = design_.row_products();
    for (const Index row : training_.rows()) {
      const double square = options_.variant == Variant::normalized
                                ? 1
                                : products[row].square + design_.squares().back();
      longest_row_ = std::max(longest_row_, square * (weights.empty() ? 1 : weights[row]));
    }
  }

  /// Every class keeps at least one row to learn from.
  void hold_out(double share) {
    const std::vector<Index>& rows = training_.rows();
    for (std::vector<Index> members : training_.classes().rows) {
      if (members.empty()) continue;
      shuffle(std::span(members), options_.seed);
      members.resize(std::min(
          members.size() - 1,
          static_cast<std::size_t>(std::ceil(share * static_cast<double>(members.size())))));
      for (const Index row : members) {
        held_out_.push_back(static_cast<Index>(std::ranges::lower_bound(rows, row) - rows.begin()));
      }
    }
    std::ranges::sort(held_out_);
    std::erase_if(order_, [&](Index i) { return std::ranges::binary_search(held_out_, i); });
  }

  /// Each stage needs what the one before has fetched.
  void fetch_ahead(Indices coming, std::size_t ahead, std::span<Walker* const> walking) const {
    const std::vector<Index>& rows = training_.rows();
    if (coming.size() <= 3 * ahead) return;
    __builtin_prefetch(&rows[coming[3 * ahead]]);
    design_.table().prefetch_start(rows[coming[2 * ahead]]);
    design_.table().prefetch(rows[coming[ahead]]);
    for (const Walker* walker : walking) walker->prefetch(coming[ahead]);
  }

  void walk(std::span<Walker> group) const {
    std::vector<Walker*> walking;
    for (Walker& walker : group) walking.push_back(&walker);
    std::vector<Index> order = order_;
    const std::vector<Index>& rows = training_.rows();
    const std::size_t ahead = design_.table().row_entries() < 200 ? 4 : 1;
    const bool reads_rows = !kernel_ || options_.record;
    RowTable::Scratch scratch;
    for (std::uint64_t pass = 0; pass < options_.max_iterations && !walking.empty(); ++pass) {
      if (options_.shuffle) shuffle_quickly(std::span(order), options_.seed * 0x10001 + pass);
      for (std::size_t at = 0; at < order.size(); ++at) {
        if (at % 64 == 0) training_.executor().checkpoint();
        if (options_.shuffle) fetch_ahead(Indices(order).subspan(at), ahead, walking);
        const Row x = reads_rows ? design_.table().row(rows[order[at]], scratch) : Row();
        for (Walker* walker : walking) walker->visit(order[at], x);
      }
      for (Walker* walker : walking) walker->end_pass(held_out_);
      std::erase_if(walking, [](const Walker* walker) { return !walker->is_walking(); });
      training_.executor().record_round(1, 0);
    }
  }

  /// Counts what each output gets wrong in the end.
  void judge(std::vector<Fitted>& fitted) {
    const std::size_t outputs = padded_outputs(fitted.size());
    const std::size_t count = training_.rows().size();
    Vector values(count * outputs);
    Vector weights(design_.size() * outputs);
    for (std::size_t k = 0; k < fitted.size(); ++k) {
      const Vector sums = has_kernel() ? kernel_->combine(fitted[k].weights) : Vector();
      for (std::size_t i = 0; i < sums.size(); ++i) {
        values[i * outputs + k] = sums[i] + fitted[k].output.bias;
      }
      if (!has_kernel()) {
        design_.set_plane({fitted[k].weights, fitted[k].output.bias}, weights, k, outputs);
      }
    }
    if (!has_kernel()) design_.multiply(training_.rows(), weights.data(), outputs, values.data());
    for (std::size_t k = 0; k < fitted.size(); ++k) {
      const LinearTask& task = walkers_[k].task();
      Vector errors(count);
      for (std::size_t i = 0; i < count; ++i) {
        const double value = values[i * outputs + k];
        fitted[k].output.mistakes +=
            options_.rule != Rule::lms && task.targets[i] * value <= 0 ? 1 : 0;
        errors[i] = task.targets[i] - value;
      }
      if (options_.rule == Rule::lms) judge_regression(task, errors, fitted[k].output.summary);
    }
  }

  void judge_regression(const LinearTask& task, const Vector& errors, FitSummary& summary) {
    for (const double target : task.targets) {
      largest_target_ = std::max(largest_target_, target * target);
    }
    const Residuals residuals(design_, task, errors);
    // A step may overshoot on a few rows and still settle. It has not if it ends far worse than no
    // model, or stops worse than the best constant.
    const bool stopped = summary.reason == StopReason::converged;
    const double rounding = 1e-12 * largest_target_;
    if (*options_.eta * longest_row_ > 2 &&
        (residuals.error > 100 * largest_target_ ||
         (stopped && residuals.error > 2 * residuals.baseline + rounding))) {
      throw DataError(message("the fit diverged: eta = ", *options_.eta,
                              " is too large for these samples. Below ", 2 / longest_row_,
                              " it cannot diverge"));
    }
    if (stopped && easy_gain(design_, task, errors) > residuals.error / 3 + rounding) {
      summary.reason = StopReason::stalled;
    }
  }

  /// Turns weights by position into weights on the rows that have a vote, and returns those. A
  /// precomputed kernel has a feature for each row instead.
  Matrix keep_voters(std::vector<Fitted>& fitted) const {
    const std::vector<Index>& rows = training_.rows();
    if (options_.kernel.type == KernelType::precomputed) {
      for (Fitted& one : fitted) {
        const Vector votes = std::exchange(one.weights, Vector(training_.data().x.columns()));
        for (std::size_t i = 0; i < rows.size(); ++i) one.weights[rows[i]] = votes[i];
      }
      return {};
    }
    std::vector<Index> voters = first_indices(rows.size());
    std::erase_if(voters, [&](Index i) {
      return i > 0 &&
             std::ranges::all_of(fitted, [&](const Fitted& one) { return one.weights[i] == 0; });
    });
    for (Fitted& one : fitted) one.weights = gather(one.weights, voters);
    return Matrix::copy_rows(training_.data().x, gather(rows, voters));
  }

  const Training& training_;
  const Design& design_;
  StepwiseOptions options_;
  std::vector<Index> order_;
  std::vector<Index> held_out_;
  std::optional<KernelRows> kernel_;
  std::vector<Walker> walkers_;
  std::uint64_t visits_ = 0;
  double longest_row_ = 0;
  double largest_target_ = 0;
};

}  // namespace

LinearParts fit_method(const TrainingData& data, const StepwiseOptions& options,
                       const Execution& execution, const LinearStart& start, Pulls* pulls) {
  const bool keeps_columns = options.record || start.model != nullptr || !start.weights.empty();
  const Training training(data, options, execution, {}, keeps_columns);
  return StepwiseFit(training, options, start, nullptr).run(options, pulls);
}

LinearModel continue_linear(const LinearModel& earlier, const TrainingData& data,
                            const StepwiseOptions& options, std::span<const double> classes,
                            const Execution& execution) {
  if (options.rule == Rule::pla || options.balance_classes || options.validation_share) {
    throw OptionError("PLA, balanced classes and a held-out share need all the samples at once");
  }
  if (earlier) {
    const std::vector<double>& known = earlier.parts().classes;
    if (!classes.empty() &&
        !std::equal(known.begin(), known.end(), classes.begin(), classes.end())) {
      throw DataError("the classes are not those of the earlier fit");
    }
    classes = known;
  }
  if (is_classifier(options) && classes.empty()) {
    throw OptionError("the first call must list all the classes");
  }
  StepwiseOptions once = options;
  once.max_iterations = 1;
  const Training training(data, options, execution, classes, true);
  return LinearModel(StepwiseFit(training, once, {.model = earlier ? &earlier : nullptr},
                                 earlier ? &earlier.parts() : nullptr)
                         .run(options));
}

}  // namespace margent
