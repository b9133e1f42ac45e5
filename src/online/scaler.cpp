#include "online/scaler.hpp"

namespace margent {
namespace {

/// A feature that varies less counts as constant, so that no scaled value can overflow.
constexpr double least_variance = 1e-96;

/// The statistics start afresh at this many samples, and then at four times as many each time, so
/// that a wild value among the first few, when nothing showed it to be wild, soon drops out.
constexpr double first_generation = 32;
/// Fewer samples say too little about what is wild.
constexpr double least_for_fence = 16;

double squared(double x) { return x * x; }

/// 0 if two positive numbers are equal, and 1 if either is nothing beside the other.
double mismatch(double a, double b) { return a == b ? 0 : squared((a - b) / (a + b)); }

}  // namespace

void Scaler::Generation::clear() {
  samples = tail_squares = tail_entries = 0;
  for (auto* array : {&means, &deviations, &non_zeros}) std::fill(array->begin(), array->end(), 0);
}

Scaler::Scaler(const ScalerOptions& options, std::size_t width) : options_(options) {
  widen(width);
}

// The linear kernel needs only a shift, which changes no result but keeps its values small.
bool Scaler::is_needed() const {
  const Kernel& kernel = options_.likeness.kernel;
  return options_.standardise || !kernel.gamma || kernel.type == KernelType::linear;
}

void Scaler::widen(std::size_t width) {
  for (Generation* generation : {&older_, &newer_}) {
    generation->means.resize(width);
    generation->deviations.resize(width);
    generation->non_zeros.resize(width);
  }
}

// The value, moved to within the fence. One glitch, or a code such as -999 now and then, would
// otherwise inflate the spread until the feature counted for nothing.
double Scaler::tamed(std::size_t feature, double value) const {
  if (total(&Generation::samples) < least_for_fence) return value;
  const Spread spread = spread_of(feature);
  if (!(spread.variance > least_variance)) return value;
  const double reach = squared(options_.fence) * spread.variance / commonness_of(feature);
  if (squared(value - spread.mean) <= reach) return value;
  return spread.mean + std::copysign(std::sqrt(reach), value - spread.mean);
}

void Scaler::observe(const Point& x, Work& work) {
  if (newer_.samples >= std::min(std::max(first_generation, 4 * older_.samples),
                                 static_cast<double>(options_.horizon))) {
    std::swap(older_, newer_);
    newer_.clear();
  }
  const double share = 1 / (newer_.samples + 1);
  for (std::size_t feature = 0; feature < x.dense.size(); ++feature) {
    const double value = tamed(feature, x.dense[feature]);
    const double surprise = value - newer_.means[feature];
    newer_.means[feature] += surprise * share;
    newer_.deviations[feature] += surprise * (value - newer_.means[feature]);
    newer_.non_zeros[feature] += x.dense[feature] != 0 ? 1 : 0;
  }
  const auto entries = static_cast<double>(x.tail.size());
  const double usual =
      total(&Generation::tail_squares) / std::max(1.0, total(&Generation::tail_entries));
  const double most = usual > least_variance ? squared(options_.fence) * usual * entries : HUGE_VAL;
  newer_.tail_squares += std::min(sum_of_squares(x.tail), most);
  newer_.tail_entries += entries;
  ++newer_.samples;
  ++since_check_;
  work.spend(cost::scattered * (6 * x.dense.size() + x.tail.size()));
}

double Scaler::total(double Generation::* sum) const { return older_.*sum + newer_.*sum; }

Scaler::Spread Scaler::spread_of(std::size_t feature) const {
  const double samples = total(&Generation::samples);
  const double step = older_.means[feature] - newer_.means[feature];
  const double older_share = older_.samples / samples;
  return {newer_.means[feature] + step * older_share,
          (older_.deviations[feature] + newer_.deviations[feature]) / samples +
              step * step * older_share * (1 - older_share)};
}

// Dividing a feature that is mostly zero by its deviation would give a rare flag or word a huge
// weight. It is scaled as if it were non-zero half of the time.
double Scaler::commonness_of(std::size_t feature) const {
  const double density = std::min(
      0.5, (older_.non_zeros[feature] + newer_.non_zeros[feature]) / total(&Generation::samples));
  return 4 * density * (1 - density);
}

double Scaler::factor_for(std::size_t feature, const Spread& spread) const {
  if (!options_.standardise) return 1;
  return spread.variance > least_variance ? std::sqrt(commonness_of(feature) / spread.variance) : 0;
}

void Scaler::choose(Scales& wanted) const {
  const Kernel& kernel = options_.likeness.kernel;
  const bool shifts = options_.standardise || kernel.type == KernelType::linear;
  const double tail_squares = total(&Generation::tail_squares);
  wanted.tail_factor = first_factor();
  if (options_.standardise && tail_squares > least_variance) {
    wanted.tail_factor = std::sqrt(4 * total(&Generation::tail_entries) / tail_squares);
  }
  double variance = squared(wanted.tail_factor) * tail_squares / total(&Generation::samples);
  for (std::size_t feature = 0; feature < wanted.factors.size(); ++feature) {
    const Spread spread = spread_of(feature);
    wanted.shifts[feature] = shifts ? spread.mean : 0;
    wanted.factors[feature] = factor_for(feature, spread);
    variance += squared(wanted.factors[feature]) * spread.variance;
  }
  wanted.gamma =
      kernel.gamma.value_or(options_.sharpness / (variance > least_variance ? variance : 1));
}

// The mean mismatch of the features, each weighed by its part in a distance under either scaling.
double Scaler::drift(const Scales& in_force, const Scales& wanted) const {
  const KernelType type = options_.likeness.kernel.type;
  const double shift_weight = type == KernelType::rbf ? 0 : type == KernelType::linear ? 1e-4 : 0.1;
  double weights = 0;
  double sum = 0;
  const auto add = [&](double before, double after, double variance, double shift) {
    const double gain = squared(std::max(before, after));
    weights += gain * variance;
    sum += gain * (variance * mismatch(before, after) + shift_weight * squared(shift));
  };
  add(in_force.tail_factor, wanted.tail_factor,
      total(&Generation::tail_squares) / total(&Generation::samples), 0);
  for (std::size_t feature = 0; feature < wanted.factors.size(); ++feature) {
    add(in_force.factors[feature], wanted.factors[feature], spread_of(feature).variance,
        in_force.shifts[feature] - wanted.shifts[feature]);
  }
  if (!(weights > 0)) return 0;
  const bool has_gamma = type != KernelType::linear;
  return sum / weights +
         (has_gamma ? mismatch(std::sqrt(in_force.gamma), std::sqrt(wanted.gamma)) : 0);
}

bool Scaler::proposes(const Scales& in_force, Scales& wanted, Work& work) {
  if (since_check_ < std::clamp(total(&Generation::samples) / 8, 1.0, 32.0)) return false;
  since_check_ = 0;
  work.spend(20 * cost::scattered * wanted.factors.size());
  choose(wanted);
  return drift(in_force, wanted) > options_.tolerance;
}

void Scaler::transfer(Archive& archive) {
  for (Generation* generation : {&older_, &newer_}) {
    archive(generation->samples, generation->tail_squares, generation->tail_entries);
    archive.array(generation->means);
    archive.array(generation->deviations);
    archive.array(generation->non_zeros);
  }
  archive(since_check_);
}

}  // namespace margent
