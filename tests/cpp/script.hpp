// Seeded sequences of changes for the online learners, and a plain model of what they must hold.
// Every value is a whole number over a power of two, so a script is the same on every machine.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <margent/margent.hpp>
#include <optional>
#include <vector>

namespace margent::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits();
  std::size_t below(std::size_t limit) { return bits() % limit; }
  /// From -reach to reach.
  std::int64_t within(std::int64_t reach);
  bool chance(std::size_t percent) { return below(100) < percent; }
  /// `count` values from -1 to 1.
  std::vector<double> point(std::size_t count);

 private:
  std::uint64_t state_;
};

/// What a script is made of. Chances are in percent.
struct Traffic {
  std::size_t features = 3;
  std::size_t classes = 2;  ///< Not used for regression.
  /// The chance that a label is drawn at random.
  std::size_t noise = 10;
  /// The chance that a sample has the features of one that is held, under any label.
  std::size_t repeats = 10;
  std::size_t forgets = 15;
  /// Give dates, a third of them in the past, and sometimes move the clock alone.
  bool dated = true;
  /// If not 0, after this many samples another run of classes, maybe just one, takes over.
  std::size_t class_phase = 0;
  /// If not 0, after this many samples the last feature changes its unit, which calls for an epoch.
  std::size_t unit_phase = 0;
  /// If not 0, each sample reveals this many more features, and has values for only a few.
  std::size_t growth = 0;
  std::int64_t offset = 0;  ///< Added to every feature.
};

struct Event {
  enum class Kind { learn, forget, advance };

  Kind kind = Kind::learn;
  std::vector<double> x = {};
  double y = 0;
  std::optional<double> date = {};
  SampleId id = 0;
};

/// Widens the learner if the sample needs that, and then gives it as a sparse row.
void play(const Event& event, OnlineLearner& learner);

class Script {
 public:
  Script(const OnlineOptions& options, const Traffic& traffic, std::uint64_t seed)
      : options_(options), traffic_(traffic), dice_(seed), features_(traffic.features) {}

  Event next();
  std::vector<Event> take(std::size_t count);
  /// Features like those of the next sample.
  std::vector<double> probe();

  /// The samples that the rules of the memory leave, by date and then by id.
  [[nodiscard]] const std::vector<Event>& held() const { return held_; }
  [[nodiscard]] double time() const { return time_.value_or(0); }

 private:
  Event sample();
  double label_of(std::int64_t signal);
  void move_clock(double time);

  OnlineOptions options_;
  Traffic traffic_;
  Dice dice_;
  std::size_t features_;
  std::vector<Event> held_;
  std::optional<double> time_;
  SampleId learned_ = 0;
  std::size_t first_class_ = 0;
  std::size_t class_run_ = 0;
};

}  // namespace margent::test
