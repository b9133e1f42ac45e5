#include "linear/least_squares.hpp"

#include <cmath>

namespace margent {
namespace {

bool is_wide(const Design& design, std::size_t rows) {
  if (rows >= design.width() || design.table().is_sparse() || design.width() <= 100) return false;
  // In the products between rows, one huge column drowns the others.
  Vector squares = design.squares();
  std::erase(squares, 0);
  std::ranges::sort(squares);
  return squares.empty() || squares.back() < 1e12 * squares[squares.size() / 2] ||
         !square_fits(design, design.size());
}

}  // namespace

bool LeastSquares::suits(const Design& design, std::size_t rows) {
  if (is_wide(design, rows)) return square_fits(design, rows + 1);
  // Sparse data is often quicker to pass over a few hundred times than its factor is to make.
  const double factoring = std::pow(static_cast<double>(design.size()), 3) / 20;
  return square_fits(design, design.size()) &&
         (!design.table().is_sparse() ||
          factoring < 2e7 + 200 * static_cast<double>(rows) * design.row_cycles());
}

LeastSquares::LeastSquares(const Design& design, const LinearTask& task)
    : design_(design),
      rows_(task.rows),
      costs_(task.costs),
      total_(std::reduce(costs_.begin(), costs_.end())),
      columns_(first_indices(design.width())),
      wide_(is_wide(design, rows_.size())),
      small_(rows_.size() * design.size() <= 20'000) {
  wide_ ? set_up_wide() : set_up_tall();
}

void LeastSquares::set_up_tall() {
  using Method = PseudoInverse::Method;
  Vector offsets(design_.size());
  for (std::size_t j = 0; j < design_.width(); ++j) {
    offsets[j] = std::abs(design_.centre()[j] + design_.shift(j)) * std::sqrt(total_);
  }
  // Float halves the time of the product, and costs one or two more passes.
  const bool float_pays =
      design_.width() >= 150 && !design_.table().is_sparse() && rows_.size() > 2 * design_.width();
  inverse_.emplace(
      tall_matrix(design_, rows_, costs_, columns_),
      [this](Precision precision) { return gram_of(design_, rows_, costs_, columns_, precision); },
      std::move(offsets), design_.penalised(),
      small_       ? Method::householder
      : float_pays ? Method::float_cholesky
                   : Method::cholesky,
      design_.executor());
  inverse_->set_probe([this](Vector& vectors, std::size_t outputs) {
    Vector squares(rows_.size());
    vectors = design_.sweep(
        rows_, vectors.data(), outputs, [&](std::size_t first, std::size_t count, double* values) {
          for (std::size_t i = first; i < first + count; ++i, values += outputs) {
            squares[i] = costs_[i] * std::inner_product(values, values + outputs, values, 0.0);
            for (std::size_t k = 0; k < outputs; ++k) values[k] *= costs_[i];
          }
        });
    return std::reduce(squares.begin(), squares.end());
  });
}

void LeastSquares::set_up_wide() {
  const std::size_t count = rows_.size();
  const std::size_t width = design_.width();
  transposed_.emplace(design_.table().transposed());
  Vector roots(count);
  std::ranges::transform(costs_, roots.begin(), [](double cost) { return std::sqrt(cost); });
  ones_.assign(design_.penalised(), 1);
  TallMatrix matrix{{}, ones_, Vector(count), 0, Vector(count + 1, 1)};
  const double square = std::reduce(design_.squares().begin(), design_.squares().end()) /
                        static_cast<double>(design_.size());
  for (std::size_t i = 0; i < count; ++i) matrix.squares[i] = costs_[i] * square;
  matrix.read = [this, roots, count, width](std::size_t first, std::size_t depth,
                                            RowTable::Scratch& scratch) {
    const RowList list = scratch.resize(depth, count);
    RowTable::Scratch own;
    const RowList stored =
        transposed_->read(Indices(columns_).subspan(first, std::min(depth, width - first)), own);
    const std::span<const double> shift = design_.table().pending_shift();
    for (std::size_t j = first; j < first + depth; ++j) {
      double* target = scratch.values() + (j - first) * count;
      const double moved = j < shift.size() ? shift[j] : 0;
      for (std::size_t i = 0; i < count; ++i) {
        target[i] = roots[i] *
                    (j == width ? design_.intercept().constant
                                : stored.dense(j - first)[rows_[i]] - moved - design_.centre()[j]);
      }
    }
    return list;
  };
  double offset = 0;
  for (std::size_t j = 0; j < width; ++j) {
    offset = std::hypot(offset, design_.centre()[j] + design_.shift(j));
  }
  Vector offsets(count + 1);
  for (std::size_t i = 0; i < count; ++i) offsets[i] = offset * roots[i];
  inverse_.emplace(
      matrix,
      [this, matrix](Precision precision) {
        return gram_of(matrix, precision, design_.executor());
      },
      std::move(offsets), count,
      count >= 150 ? PseudoInverse::Method::float_cholesky : PseudoInverse::Method::cholesky,
      design_.executor());
}

void LeastSquares::prepare(double l2) {
  // Centred rows always depend on each other.
  while (wide_ && l2 == 0 && design_.intercept().free && inverse_->distrust()) {
  }
  inverse_->prepare(l2);
}

Fitted LeastSquares::solve(const Vector& targets, double l2) {
  for (bool last = false;; last = !inverse_->distrust()) {
    prepare(l2);
    if (std::optional<Fitted> fitted = refine(targets, l2, last)) return std::move(*fitted);
  }
}

/// The share of the weights that a solution from a double Cholesky factor may be off by.
double LeastSquares::first_error() const {
  return 2e-16 * std::sqrt(static_cast<double>(rows_.size())) / inverse_->least_eigenvalue();
}

/// With few and distinct columns, another pass would be a third of the time, and change only the
/// last digits. The loss that is left must not be lost in the one at the start.
bool LeastSquares::needs_no_correction(const Correction& first) const {
  return !wide_ && !small_ && !design_.table().is_sparse() && design_.width() < 64 &&
         first_error() < 1e-11 && first.gain < 0.999 * first.loss;
}

// Returns nothing if the corrections stop shrinking too soon.
std::optional<Fitted> LeastSquares::refine(const Vector& targets, double l2, bool must_end) {
  constexpr int most_passes = 12;
  Extended weights(design_.size());
  weights.back() = mean_target(design_, targets, costs_);
  Vector duals(rows_.size() + 1);
  const auto length_of = [&](const auto& vector) {  // In the units of the targets.
    long double sum = 0;
    for (std::size_t j = 0; j < design_.penalised(); ++j) {
      sum += vector[j] * vector[j] * design_.squares()[j];
    }
    return static_cast<double>(std::sqrt(sum));
  };
  FitSummary summary;
  double floor = 0;
  for (double last = HUGE_VAL; summary.iterations < most_passes; ++summary.iterations) {
    const Correction correction =
        wide_ ? correct_wide(weights, targets, l2, duals) : correct_tall(weights, targets, l2);
    const double size = length_of(correction.change);
    if (summary.iterations == 0) floor = 1e-3 * std::sqrt(correction.loss / total_);
    const bool stalled = summary.iterations >= 2 && !(size < last / 2);
    if (!(size > last) || summary.iterations < 2) {
      std::transform(weights.begin(), weights.end(), correction.change.begin(), weights.begin(),
                     std::plus());
    }
    const double scale = length_of(weights) + floor;
    summary.objective = std::max(correction.loss - correction.gain, 0.0);
    summary.gap = correction.gain > 0
                      ? correction.gain / (correction.loss + 1e-4 * floor * floor * total_)
                      : 0;
    if (summary.iterations == 0 && needs_no_correction(correction)) {
      summary.gap = std::pow(first_error(), 2);
      break;
    }
    if (stalled && !(size <= 1e-3 * scale)) summary.reason = StopReason::precision_limit;
    if (stalled && !must_end && !(size <= 1e-10 * scale)) return std::nullopt;
    if (stalled ||
        (summary.iterations > 0 && size * size <= (small_ ? 1e-22 : 1e-14) * scale * last)) {
      break;
    }
    last = size;
  }
  summary.iterations = std::min<std::uint64_t>(summary.iterations + 1, most_passes);
  Plane plane{Vector(weights.begin(), weights.end() - 1)};
  long double bias = design_.intercept().constant * weights.back();
  for (std::size_t j = 0; j < design_.width(); ++j) {
    bias -= weights[j] * design_.centre()[j] + weights[j] * design_.shift(j);
  }
  plane.bias = static_cast<double>(bias);
  return Fitted(std::move(plane), summary);
}

// The residuals' own rounding limits what refinement can reach.
Vector LeastSquares::extended_pulls(const Extended& weights, const Vector& targets, double l2,
                                    double* losses) const {
  const std::size_t width = design_.width();
  const double* centre = design_.centre().data();
  const double constant = design_.intercept().constant;
  Extended sums(weights.size());
  RowTable::Scratch scratch;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (i % 64 == 63) design_.executor().checkpoint();
    const double* x = design_.table().read_dense({&rows_[i], 1}, scratch).dense(0);
    const auto centred = [&](std::size_t j) { return static_cast<long double>(x[j]) - centre[j]; };
    long double error = targets[i] - constant * weights.back();
    for (std::size_t j = 0; j < width; ++j) error -= centred(j) * weights[j];
    losses[i] = static_cast<double>(costs_[i] * error * error);
    error *= costs_[i];
    for (std::size_t j = 0; j < width; ++j) sums[j] += centred(j) * error;
    sums.back() += constant * error;
  }
  for (std::size_t j = 0; j < design_.penalised(); ++j) sums[j] -= l2 * weights[j];
  return {sums.begin(), sums.end()};
}

