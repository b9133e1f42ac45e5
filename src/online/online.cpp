// The C++ interface of the online learners, which turns faults into exceptions.
#include "margent/online.hpp"

#include <set>

#include "base/message.hpp"
#include "data/validation.hpp"
#include "online/core.hpp"
#include "online/engine.hpp"

namespace margent {
namespace {

using Core = OnlineLearner::Core;

[[noreturn]] void reject_width(const Row& x, std::size_t features) {
  if (x.dense) {
    throw DataError(
        message("the sample has ", x.values.size(), " features, and the learner has ", features));
  }
  throw DataError(message("a sparse sample must have rising columns, below the learner's ",
                          features, " features"));
}

void take(Core& core, const Row& x) {
  const Fault fault = core.take(x);
  if (fault == Fault::none) return;
  if (fault == Fault::width) reject_width(x, core.shape().features);
  if (fault == Fault::kernel_overflow) {
    throw DataError(
        "the kernel overflows on this sample; scale the features, or lower gamma or the degree");
  }
  const auto bad = std::ranges::find_if_not(x.values, is_usable);
  throw DataError(message("feature ", x.column(bad - x.values.begin()), complaint_about(*bad)));
}

void take_to_decide(Core& core, const Row& x) {
  take(core, x);
  if (core.is_empty()) throw DataError("the learner holds no sample to decide by");
}

/// The shape that holds this many classes, of which `label` is the last.
Shape shape_with_room(const Core& core, std::size_t classes, double label) {
  if (classes > max_online_classes) {
    throw DataError(message("the label ", label, " would be one class more than the limit of ",
                            max_online_classes, "; to predict a quantity, use svr"));
  }
  Shape shape = core.shape();
  shape.classes = std::min(std::bit_ceil(classes), max_online_classes);
  check_shape(core.options(), shape);
  return shape;
}

/// If the target is a new class that has no room yet, returns the shape that has.
std::optional<Shape> check_sample(const Core& core, double y, std::optional<double> date) {
  const Fault fault = core.check(y, date);
  if (fault == Fault::none) return std::nullopt;
  if (fault == Fault::date) throw DataError(message("the date", complaint_about(*date)));
  if (fault == Fault::target) throw DataError(message("the label or target", complaint_about(y)));
  if (fault == Fault::label) {
    throw DataError(message("a classifier needs whole numbers within ±2^53 as labels, got ", y,
                            "; to predict a quantity, use svr"));
  }
  return shape_with_room(core, core.labels().size() + 1, y);
}

template <class Measure>
double largest_of(const Core& core, Measure measure) {
  double largest = 0;
  for (Engine* engine : core.learner().engines()) largest = std::max(largest, measure(*engine));
  return largest;
}

}  // namespace

OnlineLearner::OnlineLearner(std::size_t features, const OnlineOptions& options,
                             const Execution& execution)
    : core_(std::make_unique<Core>(options, Shape{features, features, options.classes},
                                   portable_ops_for(execution))) {}
OnlineLearner::OnlineLearner(std::unique_ptr<Core> core) : core_(std::move(core)) {}
OnlineLearner::OnlineLearner(OnlineLearner&& other) noexcept = default;
OnlineLearner& OnlineLearner::operator=(OnlineLearner&& other) noexcept = default;
OnlineLearner::~OnlineLearner() = default;

const OnlineOptions& OnlineLearner::options() const { return core_->options(); }
std::size_t OnlineLearner::features() const { return core_->shape().features; }
std::span<const double> OnlineLearner::classes() const { return core_->labels(); }
OnlineStatus OnlineLearner::status() const { return core_->status(); }
double OnlineLearner::gamma() const { return core_->learner().metric().scales.gamma; }
bool OnlineLearner::step(std::uint64_t work) { return core_->step(work); }

void OnlineLearner::widen(std::size_t features, std::size_t entries) {
  Shape shape = core_->shape();
  if (features <= shape.features) return;
  if (shape.dense == shape.features) {
    // Features that keep coming are likely to be words, whose share in a sample will go on falling.
    const std::size_t usual = shape.features == 0 ? entries : entries / 4;
    shape.dense = std::max(shape.dense, dense_features_for(features, usual));
  }
  shape.features = features;
  core_->reshape(shape);
}

void OnlineLearner::check(const Row& x, double y, std::optional<double> date) {
  take(*core_, x);
  check_sample(*core_, y, date);
}

void OnlineLearner::check(const MatrixView& x, std::span<const double> y,
                          std::span<const double> dates) {
  if (y.size() != x.rows() || (!dates.empty() && dates.size() != x.rows())) {
    const bool targets = y.size() != x.rows();
    throw DataError(message("there are ", x.rows(), " rows and ", (targets ? y : dates).size(),
                            targets ? " labels or targets" : " dates"));
  }
  std::set<double> labels(classes().begin(), classes().end());
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    try {
      check(x.row(i, buffer), y[i], dates.empty() ? std::nullopt : std::optional(dates[i]));
      if (options().type != OnlineType::svr && labels.insert(y[i]).second &&
          labels.size() > core_->shape().classes) {
        shape_with_room(*core_, labels.size(), y[i]);
      }
    } catch (const DataError& error) {
      throw DataError(i, error.what());
    }
  }
}

