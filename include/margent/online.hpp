// Learners with a short-term memory: they take one dated sample at a time, and forget on time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/explanation.hpp"
#include "margent/kernel.hpp"
#include "margent/matrix.hpp"
#include "margent/scaling.hpp"

namespace margent {

enum class OnlineType {
  svc,      ///< C-SVC, one class against another.
  svr,      ///< ε-SVR.
  knn,      ///< A vote of the nearest samples.
  adaptive  ///< A classifier that weighs a bank of SVMs, and has nothing to tune.
};

/// "svc", "svr", "knn" or "adaptive".
std::string_view name_of(OnlineType type);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
OnlineType online_type_named(std::string_view name);

enum class BudgetPolicy {
  project,  ///< The model nearest to the whole one, over samples chosen to make it so.
  newest    ///< Leave out the oldest support vectors. Updates are cheaper, and answers far noisier.
};

/// "project" or "newest".
std::string_view name_of(BudgetPolicy policy);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
BudgetPolicy budget_policy_named(std::string_view name);

/// Options past these limits are refused.
inline constexpr std::size_t max_window = 1'000'000;
inline constexpr std::size_t max_online_classes = 1000;
inline constexpr std::size_t max_budget = 4096;

/// An option that the type does not use must keep its default.
struct OnlineOptions {
  OnlineType type = OnlineType::svc;

  /// The most samples that are held. Beyond it, the one with the earliest date goes.
  std::size_t window = 1000;
  /// A sample goes once it is older than this, in the units of the dates.
  std::optional<double> max_age = {};
  /// A sample's weight halves in this time.
  std::optional<double> half_life = {};
  /// Standardise the features by their recent values.
  bool scale = true;

  /// Any but precomputed. An unset gamma follows the data, as 1 / Σ the scaled features' variances.
  Kernel kernel = {};
  double c = 1;
  double epsilon = 0.1;
  /// The optimality gap that each change restores.
  double tol = 1e-3;
  /// Memory for kernel values, in MiB. As much again is taken to change the scaling.
  double cache_size = 32;

  std::size_t neighbors = 5;

  /// The most kernel values, or distances, that a decision may take. Neighbours use the newest.
  std::optional<std::size_t> budget = {};
  BudgetPolicy policy = BudgetPolicy::project;
  /// The operations that each change may spend on the solution; a million take about 0.1 ms. Unset,
  /// it spends what the optimum takes. With 0, all is left to `step`.
  std::optional<std::uint64_t> update_work = {};

  /// Memory for this many classes is taken at the start. More of them allocate as they appear.
  std::size_t classes = 2;

  /// Throws `OptionError` if a value is out of range, or does not apply.
  void validate() const;

  bool operator==(const OnlineOptions&) const = default;
};

/// Samples are numbered from 0 in the order in which they are learned.
using SampleId = std::uint64_t;

struct OnlineStatus {
  std::size_t samples = 0;    ///< Held now.
  std::uint64_t learned = 0;  ///< Ever.
  double time = 0;            ///< The latest date or time that was given.
  bool dated = false;         ///< One was given, so the clock no longer counts samples.
  /// Removals not yet made, and machines not yet solved or brought within the budget.
  std::size_t backlog = 0;
  std::uint64_t epochs = 0;  ///< How often the scaling has changed.
  bool rescaling = false;    ///< The next scaling is being prepared.
  std::uint64_t work = 0;    ///< The operations spent on all changes and steps.
};

/// The samples that a learner holds, from the earliest date to the latest.
struct HeldSamples {
  Matrix x;  ///< As they were given.
  std::vector<double> y;
  std::vector<SampleId> ids;
  std::vector<double> dates;
};

/// Use a learner from one thread at a time. A call that throws an `Error` has changed nothing. With
/// dense rows and the classes reserved, only `widen` and the calls that return containers allocate.
/// The same calls give the same bits on every instruction set.
class OnlineLearner {
 public:
  /// Of `execution` only the instruction set is used. Throws `OptionError`.
  explicit OnlineLearner(std::size_t features, const OnlineOptions& options = {},
                         const Execution& execution = {});
  OnlineLearner(OnlineLearner&& other) noexcept;
  OnlineLearner& operator=(OnlineLearner&& other) noexcept;
  ~OnlineLearner();