LeastSquares::Correction LeastSquares::correct_tall(const Extended& weights, const Vector& targets,
                                                    double l2) const {
  const Ops& ops = design_.ops();
  const Vector rounded(weights.begin(), weights.end());
  Buffer<double> room;
  double* losses = room.reserve(rows_.size());
  Vector pulls;
  if (small_ || inverse_->least_eigenvalue() < 1e-8) {
    pulls = extended_pulls(weights, targets, l2, losses);
  } else {
    const bool is_flat =
        std::all_of(rounded.begin(), rounded.end() - 1, [](double w) { return w == 0; });
    const double level = design_.intercept().constant * rounded.back();
    pulls = design_.sweep(rows_, is_flat ? nullptr : rounded.data(), 1,
                          [&](std::size_t first, std::size_t count, double* values) {
                            if (is_flat) std::fill_n(values, count, level);
                            for (std::size_t i = first; i < first + count; ++i, ++values) {
                              const double error = targets[i] - *values;
                              *values = costs_[i] * error;
                              losses[i] = *values * error;
                            }
                          });
    ops.add_scaled(-l2, rounded.data(), pulls.data(), design_.penalised());
  }
  Correction correction{pulls,
                        l2 / 2 * ops.dot(rounded.data(), rounded.data(), design_.penalised())};
  correction.loss += std::reduce(losses, losses + rows_.size()) / 2;
  inverse_->apply(correction.change);
  correction.gain = ops.dot(pulls.data(), correction.change.data(), pulls.size()) / 2;
  return correction;
}

