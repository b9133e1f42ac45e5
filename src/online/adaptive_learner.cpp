#include "online/adaptive_learner.hpp"

#include <ranges>

namespace margent {
namespace {

struct Recipe {
  std::size_t window;
  std::size_t period;
  double c;
  double sharpness;
  bool absolute;
  std::optional<double> recency;
};

// Absolute differences suit features with heavy tails, and squares suit smooth boundaries. One
// sample hardly moves a long window's model, so that is solved less often. Each window and its
// period add up to a whole number of panels.
constexpr std::array recipes{
    Recipe{
        .window = 63, .period = 1, .c = 100, .sharpness = 0.25, .absolute = true, .recency = 200},
    Recipe{
        .window = 240, .period = 16, .c = 10, .sharpness = 0.5, .absolute = true, .recency = 600},
    Recipe{
        .window = 960, .period = 64, .c = 3, .sharpness = 0.25, .absolute = false, .recency = {}}};

/// Only a margin's rough size counts in the vote, so the members need not be solved closely.
constexpr double member_tol = 0.5;

/// Absolute differences are capped, so their scaling can suit the bulk and leave the tails out.
constexpr double absolute_fence = 4;

constexpr std::size_t longest_recall = 4095;
constexpr std::size_t recall_neighbors = 8;

/// One linear classifier follows every sample, and the other takes about fifty to turn.
constexpr double steady_boldness = 0.02;

/// After the SVMs vote the two linear classifiers, the neighbours, the nearest sample, the nearest
/// recent one, and the last label.
constexpr std::size_t voters = recipes.size() + 6;

/// Distances tell less, and cost more, the more features there are.
std::size_t recall_for(const Shape& shape) {
  constexpr std::size_t most_values = 32 * longest_recall;
  return std::clamp<std::size_t>(most_values / std::max<std::size_t>(shape.features, 1), 1023,
                                 longest_recall);
}

}  // namespace

AdaptiveLearner::AdaptiveLearner(const Shape& shape, const PortableOps& ops)
    : engines_(recipes.size()),
      recall_({.window = longest_recall, .neighbors = recall_neighbors},
              {.likeness = {.kernel = {.gamma = 1}, .absolute = true},
               .horizon = longest_recall,
               .fence = absolute_fence},
              shape, ops),
      linears_{LinearVoter(HUGE_VAL), LinearVoter(steady_boldness)},
      committee_(voters, ops),
      box_(voters + Committee::panels) {
  for (const Recipe& recipe : recipes) {
    const OnlineOptions options{.window = recipe.window, .c = recipe.c, .tol = member_tol};
    ScalerOptions scaling = scaler_options_for(options);
    scaling.sharpness = recipe.sharpness;
    scaling.likeness.absolute = recipe.absolute;
    if (recipe.absolute) scaling.fence = absolute_fence;
    scaling.likeness.recency = recipe.recency;
    members_.push_back(
        {std::make_unique<SvmLearner>(options, scaling, recipe.period, shape, ops), recipe.period});
  }
  reshape(shape);
}

void AdaptiveLearner::reshape(const Shape& shape) {
  for (Member& member : members_) member.svm->reshape(shape);
  recall_.reshape(shape);
  for (LinearVoter& linear : linears_) linear.reshape(shape);
  recall_.shorten(recall_for(shape));
  committee_.reserve(shape.classes);
  box_.reserve(shape.classes);
  present_.reserve(shape.classes);
  ballot_.resize((voters + Committee::panels) * shape.classes);
  scores_.resize(shape.classes);
}

void AdaptiveLearner::add_class() {
  for (Member& member : members_) member.svm->add_class();
}

void AdaptiveLearner::advance(double now, Work& work) {
  for (Member& member : members_) member.svm->advance(now, work);
  recall_.advance(now, work);
}

void AdaptiveLearner::turn_back(double from, double to) {
  for (Member& member : members_) member.svm->turn_back(from, to);
  recall_.turn_back(from, to);
}

void AdaptiveLearner::learn(const Record& record, const Point& x, Work& work) {
  const bool predicted = box_.take(x, ballot_);
  list_present();
  if (present_.size() > 1 && memory().held_of(record.group) > 0) {
    if (!predicted) consult(x);
    committee_.learn(ballot_, present_, record.group);
    work.spend(4 * cost::scattered * voters * present_.size());
  }
  for (Member& member : members_) {
    member.svm->learn(record, x, work);
    // While it has few samples, each one matters.
    member.waiting += member.svm->memory().held().size() < 8 * member.period ? member.period : 1;
  }
  for (LinearVoter& linear : linears_) linear.learn(x, metric().scales, present_, record.group);
  work.spend(4 * linears_.size() * (x.dense.size() + x.tail.size()) *
             (scores_.size() + cost::scattered));
  recall_.learn(record, x, work);
}

void AdaptiveLearner::forget(SampleId id) {
  for (Member& member : members_) {
    member.svm->forget(id);
    member.waiting += member.period;
  }
  recall_.forget(id);
}

void AdaptiveLearner::work(Work& work, bool pace_epochs) {
  for (Member& member : members_) {
    if (!member.is_due()) continue;
    member.svm->work(work, pace_epochs);
    OnlineStatus status;
    member.svm->report(status);
    if (status.backlog == 0 && !status.rescaling) member.waiting = 0;
  }
}

void AdaptiveLearner::report(OnlineStatus& status) const {
  for (const Member& member : members_) {
    // No step can do the work of a member that is not due.
    OnlineStatus with_member = status;
    member.svm->report(with_member);
    if (member.is_due()) status = with_member;
    status.epochs = with_member.epochs;
  }
}

std::span<Engine* const> AdaptiveLearner::engines() const {
  for (std::size_t i = 0; i < members_.size(); ++i) engines_[i] = members_[i].svm->engines()[0];
  return engines_;
}

void AdaptiveLearner::list_present() {
  memory().list_held(std::views::iota(Index{0}, static_cast<Index>(scores_.size())), present_);
}

template <class Visit>
void AdaptiveLearner::for_each_recalled(const Point& x, Visit visit) {
  std::size_t voter = members_.size() + linears_.size();
  const KnnLearner::Neighborhood near = recall_.find_nearest(x);
  for (const KnnLearner::Neighbor& neighbor : near.nearest) {
    visit(voter, memory().record(neighbor.slot), 2.0 / static_cast<double>(near.nearest.size()));
  }
  for (const Index slot : {near.nearest[0].slot, near.nearest_recent, memory().held().back()}) {
    visit(++voter, memory().record(slot), 2.0);
  }
}

void AdaptiveLearner::consult(const Point& x) {
  std::ranges::fill(ballot_, -1);
  std::size_t voter = 0;
  for (Member& member : members_) member.svm->margins(x, present_, margins_of(voter++));
  for (LinearVoter& linear : linears_) {
    if (present_.size() > 1) linear.margins(x, metric().scales, present_, margins_of(voter));
    ++voter;
  }

  for_each_recalled(x, [&](std::size_t recaller, const Record& sample, double rise) {
    margins_of(recaller)[sample.group] += rise;
  });
  for (double& margin : ballot_) margin = std::clamp(margin, -1.0, 1.0);
  committee_.deliberate(ballot_);
  // Rounded as the ballot box does, so that a prediction just before its label changes nothing.
  for (double& value : ballot_) value = static_cast<float>(value);
}

void AdaptiveLearner::score(const Point& x, Indices groups, std::span<double> scores) {
  list_present();
  consult(x);
  const std::span<const double> verdict = committee_.verdict(ballot_);
  for (std::size_t i = 0; i < groups.size(); ++i) scores[i] = verdict[groups[i]];
  oppose_if_two(scores);
}

// The linear voters keep no samples, so their part is left out.
void AdaptiveLearner::account(const Point& x, Index group, std::optional<Index> rival,
                              const Ledger& ledger) {
  if (rival) account(x, *rival, {}, ledger.times(-1));
  list_present();
  const std::span<const double> weights = committee_.weights();
  for (std::size_t i = 0; i < members_.size(); ++i) {
    members_[i].svm->account_for_margin(x, present_, group, ledger.times(weights[i]));
  }
  for (const double weight : weights.subspan(members_.size() + linears_.size())) {
    ledger.add_bias(-weight);
  }
  for_each_recalled(x, [&](std::size_t voter, const Record& sample, double rise) {
    if (sample.group == group) ledger.add(sample, weights[voter] * rise);
  });
}

std::size_t AdaptiveLearner::elect(const Point& x, Indices groups) {
  const std::span scores = std::span(scores_).first(groups.size());
  score(x, groups, scores);
  return std::ranges::max_element(scores) - scores.begin();
}

void AdaptiveLearner::transfer(Archive& archive, const Shape& shape, std::size_t classes) {
  for (Member& member : members_) {
    archive.bounded(member.waiting, UINT64_MAX);
    if (archive.ok()) member.svm->transfer(archive, shape, classes);
  }
  if (archive.ok()) recall_.transfer(archive, shape, classes);
  for (LinearVoter& linear : linears_) linear.transfer(archive);
  committee_.transfer(archive);
  box_.transfer(archive);
}

}  // namespace margent
