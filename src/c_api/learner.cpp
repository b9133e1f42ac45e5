// The C functions for online learners.
#include "base/message.hpp"
#include "c_api/handle.hpp"
#include "io/container.hpp"
#include "io/online_state.hpp"
#include "margent/online_file.hpp"

namespace margent::c_api {
namespace {

using Core = OnlineLearner::Core;

struct State {
  static constexpr std::uint64_t kind = 0x6C6561726E6572;

  State(SavedLearner saved, std::string_view text)
      : learner(std::move(saved.learner)),
        class_names(std::move(saved.names.classes)),
        description(text),
        backup(size(), '\0') {}

  [[nodiscard]] Core& core() const { return learner.core(); }
  [[nodiscard]] std::size_t size() const { return saved_size(core(), description); }

  OnlineLearner learner;
  std::map<double, std::string> class_names;
  std::string description;  ///< With the names and notes of the save that it was loaded from.
  std::string backup;       ///< Undoes a restoration that fails half way.
};

margent_status status_of(Fault fault) {
  switch (fault) {
    case Fault::none:
      return MARGENT_OK;
    case Fault::width:
      return MARGENT_WRONG_WIDTH;
    case Fault::label:
      return MARGENT_BAD_LABEL;
    case Fault::classes:
      return MARGENT_TOO_MANY_CLASSES;
    default:
      return MARGENT_BAD_VALUE;
  }
}

template <class Enum>
Enum enumerator(std::string_view name, int value, int last) {
  if (value >= 0 && value <= last) return static_cast<Enum>(value);
  throw OptionError(
      message(name, " must be one of the constants from 0 to ", last, ", got ", value));
}

template <class T>
std::optional<T> unless(T unset, T value) {
  return value == unset ? std::nullopt : std::optional(value);
}

OnlineOptions translate(const margent_options& options) {
  if (options.features == 0) throw OptionError("features must be at least 1, got 0");
  return {.type = enumerator<OnlineType>("type", options.type, MARGENT_ADAPTIVE),
          .window = options.window,
          .max_age = unless(HUGE_VAL, options.max_age),
          .half_life = unless(HUGE_VAL, options.half_life),
          .scale = options.scale,
          .kernel = {enumerator<KernelType>("kernel", options.kernel, MARGENT_SIGMOID),
                     unless(0.0, options.gamma), options.degree, options.coef0},
          .c = options.c,
          .epsilon = options.epsilon,
          .tol = options.tol,
          .cache_size = options.cache_size,
          .neighbors = options.neighbors,
          .budget = unless<std::size_t>(0, options.budget),
          .policy = enumerator<BudgetPolicy>("policy", options.policy, MARGENT_NEWEST),
          .update_work = unless(MARGENT_UNLIMITED, options.update_work),
          .classes = options.classes};
}

margent_status learn(margent_learner* handle, const double* x, std::size_t count, double y,
                     std::optional<double> date, std::uint64_t* id) {
  return with<State>(handle, {x}, [&](State& state) {
    Fault fault = state.core().take({{x, count}});
    if (fault == Fault::none) fault = state.core().check(y, date);
    if (fault != Fault::none) return status_of(fault);
    const SampleId learned = state.core().learn(y, date);
    if (id != nullptr) *id = learned;
    return MARGENT_OK;
  });
}

/// Makes the sample the one to predict.
margent_status take(Core& core, const double* x, std::size_t count) {
  const margent_status status = status_of(core.take({{x, count}}));
  return status == MARGENT_OK && core.is_empty() ? MARGENT_NO_SAMPLES : status;
}

margent_status predict(margent_learner* handle, const double* x, std::size_t count,
                       bool label_follows, double* prediction) {
  return with<State>(handle, {x, prediction}, [&](State& state) {
    const margent_status status = take(state.core(), x, count);
    if (status == MARGENT_OK) *prediction = state.core().predict(label_follows);
    return status;
  });
}

}  // namespace
}  // namespace margent::c_api

using namespace margent;
using namespace margent::c_api;

margent_options margent_default_options(int type, size_t features) {
  const OnlineOptions usual;
  return {.type = type,
          .features = features,
          .classes = usual.classes,
          .window = usual.window,
          .max_age = HUGE_VAL,
          .half_life = HUGE_VAL,
          .scale = usual.scale,
          .kernel = static_cast<int>(usual.kernel.type),
          .gamma = 0,
          .degree = usual.kernel.degree,
          .coef0 = usual.kernel.coef0,
          .c = usual.c,
          .epsilon = usual.epsilon,
          .tol = usual.tol,
          .cache_size = usual.cache_size,
          .neighbors = usual.neighbors,
          .budget = 0,
          .policy = static_cast<int>(usual.policy),
          .update_work = MARGENT_UNLIMITED,
          .instruction_set = nullptr};
}

margent_status margent_create(margent_learner* learner, const margent_options* options,
                              margent_error* error) {
  return create<State>(learner, options, MARGENT_BAD_OPTION, error, [&] {
    Execution execution;
    if (options->instruction_set != nullptr) execution.instruction_set = options->instruction_set;
    return std::make_unique<State>(
        SavedLearner{OnlineLearner(options->features, translate(*options), execution), {}},
        plain_description);
  });
}

