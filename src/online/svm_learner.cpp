#include "online/svm_learner.hpp"

#include "online/election.hpp"

namespace margent {

ScalerOptions scaler_options_for(const OnlineOptions& options) {
  // Over fewer samples than this, a spread is mostly noise, and epochs would never stop.
  constexpr std::size_t least_horizon = 1000;
  return {.standardise = options.scale,
          .likeness = {options.kernel},
          .horizon = std::max(options.window, least_horizon)};
}

SvmLearner::SvmLearner(const OnlineOptions& options, const ScalerOptions& scaling,
                       std::size_t spare, const Shape& shape, const PortableOps& ops)
    : options_(options),
      ops_(ops),
      memory_(options.window, spare, options.max_age, shape),
      scaler_(scaling, shape.dense) {
  const Metric metric(scaling.likeness, shape.dense, scaler_.first_factor(), ops);
  roles_[0] = &engines_[0].emplace(memory_, options, metric);
  if (scaler_.is_needed()) roles_[1] = &engines_[1].emplace(memory_, options, metric);
  reshape(shape);
}

void SvmLearner::reshape(const Shape& shape) {
  memory_.reshape(shape);
  scaler_.widen(shape.dense);
  for (std::optional<Engine>& engine : engines_) {
    if (engine) engine->reshape(shape, scaler_.first_factor());
  }
  wanted_ = live().metric().scales;
  votes_.resize(shape.classes);
  present_.reserve(shape.classes);
}

void SvmLearner::add_class() {
  for (std::optional<Engine>& engine : engines_) {
    if (engine) engine->solver().add_class();
  }
}

double SvmLearner::weight_at_age(double age) const {
  return options_.half_life ? ops_.exp2(-age / *options_.half_life) : 1;
}

/// After a hundred half-lives a sample counts for nothing, which keeps subnormals out of the sums.
double SvmLearner::least_bound() const { return options_.c * 0x1p-100; }

void SvmLearner::advance(double now, Work& work) {
  const double elapsed = now - std::exchange(now_, now);
  memory_.expire(now);
  if (!options_.half_life || !(elapsed > 0)) return;
  for (Engine* engine : running()) {
    engine->solver().fade(weight_at_age(elapsed), least_bound(), work);
  }
}

void SvmLearner::turn_back(double from, double to) { memory_.redate(from, now_ = to); }

void SvmLearner::learn(const Record& record, const Point& x, Work& work) {
  if (!memory_.make_way(record.date, now_)) return;
  if (!memory_.has_free_slot()) retire_one(work);
  const Index slot = memory_.insert(record, x);
  const double bound = options_.c * weight_at_age(now_ - record.date);
  for (Engine* engine : running()) engine->admit(slot, x, bound < least_bound() ? 0 : bound, work);

  if (!scaler_.is_needed()) return;
  scaler_.observe(x, work);
  // Until work is spent on a scaling, a better one can replace it for nothing.
  if (rescaling_ && epoch_age_ > 0) return;
  if (!scaler_.proposes(running().back()->metric().scales, wanted_, work)) return;
  if (rescaling_) next().clear();
  std::swap(next().metric().scales, wanted_);
  next().solver().start_from(live().solver(), work);
  rescaling_ = true;
  epoch_age_ = 0;
}

void SvmLearner::forget(SampleId id) {
  if (const std::optional<Index> slot = memory_.slot_of(id)) memory_.dismiss(*slot);
}

void SvmLearner::retire_one(Work& work) {
  for (Engine* engine : running()) engine->retire(memory_.leaving().back(), work);
  memory_.release();
}

void SvmLearner::work(Work& work, bool pace_epochs) {
  if (!work.remains()) return;
  // Two at the least, so that removals outpace arrivals under any allowance.
  for (int done = 0; !memory_.leaving().empty() && (done < 2 || work.remains()); ++done) {
    retire_one(work);
  }
  if (!work.remains()) return;
  // If one task of the live engine overdraws the whole allowance, the engines take turns.
  if (!std::exchange(next_is_owed_, false)) {
    const std::uint64_t before = work.spent();
    work.lend(rescaling_ ? work.all_but_a_third() : work.left(),
              [&](Work& part) { live().work(part); });
    usual_work_ += (static_cast<double>(work.spent() - before) - usual_work_) / 64;
    next_is_owed_ = rescaling_ && !work.remains();
  }
  if (!rescaling_ || !work.remains()) return;
  prepare_next(work, pace_epochs);
  live().work(work);
}

// The next engine must outpace the changes that it too receives, so its share grows until it does.
void SvmLearner::prepare_next(Work& work, bool pace_epochs) {
  constexpr double least_share = 100'000;
  const double share = (least_share + usual_work_) * (1 + static_cast<double>(epoch_age_++) / 64);
  work.lend(pace_epochs ? static_cast<std::uint64_t>(std::min(share, 1e18)) : Work::unlimited,
            [&](Work& part) { next().work(part); });
  if (next().backlog() > 0) {
    // If the allowance never lets either engine finish, the next takes over once it is no worse.
    // The machine that has waited longest stands for them all, which may be hundreds.
    if (live().solver().backlog() == 0 || epoch_age_ % 16 != 0) return;
    const Pair pair = next().solver().longest_waiting().value_or(Pair());
    work.spend(8 * cost::scattered * memory_.extent());
    if (next().solver().gap(pair) > 2 * live().solver().gap(pair)) return;
  }
  std::swap(roles_[0], roles_[1]);
  next().clear();
  rescaling_ = false;
  ++epochs_;
}

void SvmLearner::report(OnlineStatus& status) const {
  status.backlog += memory_.leaving().size() + live().backlog();
  status.epochs += epochs_;
  status.rescaling |= rescaling_;
}

std::size_t SvmLearner::elect(const Point& x, Indices groups) {
  live().look_at(x);
  return margent::elect(std::span(votes_).first(groups.size()),
                        [&](std::size_t a, std::size_t b) { return value(groups[a], groups[b]); });
}

void SvmLearner::score(const Point& x, Indices groups, std::span<double> scores) {
  live().look_at(x);
  if (scores.size() == 2) {
    scores[1] = value(groups[0], groups[1]);
    scores[0] = -scores[1];
    return;
  }
  score_votes(scores, std::span(votes_).first(groups.size()),
              [&](std::size_t /*machine*/, std::size_t a, std::size_t b) {
                return value(groups[a], groups[b]);
              });
}

void SvmLearner::account(const Point& x, Index group, std::optional<Index> rival,
                         const Ledger& ledger) {
  live().look_at(x);
  live().account(Pair::of(group, *rival), ledger.times(*rival < group ? 1 : -1));
}

Index SvmLearner::find_champion() const {
  if (present_.size() == 2) return present_[0];
  return present_[champion_of(present_.size(), [&](std::size_t a, std::size_t b) {
    return value(present_[a], present_[b]);
  })];
}

void SvmLearner::margins(const Point& x, Indices groups, std::span<double> out) {
  memory_.list_held(groups, present_);
  if (present_.size() < 2) {
    if (!present_.empty()) out[present_[0]] = 1;
    return;
  }
  live().look_at(x);
  const Index champion = find_champion();
  double closest = -HUGE_VAL;
  for (const Index rival : present_) {
    if (rival != champion) closest = std::max(closest, out[rival] = value(champion, rival));
  }
  out[champion] = -closest;
}

void SvmLearner::account_for_margin(const Point& x, Indices groups, Index group,
                                    const Ledger& ledger) {
  memory_.list_held(groups, present_);
  if (!std::ranges::contains(present_, group)) return ledger.add_bias(-1);
  if (present_.size() == 1) return ledger.add_bias(1);
  live().look_at(x);
  Index rival = find_champion();
  if (rival == group) {
    std::erase(present_, group);
    rival = std::ranges::max(present_, {}, [&](Index other) { return value(group, other); });
  }
  account(x, group, rival, ledger.times(1 / std::max(1.0, std::abs(value(rival, group)))));
}

void SvmLearner::transfer(Archive& archive, const Shape& shape, std::size_t classes) {
  archive(now_, rescaling_, next_is_owed_, epochs_, epoch_age_, usual_work_);
  archive.require(usual_work_ >= 0 && (rescaling_ ? scaler_.is_needed() : !next_is_owed_));
  memory_.transfer(archive, shape, classes);
  scaler_.transfer(archive);
  for (Engine* engine : roles_) {
    if (engine != nullptr && archive.ok()) {
      engine->transfer(archive, std::max<std::size_t>(classes, 2), engine == &live() || rescaling_);
    }
  }
}

}  // namespace margent
