#include "linear/walker.hpp"

#include <utility>

#include "base/message.hpp"

namespace margent {
namespace {

constexpr std::size_t most_rows_for_exact_pocket = 1000;
constexpr std::size_t most_recorded_numbers = 50'000'000;

}  // namespace

Walker::Walker(const Design& design, const StepwiseOptions& options, LinearTask task, Plane start,
               KernelRows* kernel)
    : design_(design),
      options_(options),
      task_(std::move(task)),
      start_(std::move(start)),
      constant_(design.intercept().constant),
      shrinking_(
          Regulariser::of(options.penalty, options.l1_ratio).times(*options.eta * options.alpha)),
      bias_(start_.bias *= constant_) {
  const Ops& ops = design.ops();
  if (kernel == nullptr) {
    auto primal = std::make_unique<PrimalPlane>(start_.weights, ops);
    primal_ = primal.get();
    plane_ = std::move(primal);
  } else {
    Vector weights = start_.weights;
    weights.push_back(0);
    Vector products(task_.rows.size());
    design.multiply(task_.rows, weights.data(), 1, products.data());
    plane_ = std::make_unique<DualPlane>(
        std::move(products), ops.dot(weights.data(), weights.data(), weights.size()), *kernel, ops);
  }
  output_.summary.reason = StopReason::iteration_limit;
  if (options.rule == Rule::pla) votes_.resize(task_.rows.size());
  if (options.variant == Variant::averaged) lagged_ = votes_;
  if (options.variant == Variant::pocket) {
    positions_ = first_indices(task_.rows.size());
    consider_for_pocket();
  }
}

void Walker::visit(Index position, const Row& x) {
  const double target = task_.targets[position];
  const double weight = task_.costs[position];
  const double value = plane_->product(position, x) + bias_;
  if (!std::isfinite(value * value)) {
    throw DataError(message("the fit diverged: the weights overflow with eta = ", *options_.eta,
                            ". Lower eta, or scale the features"));
  }
  double step = *options_.eta * weight;
  if (options_.rule == Rule::lms) {
    pass_loss_ += weight * (target - value) * (target - value) / 2;
    const double square =
        options_.variant == Variant::normalized ? plane_->square_of(position, x) + constant_ : 1;
    step *= square > 0 ? (target - value) / square : 0;
  } else {
    pass_loss_ += std::max(0.0, -target * value);  // Unweighted, as in scikit-learn.
    step = is_mistake(position, x, value) ? step * target : 0;
  }
  pass_weight_ += options_.rule == Rule::lms ? weight : 1;
  if (shrinking_.l2 > 0) {
    const double left = std::max(0.0, 1 - shrinking_.l2);
    plane_->scale(left);
    scale_votes(left);
  }
  if (step != 0) correct(position, x, step);
  if (shrinking_.l1 > 0) primal_->shrink(shrinking_.l1, x);
  ++visits_;
}

void Walker::correct(Index position, const Row& x, double step) {
  const bool sparing = task_.rows.size() > most_rows_for_exact_pocket;
  if (options_.variant == Variant::pocket && sparing && visits_ - last_mistake_ > longest_run_) {
    longest_run_ = visits_ - last_mistake_;
    consider_for_pocket();
  }
  last_mistake_ = visits_;
  plane_->add(position, x, step);
  bias_ += step * constant_;
  ++output_.updates;
  if (!votes_.empty()) votes_[position] += step / vote_scale_;
  if (options_.rule == Rule::pla) follow(position, x, step);
  if (options_.variant == Variant::pocket && !sparing) consider_for_pocket();
}

// The two forms round differently. So that they still take one path, a sample that is on the plane
// but for rounding is a mistake in both.
bool Walker::is_mistake(Index position, const Row& x, double value) const {
  const double margin = task_.targets[position] * value;
  if (margin <= 0 || margin > slack_ * longest_) return margin <= 0;
  return margin <= slack_ * std::sqrt(std::abs(plane_->square_of(position, x)) + constant_);
}

void Walker::follow(Index position, const Row& x, double step) {
  const double square = std::abs(plane_->square_of(position, x));
  longest_ = std::max(longest_, std::sqrt(square + constant_));
  reach_ = std::max(reach_, std::abs(step) * std::sqrt(square + constant_));
  slack_ = 1e-14 * reach_ * std::sqrt(static_cast<double>(output_.updates));
  if (!lagged_.empty()) lagged_[position] += step * static_cast<double>(visits_);

  const double own = options_.variant == Variant::normalized ? plane_->own_square() : 0;
  const double factor = own > 1e-12 * step * step * square && own > 0 ? 1 / std::sqrt(own) : 1;
  if (factor != 1) normalise(factor);
  if (options_.record) record(position, x, step, factor);
}

void Walker::normalise(double factor) {
  plane_->scale(factor);
  bias_ *= factor;
  start_share_ *= factor;
  reach_ *= factor;
  slack_ *= factor;
  scale_votes(factor);
}

void Walker::scale_votes(double factor) {
  vote_scale_ *= factor;
  if (vote_scale_ > 1e-100 && vote_scale_ < 1e100) return;
  for (double& vote : votes_) vote *= vote_scale_;
  vote_scale_ = 1;
}

void Walker::record(Index position, const Row& x, double step, double factor) {
  Vector& path = output_.path;
  output_.updated_rows.push_back(task_.rows[position]);
  if (output_.updated_rows.size() + path.size() > most_recorded_numbers) {
    throw DataError(message("recording every update takes over the limit of ",
                            most_recorded_numbers, " numbers; allow fewer passes"));
  }
  if (options_.kernel.type != KernelType::linear) return;
  const std::size_t width = design_.width();
  const std::size_t first = path.size();
  path.resize(first + width + 1, bias_);
  std::copy_n(first == 0 ? start_.weights.data() : &path[first - width - 1], width, &path[first]);
  design_.ops().add_row(step, x, &path[first]);
  for (std::size_t j = 0; j < width; ++j) path[first + j] *= factor;
}

/// The weight of the rows on the wrong side, counted no further than `enough`.
double Walker::weigh_mistakes(Indices positions, double enough) const {
  RowTable::Scratch scratch;
  double mistakes = 0;
  for (std::size_t at = 0; at < positions.size() && mistakes < enough; ++at) {
    design_.executor().checkpoint_at(at + 1000);
    const Index i = positions[at];
    const Row x = primal_ != nullptr ? design_.table().row(task_.rows[i], scratch) : Row();
    mistakes += is_mistake(i, x, plane_->product(i, x) + bias_) ? task_.costs[i] : 0;
  }
  return mistakes;
}

void Walker::consider_for_pocket() {
  const double mistakes = weigh_mistakes(positions_, pocket_mistakes_);
  if (mistakes >= pocket_mistakes_) return;
  pocket_mistakes_ = mistakes;
  pocket_ = votes_;
}

void Walker::end_pass(Indices held_out) {
  if (options_.variant == Variant::pocket) consider_for_pocket();
  FitSummary& summary = output_.summary;
  ++summary.iterations;
  summary.objective = pass_weight_ > 0 ? pass_loss_ / pass_weight_ : 0;
  pass_loss_ = pass_weight_ = 0;
  double loss = summary.objective;
  if (!held_out.empty()) {
    const Vector costs = gather(task_.costs, held_out);
    loss = weigh_mistakes(held_out, HUGE_VAL) / std::reduce(costs.begin(), costs.end());
  }
  const bool regresses = options_.rule == Rule::lms;
  const bool gains = !options_.tol || loss <= best_loss_ - *options_.tol * (regresses ? loss : 1);
  idle_passes_ = gains ? 0 : idle_passes_ + 1;
  best_loss_ = std::min(best_loss_, loss);

  const bool still = std::exchange(updates_before_pass_, output_.updates) == output_.updates;
  const bool stalled = idle_passes_ >= options_.patience;
  if (stalled || (still && options_.penalty == Penalty::none)) {
    summary.reason = still || regresses ? StopReason::converged : StopReason::stalled;
    walking_ = false;
  }
}

Walker::Votes Walker::kept_votes() const {
  Votes kept{options_.variant == Variant::pocket ? pocket_ : votes_, start_share_};
  for (double& vote : kept.votes) vote *= vote_scale_;
  design_.ops().add_scaled(-1 / static_cast<double>(visits_), lagged_.data(), kept.votes.data(),
                           lagged_.size());
  return kept;
}

Fitted Walker::result() const {
  Fitted fitted;
  fitted.output = output_;
  fitted.output.bias = bias_;
  const Votes kept = kept_votes();
  if (options_.rule == Rule::pla) fitted.output.votes.resize(design_.table().rows());
  if (keeps_pulls_) fitted.pulls.resize(design_.table().rows());
  for (std::size_t i = 0; i < kept.votes.size(); ++i) {
    if (options_.rule == Rule::pla) fitted.output.votes[task_.rows[i]] = std::abs(kept.votes[i]);
    if (keeps_pulls_) fitted.pulls[task_.rows[i]] = kept.votes[i];
  }

  const bool is_last =
      options_.variant == Variant::plain || options_.variant == Variant::normalized;
  if (!is_last) {
    fitted.output.bias =
        start_.bias + constant_ * std::reduce(kept.votes.begin(), kept.votes.end());
  }
  if (options_.kernel.type != KernelType::linear) {
    fitted.weights = kept.votes;
  } else if (primal_ != nullptr && is_last) {
    fitted.weights = primal_->weights();
  } else {
    fitted.weights = design_.accumulate(task_.rows, kept.votes.data(), 1);
    fitted.weights.pop_back();
    design_.ops().add_scaled(kept.start_share, start_.weights.data(), fitted.weights.data(),
                             design_.width());
  }
  return fitted;
}

}  // namespace margent
