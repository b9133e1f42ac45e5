#include "distributed/sums.hpp"

#include "base/random.hpp"
#include "svm/linear_weights.hpp"

namespace margent {

/// Σ (betas - earlier) k(vector, ·), over the vectors for which that is not 0.
class ShardSums::Vote {
 public:
  Vote(const MatrixView& vectors, std::span<const double> betas, std::span<const double> earlier,
       const SharedPlan& plan, Executor& executor) {
    const auto change = [&](Index i) { return betas[i] - (i < earlier.size() ? earlier[i] : 0); };
    std::vector<Index> moved = first_indices(betas.size());
    std::erase_if(moved, [&](Index i) { return change(i) == 0; });
    if (moved.empty()) return;
    // With the signs mixed, partial sums stay small, and in float so does their rounding error.
    shuffle_quickly(std::span(moved), 0);
    std::vector<double> weights(moved.size());
    std::ranges::transform(moved, weights.begin(), change);
    vectors_ = Matrix::copy_rows(vectors, moved);
    if (plan.options.kernel.type == KernelType::linear) add_up(weights, executor);

    Lists<double> terms;
    terms.clear();
    const Packer packer(vectors_.view(), first_indices(weights.size()), plan.kernel(), false,
                        executor);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const Rounding rounding = packer.rounding(packer.norms()[i]);
      length_ = std::hypot(length_, weights[i] * rounding.size);
      sensitivity_ = std::max(sensitivity_, rounding.sensitivity);
      terms.entries.push_back({0, weights[i]});
      terms.end_list();
    }
    expansion_ = std::make_unique<KernelExpansion>(vectors_.view(), plan.kernel(), std::move(terms),
                                                   std::vector{0.0}, executor);
  }

  [[nodiscard]] bool is_zero() const { return !expansion_; }
  [[nodiscard]] const KernelExpansion& expansion() const { return *expansion_; }
  [[nodiscard]] double float_error(double sensitivity) const {
    return epsilon<float> * sensitivity * length_;
  }
  [[nodiscard]] double double_error() const { return epsilon<double> * sensitivity_ * length_; }

 private:
  /// Leaves the one vector w.
  void add_up(std::vector<double>& weights, Executor& executor) {
    SvmParts parts;
    parts.features = vectors_.columns();
    parts.support_vectors = std::move(vectors_);
    parts.machines.push_back({first_indices(weights.size()), weights, 0, {}, {}});
    vectors_ = sum_linear_weights(parts, executor);
    weights = {1};
  }

  Matrix vectors_;
  std::unique_ptr<KernelExpansion> expansion_;
  double length_ = 0;
  double sensitivity_ = 0;
};

ShardSums::ShardSums(const MatrixView& x, std::vector<Index> rows, const SharedPlan& plan)
    : x_(x), rows_(std::move(rows)), plan_(plan), sums_(rows_.size()), errors_(rows_.size()) {}

void ShardSums::add(Index position, double value, double error) {
  sums_[position] += value;
  errors_[position] = std::sqrt(errors_[position] * errors_[position] + error * error);
}

template <class Visit>
void ShardSums::in_double(const Vote& vote, Indices positions, Executor& executor,
                          Visit visit) const {
  if (vote.is_zero()) {
    for (const Index position : positions) visit(position, 0.0);
    return;
  }
  const std::vector<Index> rows = gather(rows_, positions);
  vote.expansion().evaluate(x_, rows, executor, [&](const OutputBlock& block) {
    const Indices piece = positions.subspan(block.rows.data() - rows.data(), block.rows.size());
    for (std::size_t c = 0; c < piece.size(); ++c) visit(piece[c], block.values[c]);
  });
}

/// Returns the positions for which float does not serve.
std::vector<Index> ShardSums::add_in_float(const Vote& vote, Indices positions,
                                           Executor& executor) {
  // Errors seldom reach a twentieth of their bound, and those that matter are mended at the end.
  const double bearable = 100 * plan_.options.tol;
  const std::vector<Index> rows = gather(rows_, positions);
  std::vector<std::uint8_t> failed(rows.size());
  vote.expansion().screen(x_, rows, executor, [&](const OutputBlock& block) {
    const std::size_t first = block.rows.data() - rows.data();
    for (std::size_t c = 0; c < block.rows.size(); ++c) {
      const double error = vote.float_error(block.row_errors[c]);
      if (error <= bearable && !std::isnan(block.values[c])) {
        add(positions[first + c], block.values[c], error);
      } else {
        failed[first + c] = 1;
      }
    }
  });
  std::vector<Index> left;
  for (std::size_t k = 0; k < failed.size(); ++k) {
    if (failed[k] != 0) left.push_back(positions[k]);
  }
  if (2 * left.size() > positions.size()) trusts_float_ = false;
  return left;
}

void ShardSums::update(const MatrixView& vectors, std::span<const double> betas,
                       std::span<const double> earlier, Indices positions, Executor& executor) {
  if (positions.empty()) return;
  const Vote vote(vectors, betas, earlier, plan_, executor);
  if (vote.is_zero()) return;
  std::vector<Index> left;
  if (trusts_float_ && vote.expansion().screening_pays(positions.size())) {
    left = add_in_float(vote, positions, executor);
    positions = left;
  }
  in_double(vote, positions, executor,
            [&](Index position, double value) { add(position, value, vote.double_error()); });
}

bool ShardSums::recompute(const MatrixView& vectors, std::span<const double> betas,
                          Indices positions, Executor& executor) {
  if (positions.empty()) return true;
  const Vote vote(vectors, betas, {}, plan_, executor);
  noise_ = vote.double_error();
  std::atomic<bool> trusted = true;
  in_double(vote, positions, executor, [&](Index position, double value) {
    if (std::abs(value - sums_[position]) > 0.75 * errors_[position] + noise_) trusted = false;
    sums_[position] = value;
    errors_[position] = noise_;
  });
  if (!trusted) trusts_float_ = false;
  return trusted;
}

}  // namespace margent
