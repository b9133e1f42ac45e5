#include "decompose/lanczos.hpp"

#include "decompose/symmetric_eigen.hpp"

namespace margent {
namespace {

constexpr std::size_t most_restarts = 500;
/// A matrix that leaves no more than this of random vectors counts as 0.
constexpr double noise = 1e-28;

/// The best that the basis holds: eigenpairs of the matrix as it is projected there.
struct RitzPairs {
  Vector values;
  Sheet vectors;
  std::size_t trusted = 0;
  double worst_residual = 0;
};

class Lanczos {
 public:
  Lanczos(LanczosSearch& search, Basis& basis, Executor& executor)
      : search_(search),
        basis_(basis),
        executor_(executor),
        locked_(basis.count()),
        room_(basis.length() - locked_),
        capacity_(std::min(room_, 4 * search.wanted + 24 * search.block)),
        projected_(capacity_, capacity_),
        coupled_(locked_),
        next_(basis.length(), std::min(search.block, room_)) {
    basis.reserve(locked_ + capacity_);
  }

  Vector run(FitSummary& summary) {
    double work = 0;
    for (std::size_t restarts = 0;;) {
      work += step();
      ++summary.iterations;
      if (size() == next_.columns() && is_noise()) return finish({}, 0);
      const bool full = size() + std::min(search_.block, room_ - size()) > capacity_;
      const auto order = static_cast<double>(size());
      const bool due = size() >= 2 * search_.wanted && work > 3 * order * order * (70 + order / 12);
      if (!full && !due && size() < room_) continue;
      work = 0;
      const RitzPairs pairs =
          ritz_pairs(full ? (capacity_ + search_.wanted) * 2 / 5 : search_.wanted);
      executor_.record_round(1, pairs.worst_residual);
      const bool converged = pairs.worst_residual <= search_.tol;
      if (converged || restarts == most_restarts) {
        if (!converged) summary.reason = StopReason::iteration_limit;
        summary.gap = std::max(summary.gap, pairs.worst_residual);
        return finish(pairs, count_complete(pairs));
      }
      if (full) restart(pairs);
      restarts += full ? 1 : 0;
    }
  }

 private:
  [[nodiscard]] std::size_t size() const { return basis_.count() - locked_; }

  /// Adds the next block to the basis, and leaves in its place what its product has outside.
  /// Returns the rough cost.
  double step() {
    if (next_.columns() > room_ - size()) narrow_next();
    basis_.orthonormalise(next_);
    const std::size_t first = size();
    basis_.replace_from(basis_.count(), next_.slab());
    next_ = search_.times(next_);
    // Rounding error along locked vectors can be far larger than the product itself.
    const std::size_t from = locked_ > 0 ? 0 : coupled_;
    const Sheet parts = basis_.project_out(from, next_);
    for (std::size_t i = 0; i < size(); ++i) {
      std::fill_n(projected_.row(i) + first, next_.columns(), 0.0);
    }
    copy_slab(parts.slab().rows_from(coupled_ - from, basis_.count() - coupled_),
              projected_.slab().rows_from(coupled_ - locked_, 0).columns_from(first, 0));
    coupled_ = locked_ + first;
    const auto entries = static_cast<double>(basis_.length() * (basis_.count() + 100));
    return static_cast<double>(next_.columns()) * (search_.column_cycles + entries / 4);
  }

  /// The last block fills the space, so any vectors will do.
  void narrow_next() { next_ = Sheet(basis_.length(), room_ - size()); }

  [[nodiscard]] bool is_noise() const {
    for (std::size_t i = 0; i < size(); ++i) {
      if (projected_.row(i)[i] > noise) return false;
    }
    return true;
  }

  [[nodiscard]] RitzPairs ritz_pairs(std::size_t count) const {
    Square matrix(size(), executor_);
    for (std::size_t i = 0; i < size(); ++i) {
      std::copy(projected_.row(i) + i, projected_.row(i) + size(), matrix.row(i) + i);
    }
    const SymmetricEigen eigen(std::move(matrix), size(), executor_);
    RitzPairs pairs{eigen.values(), eigen.vectors(count),
                    count_trusted(eigen.values(), search_.wanted)};
    if (size() == room_) return pairs;

    // A pair's residual is the outside of the last product, combined as its vector ends.
    const std::size_t width = next_.columns();
    const double rounding = 1e-15 * std::sqrt(pairs.values[0]);
    const Sheet products = inner_products(next_.slab(), next_, executor_);
    const Slab ends = pairs.vectors.slab().rows_from(size() - width, width);
    for (std::size_t k = 0; k < pairs.trusted; ++k) {
      double square = 0;
      for (std::size_t i = 0; i < width; ++i) {
        for (std::size_t j = 0; j < width; ++j) {
          square += ends.row(i)[k] * products.row(i)[j] * ends.row(j)[k];
        }
      }
      pairs.worst_residual = std::max(pairs.worst_residual,
                                      (std::sqrt(std::abs(square)) - rounding) / pairs.values[k]);
    }
    return pairs;
  }

  /// A block finds only as many copies of an eigenvalue as it has vectors. If it has found that
  /// many, more may be missing, so the pairs after them must wait.
  std::size_t count_complete(const RitzPairs& pairs) {
    const double equal = std::max(1e-9, 10 * search_.tol);
    for (std::size_t first = 0, end = 0; size() < room_ && first < pairs.trusted; first = end) {
      while (end < pairs.trusted &&
             pairs.values[end] >= (1 - std::min(equal, 1e-3)) * pairs.values[first]) {
        ++end;
      }
      if (end - first < search_.block) continue;
      search_.block *= 2;
      return end;
    }
    return pairs.trusted;
  }

  void keep(const Sheet& combinations, std::size_t count) {
    const Sheet vectors(basis_.length(), count);
    if (count > 0) {
      multiply_slabs(basis_.from(locked_), combinations.padded(), Into::replace, vectors.padded(),
                     executor_);
    }
    basis_.replace_from(locked_, vectors.slab());
  }

  void restart(const RitzPairs& pairs) {
    basis_.orthonormalise(next_);
    keep(pairs.vectors, pairs.vectors.columns());
    for (std::size_t i = 0; i < size(); ++i) {
      std::fill_n(projected_.row(i), size(), 0.0);
      projected_.row(i)[i] = pairs.values[i];
    }
    coupled_ = locked_;
  }

  Vector finish(const RitzPairs& pairs, std::size_t count) {
    keep(pairs.vectors, count);
    return {pairs.values.begin(), pairs.values.begin() + static_cast<std::ptrdiff_t>(count)};
  }

  LanczosSearch& search_;
  Basis& basis_;
  Executor& executor_;
  std::size_t locked_;
  std::size_t room_;
  std::size_t capacity_;
  Sheet projected_;      ///< Its upper triangle.
  std::size_t coupled_;  ///< The next product has nothing along the vectors before this one.
  Sheet next_;
};

}  // namespace

std::size_t count_trusted(const Vector& values, std::size_t count) {
  while (count > 0 && !(values[count - 1] > trusted_share * values[0])) --count;
  return count;
}

Vector extend_by_lanczos(LanczosSearch& search, Basis& basis, FitSummary& summary,
                         Executor& executor) {
  return Lanczos(search, basis, executor).run(summary);
}

}  // namespace margent
