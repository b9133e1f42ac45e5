// The names by which users and model files refer to the public enumerators.
#include "base/message.hpp"
#include "margent/execution.hpp"
#include "margent/kernel.hpp"
#include "margent/kmeans.hpp"
#include "margent/linear_options.hpp"
#include "margent/minimize.hpp"
#include "margent/neighbors.hpp"
#include "margent/online.hpp"
#include "margent/pca.hpp"
#include "margent/scaling.hpp"
#include "margent/summary.hpp"
#include "margent/svm.hpp"
#include "margent/tuning.hpp"

namespace margent {
namespace {

using namespace std::string_view_literals;

constexpr std::array kernel_names{"linear"sv, "poly"sv, "rbf"sv, "sigmoid"sv, "precomputed"sv};
constexpr std::array svm_names{"svc"sv, "nu-svc"sv, "svr"sv, "nu-svr"sv, "one-class"sv};
constexpr std::array stop_names{"converged"sv, "precision_limit"sv, "iteration_limit"sv,
                                "time_limit"sv, "stalled"sv};
constexpr std::array scaling_names{"standard"sv, "minmax"sv};
constexpr std::array online_names{"svc"sv, "svr"sv, "knn"sv, "adaptive"sv};
constexpr std::array policy_names{"project"sv, "newest"sv};
constexpr std::array loss_names{"squared_hinge"sv,
                                "hinge"sv,
                                "crammer_singer"sv,
                                "logistic"sv,
                                "squared"sv,
                                "epsilon_insensitive"sv,
                                "squared_epsilon_insensitive"sv};
constexpr std::array penalty_names{"none"sv, "l2"sv, "l1"sv, "elastic_net"sv, "l0"sv};
constexpr std::array rule_names{"pla"sv, "perceptron"sv, "lms"sv};
constexpr std::array form_names{"primal"sv, "dual"sv};
constexpr std::array variant_names{"plain"sv, "normalized"sv, "pocket"sv, "averaged"sv};
constexpr std::array activation_names{"softmax"sv, "sigmoid"sv, "tanh"sv, "relu"sv, "identity"sv};
constexpr std::array norm_names{"spectral"sv, "frobenius"sv};
constexpr std::array method_names{"gradient"sv, "stochastic"sv, "steepest"sv, "newton"sv,
                                  "lbfgs"sv};
constexpr std::array stop_rule_names{"gradient"sv, "step"sv, "value"sv};
constexpr std::array pca_solver_names{"auto"sv, "exact"sv, "randomized"sv};
constexpr std::array seeding_names{"k-means++"sv, "random"sv};
constexpr std::array task_names{"knn"sv, "knn-regression"sv, "search"sv};
constexpr std::array metric_names{"minkowski"sv, "cosine"sv};
constexpr std::array route_names{"auto"sv, "tiles"sv, "tree"sv};
constexpr std::array scoring_names{"accuracy"sv,
                                   "balanced_accuracy"sv,
                                   "roc_auc"sv,
                                   "r2"sv,
                                   "neg_mean_squared_error"sv,
                                   "neg_root_mean_squared_error"sv,
                                   "neg_mean_absolute_error"sv};

}  // namespace

std::string_view name_of(KernelType type) { return kernel_names.at(static_cast<int>(type)); }
std::string_view name_of(SvmType type) { return svm_names.at(static_cast<int>(type)); }
std::string_view name_of(StopReason reason) { return stop_names.at(static_cast<int>(reason)); }
std::string_view name_of(ScalingType type) { return scaling_names.at(static_cast<int>(type)); }
std::string_view name_of(OnlineType type) { return online_names.at(static_cast<int>(type)); }
std::string_view name_of(BudgetPolicy policy) { return policy_names.at(static_cast<int>(policy)); }
std::string_view name_of(Loss value) { return loss_names.at(static_cast<int>(value)); }
std::string_view name_of(Penalty value) { return penalty_names.at(static_cast<int>(value)); }
std::string_view name_of(Rule value) { return rule_names.at(static_cast<int>(value)); }
std::string_view name_of(Form value) { return form_names.at(static_cast<int>(value)); }
std::string_view name_of(Variant value) { return variant_names.at(static_cast<int>(value)); }
std::string_view name_of(LayerActivation value) {
  return activation_names.at(static_cast<int>(value));
}
std::string_view name_of(MatrixNorm value) { return norm_names.at(static_cast<int>(value)); }
std::string_view name_of(Scoring value) { return scoring_names.at(static_cast<int>(value)); }

Scoring scoring_named(std::string_view name) {
  return enumerator_named<Scoring>("scoring", scoring_names, name);
}
KernelType kernel_type_named(std::string_view name) {
  return enumerator_named<KernelType>("kernel", kernel_names, name);
}
SvmType svm_type_named(std::string_view name) {
  return enumerator_named<SvmType>("model", svm_names, name);
}
StopReason stop_reason_named(std::string_view name) {
  return enumerator_named<StopReason>("stop reason", stop_names, name);
}
ScalingType scaling_type_named(std::string_view name) {
  return enumerator_named<ScalingType>("scaling", scaling_names, name);
}
OnlineType online_type_named(std::string_view name) {
  return enumerator_named<OnlineType>("model", online_names, name);
}
BudgetPolicy budget_policy_named(std::string_view name) {
  return enumerator_named<BudgetPolicy>("policy", policy_names, name);
}

void read_name(std::string_view name, Loss& value) {
  value = enumerator_named<Loss>("loss", loss_names, name);
}
void read_name(std::string_view name, Penalty& value) {
  value = enumerator_named<Penalty>("penalty", penalty_names, name);
}
void read_name(std::string_view name, Rule& value) {
  value = enumerator_named<Rule>("rule", rule_names, name);
}
void read_name(std::string_view name, Form& value) {
  value = enumerator_named<Form>("form", form_names, name);
}
void read_name(std::string_view name, Variant& value) {
  value = enumerator_named<Variant>("variant", variant_names, name);
}
void read_name(std::string_view name, LayerActivation& value) {
  value = enumerator_named<LayerActivation>("activation", activation_names, name);
}
void read_name(std::string_view name, MatrixNorm& value) {
  value = enumerator_named<MatrixNorm>("norm", norm_names, name);
}
void read_name(std::string_view name, Optimizer& value) {
  value = enumerator_named<Optimizer>("method", method_names, name);
}
void read_name(std::string_view name, StopRule& value) {
  value = enumerator_named<StopRule>("stop", stop_rule_names, name);
}

const char* version() { return MARGENT_VERSION; }

std::string_view name_of(PcaSolver solver) { return pca_solver_names.at(static_cast<int>(solver)); }
std::string_view name_of(Seeding seeding) { return seeding_names.at(static_cast<int>(seeding)); }
std::string_view name_of(NeighborsTask task) { return task_names.at(static_cast<int>(task)); }
std::string_view name_of(NeighborsMetric metric) {
  return metric_names.at(static_cast<int>(metric));
}
std::string_view name_of(NeighborsRoute route) { return route_names.at(static_cast<int>(route)); }

PcaSolver pca_solver_named(std::string_view name) {
  return enumerator_named<PcaSolver>("solver", pca_solver_names, name);
}

Seeding seeding_named(std::string_view name) {
  return enumerator_named<Seeding>("init", seeding_names, name);
}

NeighborsTask neighbors_task_named(std::string_view name) {
  return enumerator_named<NeighborsTask>("model", task_names, name);
}

NeighborsMetric neighbors_metric_named(std::string_view name) {
  return enumerator_named<NeighborsMetric>("metric", metric_names, name);
}

NeighborsRoute neighbors_route_named(std::string_view name) {
  return enumerator_named<NeighborsRoute>("route", route_names, name);
}

}  // namespace margent
