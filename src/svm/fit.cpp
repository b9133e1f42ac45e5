// Fits an SVM: checks the data, solves a task for each machine, and collects the support vectors.
#include "base/message.hpp"
#include "data/classes.hpp"
#include "data/validation.hpp"
#include "kernel/kernel_options.hpp"
#include "kernel/packer.hpp"
#include "margent/svm.hpp"
#include "svm/assembly.hpp"
#include "svm/calibration.hpp"
#include "svm/linear_route.hpp"
#include "svm/linear_weights.hpp"
#include "svm/pairs.hpp"
#include "svm/warm_start.hpp"

namespace margent {
namespace {

// Up to this many rows, solving to the last digit takes a few milliseconds more.
constexpr std::size_t most_polished_rows = 1000;

/// Each class of a pair must be able to carry half of ν times their total weight.
void check_nu(const Classes& classes, double nu, std::span<const std::string> names) {
  std::size_t lightest = std::ranges::max_element(classes.totals) - classes.totals.begin();
  const std::size_t heaviest = lightest;
  for (std::size_t c = 0; c < classes.totals.size(); ++c) {
    if (classes.totals[c] > 0 && classes.totals[c] < classes.totals[lightest]) lightest = c;
  }
  const double largest =
      2 * classes.totals[lightest] / (classes.totals[lightest] + classes.totals[heaviest]);
  if (nu <= largest * (1 + 1e-14)) return;
  const auto name = [&](std::size_t c) {
    return c < names.size() ? names[c] : message(classes.labels[c]);
  };
  throw DataError(message("specified nu is infeasible: for classes ",
                          name(std::min(lightest, heaviest)), " and ",
                          name(std::max(lightest, heaviest)), " the largest feasible nu is ",
                          std::floor(largest * 1e6 + 1e-8) / 1e6, ", got ", nu));
}

class Trainer {
 public:
  Trainer(const TrainingData& data, const SvmOptions& options, const Execution& execution,
          const SvmModel* warm_start)
      : data_(data), warm_start_(warm_start), executor_(execution) {
    parts_.options = options;
    parts_.features = data.x.columns();
    parts_.training_rows = data.x.rows();
  }

  SvmModel fit() {
    weigh_rows();
    choose_source();
    solve_machines();
    collect_support_vectors();
    if (options().kernel.type == KernelType::linear) undo_centring();
    parts_.summary = summary_of(parts_.machines, executor_.seconds());
    return SvmModel(std::move(parts_));
  }

 private:
  struct Job {
    std::size_t machine;
    std::size_t first;
    std::size_t second;
    std::size_t size;
  };

  [[nodiscard]] const SvmOptions& options() const { return parts_.options; }
  [[nodiscard]] bool classifies() const { return is_classifier(options().type); }

  void weigh_rows() {
    weights_.assign(data_.weights.begin(), data_.weights.end());
    weights_.resize(data_.x.rows(), 1);
    if (classifies()) {
      classes_ =
          find_classes(data_.y, weights_, options().class_weights, options().balance_classes);
      if (options().type == SvmType::nu_svc) check_nu(classes_, options().nu, data_.class_names);
      parts_.classes = classes_.labels;
      parts_.class_factors = classes_.factors;
      parts_.class_totals = classes_.totals;
    }
    rows_ = first_indices(data_.x.rows());
    std::erase_if(rows_, [&](Index row) { return weights_[row] == 0; });
  }

  void choose_source() {
    // With Σβ = 0, the linear kernel's solution does not depend on the origin.
    const bool shift_invariant =
        options().kernel.type == KernelType::linear && options().type != SvmType::one_class;
    source_ =
        prepare_kernel(data_, rows_, shift_invariant, parts_.options.kernel, packer_, executor_);
    if (options().kernel.type == KernelType::linear && rows_.size() > most_polished_rows) {
      linear_route_.emplace(data_.x, weights_, *packer_, *source_, executor_);
    }
  }

  /// The largest first, so that the threads finish together. A class without weight loses to all.
  std::vector<Job> plan_jobs() {
    parts_.machines.resize(classifies() ? pair_count(classes_.labels.size()) : 1);
    if (!classifies()) return {{0, 0, 0, rows_.size()}};
    std::vector<Job> jobs;
    for_each_pair(classes_.labels.size(),
                  [&](std::size_t machine, std::size_t first, std::size_t second) {
                    const std::size_t negatives = classes_.rows[first].size();
                    const std::size_t positives = classes_.rows[second].size();
                    if (negatives > 0 && positives > 0) {
                      return jobs.push_back({machine, first, second, negatives + positives});
                    }
                    parts_.machines[machine].bias = positives > 0 ? 1 : -1;
                  });
    std::ranges::stable_sort(jobs, [](const Job& a, const Job& b) { return a.size > b.size; });
    return jobs;
  }

