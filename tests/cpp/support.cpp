#include "support.hpp"

#include <cmath>
#include <random>

namespace margent::test {

Sample blobs(std::size_t rows, std::size_t columns, int classes, double density, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::uniform_real_distribution<double> uniform;
  std::vector<double> values(rows * columns);
  std::vector<double> y(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    y[i] = static_cast<double>(i % classes);
    for (std::size_t j = 0; j < columns; ++j) {
      const bool present = uniform(random) < std::max(density, 1 / static_cast<double>(j + 1));
      if (present) values[i * columns + j] = normal(random) + (j == 0 ? 2 * y[i] : 0);
    }
  }
  return {Matrix::dense(std::move(values), rows, columns), y};
}

Matrix as_sparse(const Matrix& dense) {
  std::vector<double> values;
  std::vector<std::int32_t> indices;
  std::vector<std::int64_t> starts{0};
  for (std::size_t i = 0; i < dense.rows(); ++i) {
    for (std::size_t j = 0; j < dense.columns(); ++j) {
      const double value = dense.values()[i * dense.columns() + j];
      if (value == 0) continue;
      values.push_back(value);
      indices.push_back(static_cast<std::int32_t>(j));
    }
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  return Matrix::sparse(values, indices, starts, dense.columns());
}

double kernel_value(const Kernel& kernel, const Matrix& a, std::size_t i, const Matrix& b,
                    std::size_t j) {
  const double* p = &a.values()[i * a.columns()];
  const double* q = &b.values()[j * b.columns()];
  long double dot = 0;
  long double distance = 0;
  for (std::size_t k = 0; k < a.columns(); ++k) {
    if (p[k] == 0 && q[k] == 0) continue;
    const long double x = p[k];
    dot += x * q[k];
    distance += (x - q[k]) * (x - q[k]);
  }
  const long double gamma = kernel.gamma.value_or(1);
  switch (kernel.type) {
    case KernelType::rbf:
      return std::exp(static_cast<double>(-gamma * distance));
    case KernelType::polynomial:
      return std::pow(static_cast<double>(gamma * dot + kernel.coef0), kernel.degree);
    case KernelType::sigmoid:
      return std::tanh(static_cast<double>(gamma * dot + kernel.coef0));
    default:
      return static_cast<double>(dot);
  }
}

double recomputed_gap(const SvmModel& model, const Sample& sample) {
  const SvmParts& parts = model.parts();
  const Machine& machine = parts.machines.at(0);
  std::vector<double> alpha(sample.y.size());
  for (std::size_t k = 0; k < machine.vectors.size(); ++k) {
    alpha[parts.support_rows[k]] = std::abs(machine.coefficients[k]);
  }
  double highest = -HUGE_VAL;
  double lowest = HUGE_VAL;
  for (std::size_t i = 0; i < alpha.size(); ++i) {
    const bool positive = sample.y[i] == parts.classes[1];
    double score = positive ? 1 : -1;
    for (std::size_t k = 0; k < machine.vectors.size(); ++k) {
      score -= machine.coefficients[k] *
               kernel_value(parts.options.kernel, sample.x, i, sample.x, parts.support_rows[k]);
    }
    if (positive ? alpha[i] < parts.options.c : alpha[i] > 0) highest = std::max(highest, score);
    if (positive ? alpha[i] > 0 : alpha[i] < parts.options.c) lowest = std::min(lowest, score);
  }
  return std::max(0.0, highest - lowest);
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.contains(part)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << text << "' lacks '" << part << "'";
}

}  // namespace margent::test
