// Compiles the hot loops once for each instruction set, and picks a table at run time. Choosing it
// here, and not through Highway's own dispatch, leaves nothing of Highway to link.
#include "compute/ops.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>

#include "base/message.hpp"

#ifndef HWY_TARGET_INCLUDE
// The baseline is plain scalar code. Highway's emulated vectors give other bits under GCC 16.
#define HWY_BROKEN_EMU128 1
#ifdef __x86_64__
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSSE3)
#else
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#define HWY_TARGET_INCLUDE "compute/ops.cpp"
#endif

// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "compute/array-inl.hpp"
#include "compute/gram-inl.hpp"
#include "compute/kernel-inl.hpp"
#include "compute/loss-inl.hpp"
#include "compute/matrix-inl.hpp"
#include "compute/pairs-inl.hpp"
#include "compute/points-inl.hpp"
#include "compute/screen-inl.hpp"
// clang-format on

namespace margent::HWY_NAMESPACE {

template <class T>
constexpr TypedOps<T> typed_ops{panel_columns<T>,
                                shift_and_scale<T>,
                                transpose<T>,
                                store_kernel<T>,
                                sum_kernel<T>,
                                spread_kernel<T>,
                                raise_two<T>,
                                sum_rows<T, Arithmetic::fast>,
                                optimize_pairs<T, Arithmetic::fast>};

template <Arithmetic arithmetic>
constexpr ArrayOps array_ops{max_difference, find_above, dot<arithmetic>, add_scaled<arithmetic>,
                             sum_rows<double, arithmetic>};

template <class T>
constexpr GramOps<T> gram_ops{gram_columns<T>, pack_gram<T>, add_gram_panel<T>};

constexpr LinearOps linear_ops{multiply,    accumulate,      add_moments,
                               sparse_dot,  gram_ops<float>, gram_ops<double>,
                               ramp_losses, logistic_losses, exponentiate};

constexpr MatrixOps matrix_ops{multiply_matrices,     multiply_sparse_rows, reflect_symmetric,
                               panel_columns<double>, rotate_strip,         reflect_strip};

constexpr ScreenOps screen_ops{round_values, bound_distances, find_within, two_least};

static_assert(gram_padding % gram_columns<float> == 0 && loss_padding % lanes<double> == 0);
static_assert(point_padding % panel_columns<double> == 0);
constexpr std::pair ops{
    Ops{array_ops<Arithmetic::fast>, typed_ops<float>, typed_ops<double>, linear_ops, matrix_ops,
        screen_ops},
    PortableOps{array_ops<Arithmetic::portable>, optimize_pairs<double, Arithmetic::portable>,
                compare_points, find_unequal, shrink, portable_exp2}};

}  // namespace margent::HWY_NAMESPACE

#if HWY_ONCE
namespace margent {
namespace {

using Tables = std::pair<Ops, PortableOps>;

struct Target {
  std::string_view name;
  const Tables* ops;
  bool supported;
};

/// Fastest first.
auto targets() {
#ifdef __x86_64__
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul") &&
                    __builtin_cpu_supports("aes");
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  return std::array{Target{"avx512", &N_AVX3::ops, avx512}, Target{"avx2", &N_AVX2::ops, avx2},
                    Target{"sse4", &N_SSE4::ops, sse4},
                    Target{"baseline", &HWY_NAMESPACE::ops, true}};
#else
  return std::array{Target{HWY_ARCH_ARM_A64 ? "neon" : "baseline", &HWY_NAMESPACE::ops, true}};
#endif
}

const Tables& tables_for(const Execution& execution) {
  std::string_view wanted = execution.instruction_set;
  const char* setting = std::getenv("MARGENT_SIMD");
  if (wanted.empty() && setting != nullptr) wanted = setting;
  std::string choices;
  for (const Target& target : targets()) {
    if (!target.supported) continue;
    if (wanted.empty() || wanted == target.name) return *target.ops;
    choices.append(choices.empty() ? "" : ", ").append(target.name);
  }
  throw OptionError(
      message("the instruction set must be one of ", choices, " on this CPU, got '", wanted, "'"));
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Target& target : targets()) {
    if (target.supported) names.emplace_back(target.name);
  }
  return names;
}

const Ops& ops_for(const Execution& execution) { return tables_for(execution).first; }

const PortableOps& portable_ops_for(const Execution& execution) {
  return tables_for(execution).second;
}

}  // namespace margent
#endif