  void solve_machines() {
    const std::vector<Job> jobs = plan_jobs();
    executor_.add_problems(jobs.size());

    // A job's memory must not depend on the thread count, or its result would. So each gets half,
    // and only as many run at once as surely fit. The other threads help inside them.
    const double memory = cache_bytes(options().cache_size);
    const double share = jobs.size() > 1 ? memory / 2 : memory;
    const auto largest = static_cast<double>(jobs[0].size);
    const double column_bytes = sizeof(float) * static_cast<double>(source_->column_elements());
    const double need =
        std::min(share, 2 * sizeof(double) * largest * largest) + largest * column_bytes;
    const auto fitting = static_cast<std::size_t>(
        (memory + static_cast<double>(rows_.size()) * column_bytes) / need);
    const std::size_t threads =
        executor_.threads_for(static_cast<double>((jobs.size() - 1) * jobs[0].size) * 2000);

    const SolverLimits limits{options().tol,
                              options().polish && rows_.size() <= most_polished_rows,
                              options().shrinking,
                              static_cast<std::size_t>(share),
                              options().max_iterations.value_or(UINT64_MAX),
                              options().time_limit.value_or(HUGE_VAL)};
    executor_.for_each_with<std::optional<DualSolver>>(
        jobs.size(), std::min(threads, std::max<std::size_t>(fitting, 2)),
        [&](std::optional<DualSolver>& solver, std::size_t i) {
          if (!solver) solver.emplace(linear_route_ ? *linear_route_ : *source_, executor_);
          parts_.machines[jobs[i].machine] = solve_machine(task_for(jobs[i]), limits, *solver);
          executor_.finish_problem();
        });
    // While any pair of classes has a margin the model is of use, and `warning` tells of the rest.
    if (options().type == SvmType::nu_svc && std::ranges::all_of(jobs, [&](const Job& job) {
          return lacks_margin(parts_.machines[job.machine].summary);
        })) {
      throw DataError(margin_complaint(options().nu));
    }
  }

  [[nodiscard]] Task task_for(const Job& job) const {
    Task task;
    if (classifies()) {
      task = contest_between(classes_.rows[job.first], classes_.rows[job.second]);
    } else {
      task.rows = rows_;
      if (is_regressor(options().type)) task.targets = gather(data_.y, rows_);
    }
    task.weights = gather(weights_, task.rows);
    if (warm_start_ != nullptr) {
      const auto label = [&](std::size_t c) { return classifies() ? classes_.labels[c] : 0; };
      task.start = earlier_coefficients(warm_start_->parts(), options(), task, label(job.first),
                                        label(job.second));
    }
    return task;
  }

  /// The machine's vectors are training rows, until `collect_support_vectors` numbers them.
  Machine solve_machine(Task task, const SolverLimits& limits, DualSolver& solver) const {
    const std::uint64_t primal_steps =
        linear_route_ ? linear_route_->find_start(task, options()) : 0;
    const Solution solution = solve_task(task, options(), limits, solver);
    Machine machine = machine_of(task, solution);
    machine.summary.iterations += primal_steps;
    if (options().probability) {
      auto own_weights = data_.weights.empty() ? std::vector(task.rows.size(), 1.0)
                                               : gather(data_.weights, task.rows);
      machine.calibration = calibrate(task, solution, std::move(own_weights), options().seed,
                                      limits, solver, machine.summary.reason);
    }
    return machine;
  }

  void collect_support_vectors() {
    number_support_vectors(parts_, classifies() ? std::span(classes_.rows) : std::span(&rows_, 1),
                           data_.x.rows());
    if (packer_) parts_.support_vectors = Matrix::copy_rows(data_.x, parts_.support_rows);
  }

  /// The solver saw w·(x - origin) + bias.
  void undo_centring() {
    const FeatureLayout& layout = packer_->layout();
    if (std::ranges::all_of(layout.origin(), [](double x) { return x == 0; })) {
      return;
    }
    for_each_linear_weights(parts_, executor_, [&](std::size_t m, const Row& w) {
      for (std::size_t entry = 0; entry < w.values.size(); ++entry) {
        const Index slot = layout.slot_of(w.column(entry));
        if (slot < layout.width()) {
          parts_.machines[m].bias -= w.values[entry] * layout.origin()[slot];
        }
      }
    });
  }

  const TrainingData& data_;
  const SvmModel* warm_start_;
  Executor executor_;
  SvmParts parts_;
  std::vector<double> weights_;  ///< Each row's own, times its class's.
  std::vector<Index> rows_;      ///< Those of positive weight.
  Classes classes_;
  std::optional<Packer> packer_;
  std::unique_ptr<KernelSource> source_;
  std::optional<LinearRoute> linear_route_;
};

}  // namespace

SvmModel fit_svm(const TrainingData& data, const SvmOptions& options, const Execution& execution,
                 const SvmModel* warm_start) {
  options.validate();
  if (warm_start != nullptr && warm_start->parts().options.type != options.type) {
    throw OptionError(message("a warm start for ", name_of(options.type),
                              " needs a model of that type, got ",
                              name_of(warm_start->parts().options.type)));
  }
  check_training_data(data,
                      options.type == SvmType::one_class ? ""
                      : is_classifier(options.type)      ? "label"
                                                         : "target",
                      false);
  return Trainer(data, options, execution, warm_start).fit();
}

}  // namespace margent
