#include "online/core.hpp"

#include "data/validation.hpp"
#include "online/adaptive_learner.hpp"
#include "online/knn_learner.hpp"
#include "online/svm_learner.hpp"

namespace margent {
namespace {

std::unique_ptr<Learner> make_learner(const OnlineOptions& options, const Shape& shape,
                                      const PortableOps& ops) {
  if (options.type == OnlineType::adaptive) return std::make_unique<AdaptiveLearner>(shape, ops);
  if (options.type == OnlineType::knn) {
    ScalerOptions scaling = scaler_options_for(options);
    scaling.likeness.kernel.gamma = 1;
    return std::make_unique<KnnLearner>(options, scaling, shape, ops);
  }
  return std::make_unique<SvmLearner>(options, scaler_options_for(options), 1, shape, ops);
}

}  // namespace

using Core = OnlineLearner::Core;

Core::Core(const OnlineOptions& options, const Shape& shape, const PortableOps& ops)
    : options_(options) {
  options.validate();
  check_shape(options, shape);
  learner_ = make_learner(options, shape, ops);
  reshape(shape);
}

void Core::reshape(const Shape& shape) {
  check_shape(options_, shape);
  learner_->reshape(shape);
  labels_.reserve(shape.classes);
  groups_.reserve(shape.classes);
  present_.reserve(shape.classes);
  scores_.resize(shape.classes);
  decisions_.resize(shape.classes);
  point_.dense.resize(shape.dense);
  shape_ = shape;
}

Fault Core::take(const Row& x) {
  const std::size_t entries = x.values.size();
  if (x.dense && entries != shape_.features) return Fault::width;
  for (std::size_t entry = 0; !x.dense && entry < entries; ++entry) {
    if (x.column(entry) >= shape_.features) return Fault::width;
    if (entry > 0 && x.column(entry) <= x.column(entry - 1)) return Fault::width;
  }
  if (!std::ranges::all_of(x.values, is_usable)) return Fault::feature;
  point_.assign(x);
  point_.serial = static_cast<double>(next_id_);
  return learner_->metric().overflows(point_) ? Fault::kernel_overflow : Fault::none;
}

Fault Core::check_date(double date) { return is_usable(date) ? Fault::none : Fault::date; }

Fault Core::check(double y, std::optional<double> date) const {
  if (!is_usable(y)) return Fault::target;
  if (date && check_date(*date) != Fault::none) return Fault::date;
  if (is_regression()) return Fault::none;
  if (y != std::floor(y) || std::abs(y) > 0x1p53) return Fault::label;
  const bool has_room = labels_.size() < shape_.classes || std::ranges::binary_search(labels_, y);
  return has_room ? Fault::none : Fault::classes;
}

Index Core::group_of(double label) {
  const auto place = std::ranges::lower_bound(labels_, label) - labels_.begin();
  if (labels_.begin() + place == labels_.end() || labels_[place] != label) {
    if (labels_.size() >= 2) learner_->add_class();
    groups_.insert(groups_.begin() + place, static_cast<Index>(labels_.size()));
    labels_.insert(labels_.begin() + place, label + 0.0);
  }
  return groups_[place];
}

template <class Change>
void Core::update(Change change) {
  Work work(options_.update_work.value_or(Work::unlimited));
  change(work);
  // However dear the change itself was, the solution gets half of the allowance.
  Work rest(std::max(work.left(), options_.update_work.value_or(0) / 2));
  learner_->work(rest, true);
  work_spent_ += work.spent() + rest.spent();
}

void Core::move_clock(double time, bool given) {
  // A count of samples says nothing about the caller's own time, which must not start in the past.
  if (given && !clock_is_set_ && now_ && time < *now_) {
    learner_->turn_back(*now_, time);
    now_ = time;
  }
  clock_is_set_ |= given;
  now_ = std::max(now_.value_or(time), time);
}

SampleId Core::learn(double y, std::optional<double> date) {
  const double stamp = date.value_or(now_ ? *now_ + (clock_is_set_ ? 0 : 1) : 0);
  move_clock(stamp, date.has_value());
  const Record record{next_id_, stamp, y, is_regression() ? 0 : group_of(y)};
  update([&](Work& work) {
    learner_->advance(*now_, work);
    learner_->learn(record, point_, work);
  });
  return next_id_++;
}

void Core::forget(SampleId id) {
  update([&](Work& /*work*/) { learner_->forget(id); });
}

void Core::advance(double time) {
  move_clock(time, true);
  update([&](Work& work) { learner_->advance(*now_, work); });
}

bool Core::step(std::uint64_t operations) {
  Work work(operations);
  learner_->work(work, false);
  work_spent_ += work.spent();
  const OnlineStatus now = status();
  return now.backlog > 0 || now.rescaling;
}

OnlineStatus Core::status() const {
  OnlineStatus status{.samples = learner_->memory().held().size(),
                      .learned = next_id_,
                      .time = now_.value_or(0),
                      .dated = clock_is_set_,
                      .work = work_spent_};
  learner_->report(status);
  return status;
}

void Core::list_present() { learner_->memory().list_held(groups_, present_); }

double Core::predict(bool label_follows) {
  if (is_regression()) return decision_values()[0];
  list_present();
  const Index winner = present_[learner_->elect(point_, present_)];
  if (label_follows) learner_->expect_label(point_);
  return labels_[std::ranges::find(groups_, winner) - groups_.begin()];
}

std::span<const double> Core::decision_values() {
  if (is_regression()) {
    learner_->score(point_, std::array<Index, 2>{0, 1}, scores_);
    return {&scores_[1], 1};
  }
  list_present();
  const std::span scores = std::span(scores_).first(present_.size());
  if (present_.size() == 1) {
    scores[0] = 1;
  } else {
    learner_->score(point_, present_, scores);
  }
  // A class with no sample scores below all that have one.
  const double absent = std::min(0.0, *std::ranges::min_element(scores)) - 1;
  std::size_t next = 0;
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    const bool present = next < present_.size() && present_[next] == groups_[i];
    decisions_[i] = present ? scores[next++] : absent;
  }
  if (groups_.size() > 2) return std::span(decisions_).first(groups_.size());
  return {&decisions_[groups_.size() - 1], 1};
}

void Core::transfer(Archive& archive) {
  archive(now_, clock_is_set_, next_id_, work_spent_);
  archive.list(labels_, shape_.classes);
  archive.list(groups_, shape_.classes, labels_.size());
  archive.require(groups_.size() == labels_.size() && (labels_.empty() || !is_regression()));
  for (std::size_t i = 0; i < groups_.size() && archive.is_reading() && archive.ok(); ++i) {
    archive.require(std::ranges::count(groups_, i) == 1 && (i == 0 || labels_[i - 1] < labels_[i]));
  }
  if (archive.ok()) learner_->transfer(archive, shape_, is_regression() ? 1 : labels_.size());
}

}  // namespace margent
