#include "linear/smooth_step.hpp"

#include "linear/conjugate_gradients.hpp"

namespace margent {
namespace {

/// H is flat along a change to all classes' weights of one column. No step goes that way, so
/// curvature can be added there for nothing.
void stiffen_level(Square& hessian, std::size_t classes) {
  for (std::size_t first = 0; first < hessian.size(); first += classes) {
    double least = HUGE_VAL;
    for (std::size_t i = first; i < first + classes; ++i) {
      least = hessian.at(i, i) > 0 ? std::min(least, hessian.at(i, i)) : least;
    }
    for (std::size_t i = first; i < first + classes && least < HUGE_VAL; ++i) {
      for (std::size_t j = i; j < first + classes; ++j) {
        hessian.at(i, j) += least / static_cast<double>(classes);
      }
    }
  }
}

}  // namespace

SmoothStep::SmoothStep(const Design& design, const Losses& losses)
    : design_(design),
      losses_(losses),
      careful_(losses.has_corners() || (design.table().is_sparse() && losses.outputs() == 1)) {
  constexpr std::size_t most_joint_coordinates = 1000;
  const std::size_t classes = losses.task().classes;
  if (classes == 1 || classes * design.size() <= most_joint_coordinates) {
    if (square_fits(design, design.size())) groups_.push_back(live_coordinates(design, classes));
    if (classes == 1 && losses.kind() != Loss::logistic && !losses.has_corners() &&
        square_fits(design, design.size(), 2)) {
      running_.emplace(design, losses);
    }
  } else if (square_fits(design, design.size(), divide_up(classes, 4))) {
    for (std::size_t k = 0; k < classes; ++k) {
      groups_.push_back(live_coordinates(design, classes, k));
    }
  }
}

double SmoothStep::factor_cycles(const Curvature& curvature) const {
  if (groups_.empty()) return HUGE_VAL;
  const std::size_t size = groups_[0].size();
  const auto count = static_cast<double>(groups_.size());
  const double building = curvature.matrix_cycles(size, groups_.size() == losses_.task().classes) *
                          (running_ ? running_->share_to_update(curvature) : 1);
  // A row is near the boundary of only a few classes.
  return building * std::min(count, 3.0) + count * std::pow(static_cast<double>(size), 3) / 30;
}

void SmoothStep::refactor(const Curvature& curvature, double l2) {
  const double flat = losses_.flat_curvature();
  const std::size_t outputs = losses_.outputs();
  factors_.resize(groups_.size());
  std::atomic<bool> doubtful = false;
  const auto factor = [&](std::size_t group) {
    const std::vector<Index>& coordinates = groups_[group];
    const Precision precision = Curvature::precision_for(coordinates.size(), careful_);
    factors_[group].reset();
    Square& square =
        factors_[group].emplace(running_ ? running_->update(curvature, coordinates, precision)
                                         : curvature.matrix(coordinates, precision));
    // Raising the diagonal by its rounding error keeps the matrix positive.
    const double rounding = precision == Precision::single ? 1e-6 : 1e-14;
    if (outputs > 1 && groups_.size() == 1) stiffen_level(square, losses_.task().classes);
    for (std::size_t c = 0; c < coordinates.size(); ++c) {
      const std::size_t column = coordinates[c] / outputs;
      double& entry = square.at(c, c);
      entry += rounding * entry +
               (column < design_.penalised() && l2 > 0 ? l2 : flat * design_.squares()[column]);
    }
    if (square.factor(1e-15) < 100 * rounding && precision == Precision::single) doubtful = true;
  };
  const std::size_t threads =
      groups_.size() == 1 ? 1 : design_.executor().threads_for(factor_cycles(curvature));
  design_.executor().for_each(groups_.size(), threads, factor);
  if (doubtful) {
    careful_ = true;
    design_.executor().for_each(groups_.size(), threads, factor);
  }
  spent_ = 0;
}

// H is l2 in most directions when few rows bend, so only a small share of its diagonal is used.
// Where each row bends little beside l2, the columns' sizes explain more of H, and the share rises.
Vector SmoothStep::scales_for(const Curvature& curvature, double l2) const {
  const double row_square = std::reduce(design_.squares().begin(), design_.squares().end() - 1);
  const auto rows = static_cast<double>(losses_.task().rows.size());
  const std::size_t outputs = losses_.outputs();
  const double flat = losses_.flat_curvature();
  Vector scales(design_.size() * outputs);
  for (std::size_t k = 0; k < losses_.task().classes; ++k) {
    const Vector own = curvature.own(k);
    const double bent = std::reduce(own.begin(), own.end());
    const double share = std::clamp(0.02 * l2 * rows / (bent * row_square + 1e-200), 0.01, 0.2);
    const double total = share * bent + flat;
    for (std::size_t j = 0; j < design_.size(); ++j) {
      const double square = design_.squares()[j];
      scales[j * outputs + k] =
          square == 0 ? 0 : 1 / (total * square + (j < design_.penalised() ? l2 : 0));
    }
  }
  return scales;
}

// Adding one vector to every class's weights changes no loss, so the best weights add up to zero.
void SmoothStep::level_classes(Vector& weights) const {
  const std::size_t classes = losses_.task().classes;
  for (std::size_t first = 0; classes > 1 && first < weights.size(); first += losses_.outputs()) {
    const std::span<double> column(&weights[first], classes);
    const double mean = std::reduce(column.begin(), column.end()) / static_cast<double>(classes);
    for (double& weight : column) weight -= mean;
  }
}

Vector SmoothStep::precondition(Vector residual, const Vector& scales) const {
  level_classes(residual);
  if (factors_.empty()) {
    std::transform(residual.begin(), residual.end(), scales.begin(), residual.begin(),
                   std::multiplies());
  }
  const double cycles = static_cast<double>(factors_.size()) * Square::entries_for(design_.size());
  design_.executor().for_each(factors_.size(), design_.executor().threads_for(cycles),
                              [&](std::size_t group) {
                                Vector part = gather(residual, groups_[group]);
                                factors_[group]->solve(part);
                                for (std::size_t c = 0; c < part.size(); ++c) {
                                  residual[groups_[group][c]] = part[c];
                                }
                              });
  level_classes(residual);
  return residual;
}

Vector SmoothStep::direction(const Vector& gradient, double l2, double share) {
  constexpr double most_steps = 500;
  const Curvature curvature(design_, losses_);
  Vector pull(gradient.size());
  std::ranges::transform(gradient, pull.begin(), std::negate());
  const double price = factor_cycles(curvature);
  const double step_cycles = curvature.times_cycles() + static_cast<double>(factors_.size()) *
                                                            Square::entries_for(design_.size());
  const Vector scales = factors_.empty() ? scales_for(curvature, l2) : Vector();
  const auto times = [&](const Vector& direction) {
    Vector response = curvature.times(direction);
    design_.ops().add_scaled(l2, direction.data(), response.data(),
                             design_.penalised() * losses_.outputs());
    return response;
  };
  const auto solve = [&](double steps) {
    ConjugateResult result = conjugate_gradients(
        pull, times, [&](const Vector& residual) { return precondition(residual, scales); }, share,
        static_cast<std::size_t>(std::min(steps, most_steps)), design_);
    spent_ += static_cast<double>(result.steps) * step_cycles;
    return result;
  };

  exact_ = false;
  if (const double affordable = (price - spent_) / step_cycles; affordable >= 4) {
    ConjugateResult result = solve(affordable);
    if (result.residual <= std::max(share, 0.3) || affordable > most_steps) {
      return std::move(result.x);
    }
  }
  refactor(curvature, l2);
  exact_ = groups_.size() == 1;
  return exact_ ? precondition(pull, scales) : solve(most_steps).x;
}

}  // namespace margent
