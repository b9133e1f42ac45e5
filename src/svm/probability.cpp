#include "svm/probability.hpp"

#include "data/ties.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

/// Minimises pᵀQp subject to Σp = 1, one coordinate at a time: the second method of Wu, Lin and
/// Weng (JMLR 5, 2004). `qp` is scratch.
void minimise_on_simplex(const std::vector<double>& q, std::vector<double>& p,
                         std::vector<double>& qp, double tolerance) {
  const std::size_t k = p.size();
  std::ranges::fill(p, 1 / static_cast<double>(k));
  for (int sweep = 0; sweep < 200; ++sweep) {
    const double total = std::accumulate(p.begin(), p.end(), 0.0);
    for (double& value : p) value /= total;
    for (std::size_t i = 0; i < k; ++i) {
      qp[i] = std::inner_product(p.begin(), p.end(), &q[i * k], 0.0);
    }
    double pqp = std::inner_product(p.begin(), p.end(), qp.begin(), 0.0);
    if (std::ranges::all_of(qp, [&](double value) { return std::abs(value - pqp) < tolerance; })) {
      return;
    }

    double sum = 1;  // p is left unnormalised within a sweep.
    for (std::size_t i = 0; i < k; ++i) {
      const double step = (pqp / sum - qp[i]) / q[i * k + i];
      pqp += step * (2 * qp[i] + step * q[i * k + i]);
      p[i] += step;
      sum += step;
      for (std::size_t j = 0; j < k; ++j) qp[j] += step * q[i * k + j];
    }
  }
}

}  // namespace

void couple_probabilities(const SvmParts& parts, const OutputBlock& block,
                          std::span<double> probabilities) {
  // Classes without weight have no calibrated machines, and keep probability 0.
  const std::size_t classes = parts.classes.size();
  std::vector<Index> present = first_indices(classes);
  std::erase_if(present, [&](Index c) { return !(parts.class_totals[c] > 0); });
  const std::size_t k = present.size();
  // LIBSVM stops early, so its digits depend on its order of classes and on its tolerance.
  std::ranges::sort(present,
                    [&](Index a, Index b) { return Ties{parts.class_ranks}.precedes(a, b); });
  const double tolerance = parts.class_ranks.empty() ? 1e-8 : 0.005 / static_cast<double>(k);
  std::vector<std::size_t> place(classes);
  for (std::size_t i = 0; i < k; ++i) place[present[i]] = i;
  std::vector<double> q(k * k);
  std::vector<double> p(k);
  std::vector<double> scratch(k);

  for (std::size_t column = 0; column < block.rows.size(); ++column) {
    if (k > 2) block.executor.checkpoint();
    std::ranges::fill(q, 0);
    for_each_pair(classes, [&](std::size_t machine, std::size_t first, std::size_t second) {
      const std::optional<Calibration>& curve = parts.machines[machine].calibration;
      if (!curve) return;
      const std::size_t a = place[first];
      const std::size_t b = place[second];
      p[b] = probability_of(*curve, block.values[machine * block.stride + column]);
      p[a] = 1 - p[b];
      const double r = std::clamp(p[b], 1e-7, 1 - 1e-7);
      q[a * k + a] += r * r;
      q[b * k + b] += (1 - r) * (1 - r);
      q[a * k + b] = q[b * k + a] = -r * (1 - r);
    });
    if (k > 2) minimise_on_simplex(q, p, scratch, tolerance);
    const double total = std::accumulate(p.begin(), p.end(), 0.0);
    for (std::size_t i = 0; i < k; ++i) {
      probabilities[block.rows[column] * classes + present[i]] = std::max(0.0, p[i] / total);
    }
  }
}

}  // namespace margent
