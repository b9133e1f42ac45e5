// The names by which users and model files refer to the public enumerators.
#include "base/message.hpp"
#include "margent/execution.hpp"
#include "margent/kernel.hpp"
#include "margent/online.hpp"
#include "margent/scaling.hpp"
#include "margent/summary.hpp"
#include "margent/svm.hpp"

namespace margent {
namespace {

using namespace std::string_view_literals;

constexpr std::array kernel_names{"linear"sv, "poly"sv, "rbf"sv, "sigmoid"sv, "precomputed"sv};
constexpr std::array svm_names{"svc"sv, "nu-svc"sv, "svr"sv, "nu-svr"sv, "one-class"sv};
constexpr std::array stop_names{"converged"sv, "precision_limit"sv, "iteration_limit"sv,
                                "time_limit"sv};
constexpr std::array scaling_names{"standard"sv, "minmax"sv};
constexpr std::array online_names{"svc"sv, "svr"sv, "knn"sv, "adaptive"sv};
constexpr std::array policy_names{"project"sv, "newest"sv};

}  // namespace

std::string_view name_of(KernelType type) { return kernel_names.at(static_cast<int>(type)); }
std::string_view name_of(SvmType type) { return svm_names.at(static_cast<int>(type)); }
std::string_view name_of(StopReason reason) { return stop_names.at(static_cast<int>(reason)); }
std::string_view name_of(ScalingType type) { return scaling_names.at(static_cast<int>(type)); }
std::string_view name_of(OnlineType type) { return online_names.at(static_cast<int>(type)); }
std::string_view name_of(BudgetPolicy policy) { return policy_names.at(static_cast<int>(policy)); }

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

const char* version() { return MARGENT_VERSION; }

}  // namespace margent
