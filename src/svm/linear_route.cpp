#include "svm/linear_route.hpp"

#include "linear/newton.hpp"

namespace margent {
namespace {

/// Packs its samples only if single kernel values are asked for.
template <class T>
class SummedColumns final : public KernelColumns<T> {
 public:
  SummedColumns(const LinearRoute& route, std::unique_ptr<KernelColumns<T>> packed)
      : route_(route), packed_(std::move(packed)) {}

  void assign(Indices samples) override {
    samples_.assign(samples.begin(), samples.end());
    is_packed_ = false;
  }
  void store(Indices rows, std::span<T* const> out) override { packed().store(rows, out); }
  void store_square(Indices rows, std::span<T* const> out) override {
    packed().store_square(rows, out);
  }
  void add(Indices rows, std::span<const double> weights, double* sums) override {
    route_.add(rows, weights, samples_, sums);
  }

 private:
  KernelColumns<T>& packed() {
    if (!is_packed_) packed_->assign(samples_);
    is_packed_ = true;
    return *packed_;
  }

  const LinearRoute& route_;
  std::unique_ptr<KernelColumns<T>> packed_;
  std::vector<Index> samples_;
  bool is_packed_ = false;
};

/// Gives the rows their whole weight, from the lowest score up, until `total` is used.
Vector lowest_corner(const Vector& scores, const Vector& weights, double total) {
  Vector corner(scores.size());
  std::vector<std::pair<double, Index>> rows(scores.size());
  for (Index i = 0; i < rows.size(); ++i) rows[i] = {scores[i], i};
  auto first = rows.begin();
  for (auto last = rows.end(); last - first > 1;) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    double lower = 0;
    for (auto row = first; row != middle; ++row) lower += weights[row->second];
    if (lower > total) {
      last = middle;
      continue;
    }
    for (total -= lower; first != middle; ++first) corner[first->second] = weights[first->second];
  }
  corner[first->second] = std::min(total, weights[first->second]);
  return corner;
}

}  // namespace

LinearRoute::LinearRoute(const MatrixView& x, std::span<const double> weights, const Packer& packer,
                         const KernelSource& packed, Executor& executor)
    : packed_(packed), design_(x, weights, {}, executor), offset_(design_.width()) {
  roundings_.reserve(x.rows());
  for (Index row = 0; row < x.rows(); ++row) roundings_.push_back(packed.rounding(row));
  const FeatureLayout& layout = packer.layout();
  for (std::size_t j = 0; j < offset_.size(); ++j) {
    const Index slot = layout.slot_of(design_.features().empty() ? j : design_.features()[j]);
    offset_[j] = design_.shift(j) - (slot < layout.width() ? layout.origin()[slot] : 0) +
                 design_.centre()[j];
  }
}

std::uint64_t LinearRoute::find_start(Task& task, const SvmOptions& options) const {
  // A limit is on the dual solver's work, which a start would hide.
  if (options.max_iterations || options.time_limit || !task.start.empty()) return 0;
  if (options.type == SvmType::one_class) return find_one_class_start(task, options.nu);
  if (uses_nu(options.type) || std::isinf(options.c)) return 0;
  LinearTask primal{task.rows, task.targets, task.weights};
  for (double& cost : primal.costs) cost *= options.c;
  const bool classifies = options.type == SvmType::c_svc;
  if (!classifies) centre_targets(design_, primal);
  Newton newton(design_, primal, classifies ? Loss::hinge : Loss::epsilon_insensitive,
                classifies ? 0 : options.epsilon);
  const FitSummary summary = newton.solve({.l2 = 1}, {.gap = 1e-5, .max_iterations = 300});
  task.start.assign(newton.pulls().data(), newton.pulls().data() + task.rows.size());
  return summary.iterations;
}

// Frank and Wolfe's method: move towards the corner that the present w scores lowest. Its last
// corner is a start with no free variable, and near the optimum unless w is almost 0.
std::uint64_t LinearRoute::find_one_class_start(Task& task, double nu) const {
  const Ops& ops = design_.ops();
  const std::size_t count = task.rows.size();
  // A step costs about one round of the dual solver, which needs more rounds for more rows.
  const std::uint64_t most_steps = std::clamp<std::size_t>(count / 8000, 3, 30);
  const auto times_kernel = [&](const Vector& betas) {
    Vector sums(count);
    std::vector<Index> moved = first_indices(count);
    std::erase_if(moved, [&](Index i) { return betas[i] == 0; });
    add(gather(task.rows, moved), gather(betas, moved), task.rows, sums.data());
    return sums;
  };
  Vector betas = task.weights;
  for (double& beta : betas) beta *= nu;
  const double total = std::reduce(betas.begin(), betas.end());
  Vector scores = times_kernel(betas);
  for (std::uint64_t step = 1;; ++step) {
    Vector corner = lowest_corner(scores, task.weights, total);
    Vector way = corner;
    ops.add_scaled(-1, betas.data(), way.data(), count);
    const Vector change = times_kernel(way);
    const double gain = -ops.dot(scores.data(), way.data(), count);
    const double bend = ops.dot(change.data(), way.data(), count);
    if (gain <= 1e-6 * ops.dot(scores.data(), betas.data(), count) || step == most_steps) {
      task.start = std::move(corner);
      return step;
    }
    const double length = bend > gain ? gain / bend : 1;
    ops.add_scaled(length, way.data(), betas.data(), count);
    ops.add_scaled(length, change.data(), scores.data(), count);
  }
}

void LinearRoute::add(Indices rows, std::span<const double> weights, Indices columns,
                      double* sums) const {
  if (rows.empty()) return;
  const Ops& ops = design_.ops();
  Vector w = design_.accumulate(rows, weights.data(), 1);
  ops.add_scaled(w.back(), offset_.data(), w.data(), offset_.size());
  w.back() = ops.dot(offset_.data(), w.data(), offset_.size());
  Vector values(columns.size());
  design_.multiply(columns, w.data(), 1, values.data());
  ops.add_scaled(1, values.data(), sums, values.size());
}

std::unique_ptr<KernelColumns<float>> LinearRoute::make_columns(Executor& executor,
                                                                float type) const {
  return std::make_unique<SummedColumns<float>>(*this, packed_.make_columns(executor, type));
}

std::unique_ptr<KernelColumns<double>> LinearRoute::make_columns(Executor& executor,
                                                                 double type) const {
  return std::make_unique<SummedColumns<double>>(*this, packed_.make_columns(executor, type));
}

}  // namespace margent