margent_status margent_load(margent_learner* learner, const void* bytes, size_t size,
                            margent_error* error) {
  return create<State>(learner, bytes, MARGENT_BAD_SAVE, error, [&] {
    const std::string_view save(static_cast<const char*>(bytes), size);
    return std::make_unique<State>(learner_from_bytes(save), open_container(save).description);
  });
}

margent_status margent_destroy(margent_learner* learner) { return destroy<State>(learner); }

margent_status margent_learn(margent_learner* learner, const double* x, size_t count, double y,
                             uint64_t* id) {
  return learn(learner, x, count, y, std::nullopt, id);
}

margent_status margent_learn_at(margent_learner* learner, const double* x, size_t count, double y,
                                double date, uint64_t* id) {
  return learn(learner, x, count, y, date, id);
}

margent_status margent_forget(margent_learner* learner, uint64_t id) {
  return with<State>(learner, {}, [&](State& state) {
    if (!state.learner.holds(id)) return MARGENT_UNKNOWN_ID;
    state.core().forget(id);
    return MARGENT_OK;
  });
}

margent_status margent_advance(margent_learner* learner, double time) {
  return with<State>(learner, {}, [&](State& state) {
    const Fault fault = Core::check_date(time);
    if (fault == Fault::none) state.core().advance(time);
    return status_of(fault);
  });
}

margent_status margent_step(margent_learner* learner, uint64_t work, bool* more) {
  return with<State>(learner, {}, [&](State& state) {
    const bool left = state.core().step(work);
    if (more != nullptr) *more = left;
    return MARGENT_OK;
  });
}

margent_status margent_predict(margent_learner* learner, const double* x, size_t count,
                               double* prediction) {
  return predict(learner, x, count, false, prediction);
}

margent_status margent_predict_before_label(margent_learner* learner, const double* x, size_t count,
                                            double* prediction) {
  return predict(learner, x, count, true, prediction);
}

margent_status margent_decide(margent_learner* learner, const double* x, size_t count,
                              double* values, size_t* size) {
  return with<State>(learner, {x, values, size}, [&](State& state) {
    const margent_status status = take(state.core(), x, count);
    return status == MARGENT_OK ? hand_over(state.core().decision_values(), values, *size) : status;
  });
}

margent_status margent_classes(const margent_learner* learner, double* labels, size_t* size) {
  return with<State>(learner, {labels, size}, [&](const State& state) {
    return hand_over(state.learner.classes(), labels, *size);
  });
}

margent_status margent_class_name(const margent_learner* learner, double label, const char** name) {
  return with<State>(learner, {static_cast<const void*>(name)}, [&](const State& state) {
    if (std::ranges::count(state.learner.classes(), label) == 0) return MARGENT_BAD_LABEL;
    const auto found = state.class_names.find(label);
    *name = found == state.class_names.end() ? nullptr : found->second.c_str();
    return MARGENT_OK;
  });
}

margent_status margent_scaling(const margent_learner* learner, double* shifts, double* divisors,
                               size_t count) {
  return with<State>(learner, {shifts, divisors}, [&](const State& state) {
    if (count != state.learner.features()) return MARGENT_WRONG_WIDTH;
    state.core().learner().metric().scales.describe({shifts, count}, {divisors, count});
    return MARGENT_OK;
  });
}

margent_status margent_inspect(const margent_learner* learner, margent_info* info) {
  return with<State>(learner, {info}, [&](const State& state) {
    const OnlineStatus status = state.learner.status();
    *info = {state.learner.features(), status.samples,      status.learned,        status.time,
             status.backlog,           state.learner.gap(), state.learner.gamma(), status.epochs,
             status.rescaling,         status.work};
    return MARGENT_OK;
  });
}

margent_status margent_budget_error(const margent_learner* learner, double* error) {
  return with<State>(learner, {error}, [&](const State& state) {
    *error = state.learner.budget_error();
    return MARGENT_OK;
  });
}

margent_status margent_save_size(const margent_learner* learner, size_t* size) {
  return with<State>(learner, {size}, [&](const State& state) {
    *size = state.size();
    return MARGENT_OK;
  });
}

margent_status margent_save(const margent_learner* learner, void* buffer, size_t capacity) {
  return with<State>(learner, {buffer}, [&](const State& state) {
    const std::size_t size = state.size();
    if (capacity < size) return MARGENT_BUFFER_TOO_SMALL;
    write_saved(state.core(), state.description, {static_cast<char*>(buffer), size});
    return MARGENT_OK;
  });
}

margent_status margent_restore(margent_learner* learner, const void* bytes, size_t size) {
  return with<State>(learner, {bytes}, [&](State& state) {
    state.backup.resize(state.size());
    write_saved(state.core(), state.description, state.backup);
    const Restored result = read_saved(state.core(), {static_cast<const char*>(bytes), size});
    if (result == Restored::damaged) roll_back(state.core(), state.backup);
    if (result == Restored::other_options) return MARGENT_OTHER_OPTIONS;
    return result == Restored::whole ? MARGENT_OK : MARGENT_BAD_SAVE;
  });
}
