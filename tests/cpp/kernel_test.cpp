// The vector loops of every instruction set, against the kernels' definitions.
#include <cmath>

#include "kernel/kernel_matrix.hpp"
#include "kernel/packer.hpp"
#include "support.hpp"

namespace margent::test {
namespace {

const std::array kernels{Kernel{KernelType::linear, 1}, Kernel{KernelType::rbf, 0.05},
                         Kernel{KernelType::polynomial, 0.1, 3, 1},
                         Kernel{KernelType::polynomial, 0.1, 5, -0.5},
                         Kernel{KernelType::sigmoid, 0.1, 3, -0.3}};

/// Narrow, in several slices, mostly zero, and wide with rare features.
std::vector<Matrix> shapes() {
  return {blobs(67, 1).x, blobs(70, 7).x, blobs(53, 261).x, blobs(131, 60, 2, 0.1).x,
          blobs(75, 700, 2, 0.02).x};
}

class Kernels : public OnEachTarget {
 protected:
  /// Checks single values and weighted sums, each against the library's own error bound.
  template <class T>
  void check(const Matrix& dense, const MatrixView& x, const Kernel& kernel) {
    Executor executor(execution_);
    const std::vector<Index> all = first_indices(x.rows());
    const Packer packer(x, all, kernel, false, executor);
    const auto source = make_packed_source(x, packer);
    KernelMatrix<T> matrix(*source, executor);
    std::vector<double> weights;
    double length = 0;
    for (const Index i : all) {
      weights.push_back(std::sin(i + 1));
      length = std::hypot(length, weights[i] * source->rounding(i).size);
    }
    matrix.focus(all, 1 << 24);
    const Gram<T> gram = matrix.gram(all);
    std::vector<double> updated(round_up(all.size(), column_padding));
    matrix.update(all, weights, updated.data());
    const std::vector<double> evaluated = matrix.evaluate(all, weights, all);

    for (const Index j : all) {
      const double unit = epsilon<T> * source->rounding(j).sensitivity;
      double sum = 0;
      for (const Index i : all) {
        const double expected = kernel_value(kernel, dense, i, dense, j);
        sum += weights[i] * expected;
        ASSERT_NEAR(gram.row(i)[j], expected, 2 * unit * source->rounding(i).size)
            << i << ", " << j;
      }
      ASSERT_NEAR(updated[j], sum, unit * length);
      ASSERT_NEAR(evaluated[j], sum, unit * length);
      ASSERT_LT(unit * length, 1e3 * epsilon<T> * source->rounding(j).size * length)
          << "the bound is too loose to mean much";
    }
  }
};

TEST_P(Kernels, MatchTheirDefinitionsInBothPrecisions) {
  for (const Matrix& x : shapes()) {
    for (const Kernel& kernel : kernels) {
      SCOPED_TRACE(testing::Message()
                   << name_of(kernel.type) << " on " << x.columns() << " features");
      check<double>(x, x.view(), kernel);
      check<float>(x, as_sparse(x).view(), kernel);
    }
  }
}

TEST_P(Kernels, RbfKeepsItsDigitsFarFromZero) {
  std::vector<double> shifted;
  std::vector<double> scattered;  // Twins lie close together, and a billion widths from the rest.
  for (std::size_t i = 0; i < 120; ++i) {
    const std::size_t twin = i / 4;
    shifted.push_back(1.7e9 + std::cos(i));
    scattered.push_back(1e9 * static_cast<double>(twin) + std::cos(i));
  }
  for (const Matrix& x : {Matrix::dense(shifted, 60, 2), Matrix::dense(scattered, 60, 2)}) {
    check<double>(x, x.view(), {KernelType::rbf, 1});
  }
}

TEST_P(Kernels, ExpIsAccurateOverItsWholeRange) {
  SvmParts parts;
  parts.options.type = SvmType::epsilon_svr;
  parts.options.kernel.gamma = 1;
  parts.features = parts.training_rows = 1;
  parts.support_vectors = Matrix::dense({0}, 1, 1);
  parts.support_rows = {0};
  parts.machines = {{{0}, {1}, 0, {}, {}}};
  std::vector<double> points(3000);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = static_cast<double>(i) / 100;
  const std::vector<double> values =
      SvmModel(parts).predict(MatrixView::dense(points.data(), points.size(), 1), execution_);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double square = points[i] * points[i];
    ASSERT_NEAR(values[i], std::exp(-square), 1e-15 * (1 + square) * std::exp(-square) + 1e-270);
  }
}

TEST_P(Kernels, FitToAGapThatHoldsWhenRecomputed) {
  // The larger fit runs in float and is checked in double. The smaller is polished.
  for (const auto& [rows, limit] : {std::pair{1100, 1e-3}, std::pair{150, 1e-10}}) {
    const Sample sample = blobs(rows, 3);
    const SvmModel model = fit_svm(sample.data(), {}, execution_);
    const double gap = recomputed_gap(model, sample);
    EXPECT_LE(gap, limit);
    EXPECT_NEAR(model.parts().summary.gap, gap, 1e-11);
  }
}

TEST_P(Kernels, PredictTheWeightedVoteWhateverTheBatch) {
  for (const Sample& sample : {blobs(150, 5, 3), blobs(150, 400, 3, 0.02)}) {
    const SvmModel model = fit_svm(sample.data(), {}, execution_);
    const SvmParts& parts = model.parts();
    const Matrix x = blobs(70, sample.x.columns(), 3, 0.05, 2).x;
    const std::vector<double> values = model.decision_values(x.view(), execution_);
    for (std::size_t i = 0; i < x.rows(); ++i) {
      const std::vector<double> alone = model.decision_values(
          MatrixView::dense(&x.values()[i * x.columns()], 1, x.columns()), execution_);
      for (std::size_t m = 0; m < 3; ++m) {
        const Machine& machine = parts.machines[m];
        double expected = machine.bias;
        for (std::size_t k = 0; k < machine.vectors.size(); ++k) {
          expected +=
              machine.coefficients[k] *
              kernel_value(parts.options.kernel, x, i, parts.support_vectors, machine.vectors[k]);
        }
        ASSERT_NEAR(values[3 * i + m], expected, 1e-12);
        ASSERT_EQ(values[3 * i + m], alone[m]);
      }
    }
  }
}

RUN_ON_EACH_TARGET(Kernels);

TEST(InstructionSets, AnUnknownOneIsRefusedWithTheChoices) {
  const Execution execution{1, "mmx", {}};
  EXPECT_TRUE(
      contains(error_from<OptionError>([&] { return fit_svm(blobs(9, 2).data(), {}, execution); }),
               instruction_sets().back()));
}

}  // namespace
}  // namespace margent::test
