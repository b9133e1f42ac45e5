#include "linear/spectral.hpp"

#include <cmath>

namespace margent {

double squared_spectral_norm(const double* weights, std::size_t rows, std::size_t outputs,
                             int squarings, Executor& executor, double* gradient) {
  const Ops& ops = ops_for(executor.execution());
  const std::vector<Index> numbers = first_indices(std::max(rows, outputs));
  const Vector zeros(outputs);
  const auto rows_of = [&](const double* values, std::size_t count) {
    return RowList{.values = values,
                   .width = outputs,
                   .stride = static_cast<std::ptrdiff_t>(outputs),
                   .rows = Indices(numbers).first(count)};
  };
  const auto times = [&](const Vector& a, const Vector& b) {
    executor.checkpoint();
    Vector product(a.size());
    ops.linear.multiply(rows_of(a.data(), outputs), b.data(), zeros.data(), outputs,
                        product.data());
    return product;
  };
  const auto divide_by_trace = [&](Vector& square) {
    double trace = 0;
    for (std::size_t k = 0; k < outputs; ++k) trace += square[k * outputs + k];
    for (double& entry : square) entry = std::abs(entry) > 1e-100 * trace ? entry / trace : 0;
    return trace;
  };

  Vector power(outputs * outputs);
  ops.linear.accumulate(rows_of(weights, rows), weights, outputs, power.data());
  const Vector gram = power;
  double norm = divide_by_trace(power);
  Vector below(power.size());  // G^(p-1), but for a factor.
  for (std::size_t k = 0; k < outputs; ++k) below[k * outputs + k] = 1;
  for (int done = 1; done <= squarings && norm > 0; ++done) {
    if (gradient != nullptr) divide_by_trace(below = times(below, power));
    const double trace = divide_by_trace(power = times(power, power));
    norm *= std::pow(trace, std::ldexp(1.0, -done));
    if (trace > 1 - 1e-15 && gradient == nullptr) break;
  }
  if (gradient == nullptr) return norm;
  const double factor = norm > 0 ? norm / ops.dot(below.data(), gram.data(), gram.size()) : 0;
  for (double& entry : below) entry *= factor;
  ops.linear.multiply(rows_of(weights, rows), below.data(), zeros.data(), outputs, gradient);
  return norm;
}

}  // namespace margent
