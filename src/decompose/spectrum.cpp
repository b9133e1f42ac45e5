#include "decompose/spectrum.hpp"

#include "decompose/symmetric_eigen.hpp"
#include "linear/gram.hpp"

namespace margent {
namespace {

double eigen_cycles(std::size_t size, std::size_t vectors) {
  return static_cast<double>(size * size) *
         (60 + static_cast<double>(size) / 12 + static_cast<double>(vectors) / 2);
}

double lanczos_cycles(std::size_t size, std::size_t wanted, std::size_t block,
                      double column_cycles) {
  const double vectors = std::min(lanczos_vectors(wanted, block), static_cast<double>(size));
  return vectors * (column_cycles + static_cast<double>(size) * (20 + vectors / 5)) +
         2 * eigen_cycles(static_cast<std::size_t>(vectors), wanted);
}

/// How many of the squares it takes to add up to more than `share`, or one more than there are.
std::size_t count_for_share(const Vector& squares, double share) {
  std::size_t count = 0;
  for (double sum = 0; count < squares.size(); ++count) {
    sum += squares[count];
    if (sum > share) break;
  }
  return count + 1;
}

}  // namespace

Spectrum::Spectrum(const CentredRows& rows, const PcaOptions& options)
    : rows_(rows),
      options_(options),
      executor_(rows.design().executor()),
      block_(rows.design().table().is_sparse() ? 8 : 16),
      basis_(rows.side(), options.seed, executor_) {}

// The Gram matrix of a wide matrix has a row for each sample, so it must be no larger than the data
// or the result.
bool Spectrum::prefers_gram(std::size_t count) const {
  const std::size_t side = rows_.side();
  const std::size_t held =
      std::max(rows_.design().table().entries(), count * rows_.design().width());
  const bool fits = side * side <= held ? side <= max_components
                                        : !rows_.is_wide() && square_fits(rows_.design(), side);
  if (!fits || options_.solver != PcaSolver::automatic) {
    return fits && options_.solver == PcaSolver::exact;
  }
  const double on_gram = lanczos_cycles(side, count, 16, static_cast<double>(side * side) / 6);
  return rows_.gram_cycles() + std::min(eigen_cycles(side, count), on_gram) <
         lanczos_cycles(side, count, block_, rows_.column_cycles());
}

void Spectrum::find_by_gram(std::size_t count, std::optional<double> share) {
  const std::size_t side = rows_.side();
  Square gram = rows_.gram();
  const double column_cycles = static_cast<double>(side * side) / 6;
  if (!share && options_.solver != PcaSolver::exact &&
      lanczos_cycles(side, count, block_, column_cycles) < eigen_cycles(side, count)) {
    gram.mirror();
    const auto times = [&](const Sheet& block) {
      Sheet product(side, block.columns());
      multiply_slabs({gram.row(0), side, side, gram.matrix().stride}, block.padded(), Into::replace,
                     product.padded(), executor_);
      return product;
    };
    search(count, times, column_cycles);
    return;
  }
  const SymmetricEigen eigen(std::move(gram), side, executor_);
  if (share) count = std::min(count, count_for_share(eigen.values(), *share));
  squares_ = eigen.values();
  squares_.resize(count_trusted(squares_, count));
  basis_.replace_from(0, eigen.vectors(squares_.size()).slab());
}

void Spectrum::search(std::size_t count, const std::function<Sheet(const Sheet&)>& times,
                      double column_cycles) {
  LanczosSearch search{times, column_cycles, count - squares_.size(), block_, options_.tol};
  for (const double found : extend_by_lanczos(search, basis_, summary_, executor_)) {
    squares_.push_back(squares_.empty() ? found : std::min(found, squares_.back()));
  }
  if (search.wanted == count - squares_.size()) squares_.resize(rows_.side());
  block_ = search.block;
}

void Spectrum::find(std::size_t count) {
  if (rows_.total() == 0) squares_.resize(rows_.side());
  if (squares_.empty() && prefers_gram(count)) find_by_gram(count, {});
  while (squares_.size() < count) {
    search(
        count, [&](const Sheet& block) { return rows_.gram_times(block); }, rows_.column_cycles());
  }
}

std::size_t Spectrum::find_share(double share, std::size_t most) {
  if (rows_.total() > 0 && prefers_gram(most / 8 + 1)) find_by_gram(most, share);
  while (count_for_share(squares_, share) > squares_.size() && squares_.size() < most) {
    find(std::min(most, std::max<std::size_t>(16, squares_.size() * 3 / 2)));
  }
  return std::min(count_for_share(squares_, share), std::max<std::size_t>(basis_.count(), 1));
}

Sheet Spectrum::vectors(std::size_t count) const {
  const std::size_t found = std::min(count, basis_.count());
  const Slab known = basis_.from(0).columns_from(0, found);
  Sheet vectors(rows_.design().width(), count);
  std::size_t exact = found;
  if (rows_.is_wide()) {
    const Sheet scaled = copy_of(known);
    Vector scales(found);
    for (std::size_t k = 0; k < found; ++k) scales[k] = 1 / std::sqrt(squares_[k]);
    for (std::size_t i = 0; i < scaled.rows(); ++i) {
      for (std::size_t k = 0; k < found; ++k) scaled.row(i)[k] *= scales[k];
    }
    rows_.transposed_times(scaled.slab(), vectors.slab());
    exact = count_trusted(squares_, found);
  } else {
    copy_slab(known, vectors.slab());
  }
  if (exact == count) return vectors;
  Basis completed(vectors.rows(), ~options_.seed, executor_);
  completed.reserve(count);
  completed.replace_from(0, vectors.slab().columns_from(0, exact));
  completed.extend(vectors.slab().columns_from(exact, count - exact));
  copy_slab(completed.from(0), vectors.slab());
  return vectors;
}

}  // namespace margent