// With A the centred rows times the roots of their costs, w = Aᵀ duals.
LeastSquares::Correction LeastSquares::correct_wide(const Extended& weights, const Vector& targets,
                                                    double l2, Vector& duals) const {
  const Ops& ops = design_.ops();
  const Vector rounded(weights.begin(), weights.end());
  Vector errors(duals.size());
  design_.multiply(rows_, rounded.data(), 1, errors.data());
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    errors[i] = std::sqrt(costs_[i]) * (targets[i] - errors[i]);
  }
  Correction correction{{},
                        (ops.dot(errors.data(), errors.data(), errors.size()) +
                         l2 * ops.dot(rounded.data(), rounded.data(), design_.penalised())) /
                            2};
  ops.add_scaled(-l2, duals.data(), errors.data(), duals.size());
  inverse_->project(errors);
  Vector step = errors;
  inverse_->apply(step);
  correction.gain = (ops.dot(errors.data(), errors.data(), errors.size()) -
                     l2 * ops.dot(errors.data(), step.data(), step.size())) /
                    2;
  ops.add_scaled(1, step.data(), duals.data(), step.size());
  for (std::size_t i = 0; i < rows_.size(); ++i) step[i] *= std::sqrt(costs_[i]);
  correction.change = design_.accumulate(rows_, step.data(), 1);
  if (design_.intercept().free) correction.change.back() = 0;
  return correction;
}

}  // namespace margent
