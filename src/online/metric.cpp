#include "online/metric.hpp"

#include <numbers>

#include "online/work.hpp"

namespace margent {

void Scales::describe(std::span<double> all_shifts, std::span<double> divisors) const {
  for (std::size_t feature = 0; feature < divisors.size(); ++feature) {
    const bool dense = feature < factors.size();
    const double factor = dense ? factors[feature] : tail_factor;
    all_shifts[feature] = dense ? shifts[feature] : 0;
    divisors[feature] = factor == 0 ? HUGE_VAL : 1 / factor;
  }
}

Metric::Metric(const Likeness& likeness, std::size_t width, double factor, const PortableOps& ops)
    : likeness_(likeness), ops_(&ops) {
  scales.tail_factor = factor;
  scales.gamma = likeness.kernel.gamma.value_or(1);
  widen(width, factor);
}

void Metric::widen(std::size_t width, double factor) {
  scales.shifts.resize(width);
  scales.factors.resize(width, factor);
}

PointFormula Metric::formula_for(const Point& x) const {
  PointFormula formula{.comparison = Comparison::products,
                       .width = x.dense.size(),
                       .x = x.dense.data(),
                       .shifts = scales.shifts.data(),
                       .factors = scales.factors.data()};
  const Kernel& kernel = likeness_.kernel;
  if (kernel.type == KernelType::rbf) {
    formula.comparison = likeness_.absolute ? Comparison::absolutes : Comparison::squares;
    formula.activation = Activation::exp2;
    formula.gain = -scales.gamma * std::numbers::log2e;
  } else if (kernel.type != KernelType::linear) {
    formula.activation = kernel.type == KernelType::sigmoid ? Activation::tanh : Activation::power;
    formula.gain = scales.gamma;
    formula.offset = kernel.coef0;
    formula.degree = kernel.degree;
  }
  return formula;
}

void Metric::kernel_row(const Point& x, const Points& points, std::size_t count,
                        double* out) const {
  compare(formula_for(x), x, points, count, out);
}

void Metric::distance_row(const Point& x, const Points& points, std::size_t count,
                          double* out) const {
  PointFormula formula = formula_for(x);
  formula.activation = Activation::identity;
  formula.gain = 1;
  compare(formula, x, points, count, out);
}

void Metric::compare(PointFormula formula, const Point& x, const Points& points, std::size_t count,
                     double* out) const {
  const bool tails = !x.tail.empty() || points.tail_entries() > 0;
  if (tails || likeness_.recency) {
    formula.extra = out;
    std::fill_n(out, count, 0);
  }
  if (tails) compare_tails(x, points, count, out);
  if (likeness_.recency) {
    const double per_place = -1 / (*likeness_.recency * formula.gain);
    const double* serials = points.serials();
    const double serial = x.serial;
    for (std::size_t i = 0; i < count; ++i) out[i] += std::abs(serials[i] - serial) * per_place;
  }
  ops_->compare_points(formula, points.panels(), count, out);
}

void Metric::compare_tails(const Point& x, const Points& points, std::size_t count,
                           double* out) const {
  points.multiply_tails(x.tail, out);
  if (likeness_.kernel.type == KernelType::rbf) {
    const double own = sum_of_squares(x.tail);
    const double* squares = points.tail_squares();
    for (std::size_t i = 0; i < count; ++i) out[i] = std::max(0.0, (own + squares[i]) - 2 * out[i]);
  }
  const double factor = scales.tail_factor * scales.tail_factor;
  for (std::size_t i = 0; i < count; ++i) out[i] *= factor;
}

double Metric::self_value(const Point& x) const {
  if (likeness_.kernel.type == KernelType::rbf) return 1;
  double sum = 0;
  for (std::size_t feature = 0; feature < x.dense.size(); ++feature) {
    const double scaled = (x.dense[feature] - scales.shifts[feature]) * scales.factors[feature];
    sum += scaled * scaled;
  }
  std::array<double, point_padding> values{sum + sum_of_squares(x.tail) *
                                                     (scales.tail_factor * scales.tail_factor)};
  PointFormula formula = formula_for(x);
  formula.width = 0;
  formula.extra = values.data();
  ops_->compare_points(formula, values.data(), values.size(), values.data());
  return values[0];
}

std::uint64_t Metric::row_cost(const Points& points, std::size_t count) {
  // About a quarter of the tail's entries are of features that a given sample has.
  return cost::call + count * (2 * points.width() + cost::activation) +
         points.tail_entries() * cost::scattered / 4;
}

void Metric::transfer(Archive& archive) {
  archive.array(scales.shifts);
  archive.array(scales.factors);
  archive(scales.tail_factor, scales.gamma);
}

}  // namespace margent
