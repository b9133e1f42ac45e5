// Seeded data, and plain formulas to check the library against.
#pragma once

#include <gtest/gtest.h>

#include <margent/margent.hpp>
#include <string>
#include <vector>

namespace margent::test {

struct Sample {
  Matrix x;
  std::vector<double> y;

  [[nodiscard]] TrainingData data() const { return {x.view(), y}; }
};

/// Overlapping classes 0, 1, ... in turn. Feature j is non-zero with a chance that falls from 1
/// towards `density`.
Sample blobs(std::size_t rows, std::size_t columns, int classes = 2, double density = 1,
             unsigned seed = 1);

Matrix as_sparse(const Matrix& dense);

/// k(row i of a, row j of b), for dense matrices of one width.
double kernel_value(const Kernel& kernel, const Matrix& a, std::size_t i, const Matrix& b,
                    std::size_t j);

/// The optimality gap of a two-class C-SVC fitted to `sample`, from the definition.
double recomputed_gap(const SvmModel& model, const Sample& sample);

/// The message of the `Kind` that `work` throws.
template <class Kind, class Work>
std::string error_from(Work work) {
  try {
    static_cast<void>(work());
  } catch (const Kind& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

testing::AssertionResult contains(const std::string& text, const std::string& part);

/// A suite that runs once for each instruction set that the CPU has.
class OnEachTarget : public testing::TestWithParam<std::string> {
 protected:
  const Execution execution_{0, GetParam(), {}};
};

#define RUN_ON_EACH_TARGET(Suite)                                                    \
  INSTANTIATE_TEST_SUITE_P(EachTarget, Suite, testing::ValuesIn(instruction_sets()), \
                           [](const auto& target) { return target.param; })

/// Gives the text, which must outlive it, at most `piece` bytes at a time.
inline ByteSource source_of(std::string_view text, std::size_t piece = SIZE_MAX) {
  return [text, piece](std::span<char> buffer) mutable {
    const std::size_t count = text.copy(buffer.data(), std::min(piece, buffer.size()));
    text.remove_prefix(count);
    return count;
  };
}

}  // namespace margent::test