  [[nodiscard]] const OnlineOptions& options() const;
  [[nodiscard]] std::size_t features() const;

  /// Raises the number of features, for streams that reveal them as they go. The samples so far are
  /// zero in the new ones. `entries` is how many of them a typical sample has a value for.
  void widen(std::size_t features, std::size_t entries);

  /// Adds a sample with a whole-number label or a target. Dates may come in any order, and one that
  /// is ahead of the clock advances it. With no date the sample gets the clock's time; until the
  /// first date or `advance`, the clock counts samples. A sample that is too old to be held still
  /// gets an id. Throws `DataError`.
  SampleId learn(const Row& x, double y, std::optional<double> date = {});

  /// Throws what `learn` would for these values.
  void check(const Row& x, double y, std::optional<double> date = {});
  /// The same for learning every row in turn. `dates` may be empty. The error names the row.
  void check(const MatrixView& x, std::span<const double> y, std::span<const double> dates = {});

  /// Gives a label its place in `classes()` before its first sample. Throws `DataError`.
  void declare_class(double label);

  /// Throws `DataError` unless the sample is held.
  void forget(SampleId id);
  [[nodiscard]] bool holds(SampleId id) const;

  /// Moves the clock forward to `time`, if that is ahead of it. Throws `DataError`.
  void advance(double time);

  /// Spends about `work` operations on the backlog and on the next scaling. Returns whether any of
  /// either is left.
  bool step(std::uint64_t work = UINT64_MAX);

  /// A label or a value, or nothing if no sample is held. A tie goes to the lower label, or for
  /// `knn` to the nearer. Throws `DataError`.
  std::optional<double> predict(const Row& x);

  /// As `predict`, for a sample whose label will follow. An adaptive learner notes what its members
  /// said, and judges them by that when the label comes, however late.
  std::optional<double> predict_before_label(const Row& x);

  /// Every label that was ever learned or declared, in rising order.
  [[nodiscard]] std::span<const double> classes() const;

  /// For up to two classes one value, positive for the second. For more, a score for each class; an
  /// SVM's is as in `SvmModel::class_scores`. For regression, the prediction. The result is valid
  /// until the next call. Throws `DataError`.
  std::span<const double> decision_values(const Row& x);

  /// The part of each sample in those values, with its age. An `svc` with over two classes has in
  /// their place a tally for each pair that has samples. Throws `DataError`.
  Explanation explain(const Row& x);

  [[nodiscard]] OnlineStatus status() const;

  /// The largest optimality gap of an `svc` or `svr`. While there is a backlog, a bound on it.
  [[nodiscard]] double gap() const;
  /// What to do about it, if an `svc` or `svr` has no backlog and still misses `tol`.
  [[nodiscard]] std::optional<std::string> warning() const;
  /// |w - w'| / |w| in the kernel's feature space, where w' is the model within the budget.
  [[nodiscard]] double budget_error() const;
  [[nodiscard]] std::size_t support_vectors() const;

  /// The scaling in force. A feature that has not varied has an infinite divisor.
  [[nodiscard]] Scaling scaling() const;
  /// The gamma in force.
  [[nodiscard]] double gamma() const;

  [[nodiscard]] HeldSamples samples() const;
  /// For `svc` and `svr`, β of each of the `samples()` in f(x) = Σ βᵢ k(xᵢ, x) + b, and then b. A
  /// classifier's machine is chosen by two places in `classes()`, and is positive for the second.
  [[nodiscard]] std::vector<double> coefficients(std::size_t first = 0,
                                                 std::size_t second = 1) const;

  class Core;
  explicit OnlineLearner(std::unique_ptr<Core> core);
  [[nodiscard]] Core& core() const { return *core_; }

 private:
  std::unique_ptr<Core> core_;
};

}  // namespace margent
