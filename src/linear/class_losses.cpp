// The losses that compare the values of several classes. In both, a row's pull is its cost times
// (1 for its own class, less p), where p is a distribution over the classes.
#include <cmath>

#include "linear/losses.hpp"

namespace margent {
namespace {

class ClassLosses : public Losses {
 public:
  using Losses::Losses;

 protected:
  [[nodiscard]] std::size_t own_class(std::size_t row) const {
    return static_cast<std::size_t>(task_.targets[row]);
  }

  /// The pulls of a row hold p, and its curvatures are set. Finishes the pulls, and adds to `sum`.
  void finish_row(std::size_t row, const double* dz, Along& sum) {
    double* pull = &pulls_[row * outputs()];
    const double* q = &curvatures_[row * outputs()];
    const double* change = dz + row * outputs();
    const double own_change = change[own_class(row)];
    pull[own_class(row)] = 0;  // The sum of the others keeps the digits that 1 - p would lose.
    double others = 0;
    double total = 0;
    double first = 0;
    double second = 0;
    for (std::size_t k = 0; k < task_.classes; ++k) {
      const double relative = change[k] - own_change;
      pull[k] *= -task_.costs[row];
      others -= pull[k];
      sum.slope -= pull[k] * relative;
      total += q[k];
      first += q[k] * relative;
      second += q[k] * relative * relative;
    }
    pull[own_class(row)] = others;
    if (total > 0) sum.curvature += second - first * first / total;
  }
};

/// p is the softmax of z.
class SoftmaxLosses final : public ClassLosses {
 public:
  using ClassLosses::ClassLosses;

 private:
  Along evaluate_rows(const double* z, const double* dz, double t, std::size_t begin,
                      std::size_t end) override {
    const std::size_t width = outputs();
    const std::size_t classes = task_.classes;
    Along sum;
    for (std::size_t i = begin; i < end; ++i) {
      double* p = &pulls_[i * width];
      for (std::size_t k = 0; k < classes; ++k) p[k] = z[i * width + k] + t * dz[i * width + k];
      double top = p[0];
      for (std::size_t k = 1; k < classes; ++k) top = std::max(top, p[k]);
      for (std::size_t k = 0; k < classes; ++k) p[k] -= top;
      sum.value -= task_.costs[i] * p[own_class(i)];
    }
    ops_.linear.exponentiate(&pulls_[begin * width], (end - begin) * width);
    for (std::size_t i = begin; i < end; ++i) {
      double* p = &pulls_[i * width];
      std::fill(p + classes, p + width, 0.0);
      const double total = std::reduce(p, p + width);
      sum.value += task_.costs[i] * std::log(total);
      for (std::size_t k = 0; k < width; ++k) {
        p[k] *= 1 / total;
        curvatures_[i * width + k] = task_.costs[i] * p[k];
      }
      finish_row(i, dz, sum);
    }
    return sum;
  }
};

/// The loss is the largest p·violations, where a class's violation is its z less the own class's,
/// plus 1 for any other. Rounding it takes ½ width ‖p - anchor‖² off that.
class CrammerSingerLosses final : public ClassLosses {
 public:
  using ClassLosses::ClassLosses;

  [[nodiscard]] Corners corners(const Vector& z) const override {
    Corners sum;
    for (std::size_t i = 0; i < task_.rows.size(); ++i) {
      sum.add_crammer_singer(&z[i * outputs()], &pulls_[i * outputs()], task_.classes, own_class(i),
                             task_.costs[i]);
    }
    return sum;
  }

  void sharpen(const Vector& multipliers, double width) override {
    width_ = width;
    anchors_.resize(size());
    for (std::size_t i = 0; i < task_.rows.size(); ++i) {
      for (std::size_t at = i * outputs(); at < (i + 1) * outputs(); ++at) {
        anchors_[at] = -multipliers[at] / task_.costs[i];
      }
      anchors_[i * outputs() + own_class(i)] += 1;
    }
  }

 private:
  Along evaluate_rows(const double* z, const double* dz, double t, std::size_t begin,
                      std::size_t end) override {
    const std::size_t classes = task_.classes;
    Vector violations(classes);
    Along sum;
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t first = i * outputs();
      const double own = z[first + own_class(i)] + t * dz[first + own_class(i)];
      for (std::size_t k = 0; k < classes; ++k) {
        violations[k] = 1 + z[first + k] + t * dz[first + k] - own;
      }
      violations[own_class(i)] = 0;
      double* p = &pulls_[first];
      for (std::size_t k = 0; k < classes; ++k) {
        p[k] = anchors_[first + k] + violations[k] * (1 / width_);
      }
      const double gain = project_on_simplex({p, classes}) > 1 ? task_.costs[i] / width_ : 0;
      double value = 0;
      for (std::size_t k = 0; k < classes; ++k) {
        const double move = p[k] - anchors_[first + k];
        value += p[k] * violations[k] - width_ / 2 * move * move;
        curvatures_[first + k] = p[k] > 0 ? gain : 0;
      }
      sum.value += task_.costs[i] * value;
      finish_row(i, dz, sum);
    }
    return sum;
  }

  double width_ = 1;
  Vector anchors_;
};

}  // namespace

// Michelot's method.
std::size_t project_on_simplex(std::span<double> x) {
  double level = *std::ranges::max_element(x) - 1;
  std::size_t count = x.size() + 1;
  while (true) {
    double sum = 0;
    std::size_t above = 0;
    for (const double value : x) {
      sum += value > level ? value : 0;
      above += value > level ? 1 : 0;
    }
    if (above >= count || above == 0) break;
    count = above;
    level = (sum - 1) / static_cast<double>(count);
  }
  for (double& value : x) value = std::max(value - level, 0.0);
  return count;
}

void Corners::add_crammer_singer(const double* z, const double* pulls, std::size_t classes,
                                 std::size_t own, double cost) {
  double worst = 0;
  for (std::size_t k = 0; k < classes; ++k) {
    const double violation = k == own ? 0 : 1 + z[k] - z[own];
    worst = std::max(worst, violation);
    gap += pulls[k] * violation;
  }
  value += cost * worst;
  gap += cost * worst;
}

std::unique_ptr<Losses> make_class_losses(const LinearTask& task, Loss kind, Executor& executor) {
  if (kind == Loss::logistic) return std::make_unique<SoftmaxLosses>(task, kind, executor);
  return std::make_unique<CrammerSingerLosses>(task, kind, executor);
}

}  // namespace margent