void OnlineLearner::declare_class(double label) {
  if (options().type == OnlineType::svr) throw OptionError("regression has no classes");
  if (const std::optional<Shape> shape = check_sample(*core_, label, {})) core_->reshape(*shape);
  core_->group_of(label);
}

SampleId OnlineLearner::learn(const Row& x, double y, std::optional<double> date) {
  take(*core_, x);
  if (const std::optional<Shape> shape = check_sample(*core_, y, date)) core_->reshape(*shape);
  return core_->learn(y, date);
}

bool OnlineLearner::holds(SampleId id) const {
  return core_->learner().memory().slot_of(id).has_value();
}

void OnlineLearner::forget(SampleId id) {
  if (holds(id)) return core_->forget(id);
  throw DataError(message("the learner holds no sample with the id ", id,
                          id < status().learned ? ": it has expired or was forgotten" : ""));
}

void OnlineLearner::advance(double time) {
  if (Core::check_date(time) != Fault::none) {
    throw DataError(message("the time", complaint_about(time)));
  }
  core_->advance(time);
}

std::optional<double> OnlineLearner::predict(const Row& x) {
  take(*core_, x);
  return core_->is_empty() ? std::nullopt : std::optional(core_->predict(false));
}

std::optional<double> OnlineLearner::predict_before_label(const Row& x) {
  take(*core_, x);
  return core_->is_empty() ? std::nullopt : std::optional(core_->predict(true));
}

std::span<const double> OnlineLearner::decision_values(const Row& x) {
  take_to_decide(*core_, x);
  return core_->decision_values();
}

Explanation OnlineLearner::explain(const Row& x) {
  take_to_decide(*core_, x);
  return core_->explain();
}

double OnlineLearner::gap() const {
  return largest_of(*core_, [](Engine& engine) { return engine.gap(); });
}

// The text holds no figure, so that a front end can show it once.
std::optional<std::string> OnlineLearner::warning() const {
  const bool has_gap = options().type == OnlineType::svc || options().type == OnlineType::svr;
  if (!has_gap || gap() <= options().tol || status().backlog > 0) return std::nullopt;
  return "the gap is above tol: rounding error is too large at this feature scale. Scale the "
         "features, lower C, or raise tol";
}

double OnlineLearner::budget_error() const {
  return largest_of(*core_, [](Engine& engine) { return engine.budget_error(); });
}

std::size_t OnlineLearner::support_vectors() const {
  std::size_t count = 0;
  for (Engine* engine : core_->learner().engines()) {
    const Variables& variables = engine->solver().variables();
    for (const Index slot : variables.members()) count += variables.is_support_vector(slot) ? 1 : 0;
  }
  return count;
}

Scaling OnlineLearner::scaling() const {
  Scaling scaling{.columns = features(),
                  .features = first_indices(features()),
                  .shifts = std::vector<double>(features()),
                  .divisors = std::vector<double>(features())};
  core_->learner().metric().scales.describe(scaling.shifts, scaling.divisors);
  return scaling;
}

HeldSamples OnlineLearner::samples() const {
  const Memory& memory = core_->learner().memory();
  const Shape& shape = core_->shape();
  const bool sparse = shape.dense < shape.features;
  HeldSamples held;
  std::vector<double> values;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  const auto put = [&](std::size_t column, double value) {
    if (sparse && value == 0) return;
    values.push_back(value);
    if (sparse) columns.push_back(static_cast<std::int32_t>(column));
  };
  Point point{std::vector<double>(shape.dense), {}};
  for (const Index slot : memory.held()) {
    memory.points().get(slot, point);
    for (std::size_t column = 0; column < shape.dense; ++column) put(column, point.dense[column]);
    for (const auto& [column, value] : point.tail) put(column, value);
    starts.push_back(static_cast<std::int64_t>(values.size()));
    held.y.push_back(memory.record(slot).target);
    held.ids.push_back(memory.record(slot).id);
    held.dates.push_back(memory.record(slot).date);
  }
  held.x = sparse ? Matrix::sparse(std::move(values), std::move(columns), std::move(starts),
                                   shape.features)
                  : Matrix::dense(std::move(values), held.y.size(), shape.features);
  return held;
}

std::vector<double> OnlineLearner::coefficients(std::size_t first, std::size_t second) const {
  const OnlineType type = options().type;
  if (type != OnlineType::svc && type != OnlineType::svr) {
    throw OptionError(message("the ", name_of(type), " learner has no coefficients"));
  }
  constexpr std::array<Index, 2> sides{0, 1};
  const Indices groups = type == OnlineType::svr ? sides : core_->groups();
  if (first >= second || second >= groups.size()) {
    throw OptionError(message("a machine needs two rising places among ", groups.size(),
                              " classes, got ", first, " and ", second));
  }
  const Pair pair = Pair::of(groups[first], groups[second]);
  const double sign = pair.second == groups[second] ? 1 : -1;
  const Memory& memory = core_->learner().memory();
  const LiveSolver& solver = core_->learner().engines()[0]->solver();
  std::vector<double> coefficients;
  for (const Index slot : memory.held()) {
    const bool member = pair.has(memory.record(slot).group);
    coefficients.push_back(member ? sign * solver.variables().plane(pair).values[slot] + 0.0 : 0);
  }
  coefficients.push_back(sign * solver.bias(pair));
  return coefficients;
}

}  // namespace margent
