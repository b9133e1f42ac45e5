// The dated samples that a learner holds, and the rules by which they leave.
#pragma once

#include <optional>
#include <vector>

#include "margent/online.hpp"
#include "online/points.hpp"

namespace margent {

/// The sizes that a learner's memory is laid out for.
struct Shape {
  std::size_t features = 0;
  std::size_t dense = 0;  ///< How many of the features come before the tail.
  std::size_t classes = 2;

  bool operator==(const Shape&) const = default;
};

/// What is known about a sample beside its features.
struct Record {
  SampleId id = 0;
  double date = 0;
  double target = 0;  ///< The label, or the value for regression.
  Index group = 0;    ///< The number of its class. All samples for regression have 0.
};

/// A sample that is no longer held keeps its slot, as leaving, until the learner has taken it out
/// of its model and releases it.
class Memory {
 public:
  /// With `spare` slots, samples can enter before those that they displace have left.
  Memory(std::size_t window, std::size_t spare, std::optional<double> max_age, const Shape& shape);

  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] std::size_t slots() const { return points_.slots(); }
  /// No slot from here on was ever used. A multiple of `point_padding`.
  [[nodiscard]] std::size_t extent() const { return round_up(used_, point_padding); }

  /// From the earliest date to the latest, and then by id.
  [[nodiscard]] Indices held() const { return held_; }
  [[nodiscard]] Indices leaving() const { return leaving_; }
  [[nodiscard]] const Record& record(Index slot) const { return records_[slot]; }
  [[nodiscard]] std::size_t held_of(Index group) const { return counts_[group]; }
  [[nodiscard]] std::optional<Index> slot_of(SampleId id) const;

  /// Lists those of the classes that have a sample held.
  template <class Groups>
  void list_held(const Groups& groups, std::vector<Index>& list) const {
    list.clear();
    for (const Index group : groups) {
      if (held_of(group) > 0) list.push_back(group);
    }
  }

  /// Sets the elements of the free slots, up to the extent.
  void fill_free(double* values, double value) const;

  /// Gives each sample the age at the time `to` that it has at the time `from`.
  void redate(double from, double to);
  /// Makes those leave that are too old at this time.
  void expire(double now);
  /// Makes the earliest leave if the window is full. Returns false, and changes nothing, if a
  /// sample of this date would be the one to go.
  bool make_way(double date, double now);
  void dismiss(Index slot);
  /// Lowers the window, which may make the earliest leave.
  void shorten(std::size_t window);

  [[nodiscard]] bool has_free_slot() const { return !free_.empty() || used_ < capacity_; }
  Index insert(const Record& record, const Point& point);
  /// Frees the slot of the last of those leaving.
  void release();

  void reshape(const Shape& shape);
  void transfer(Archive& archive, const Shape& shape, std::size_t groups);

 private:
  [[nodiscard]] bool is_too_old(double date, double now) const {
    return max_age_ && now - date > *max_age_;
  }
  void dismiss(std::size_t first, std::size_t last);

  std::size_t window_;
  std::size_t capacity_;
  std::optional<double> max_age_;
  Points points_;
  std::vector<Record> records_;
  std::vector<Index> held_;
  std::vector<Index> leaving_;
  std::vector<Index> free_;  ///< Of the first `used_` slots.
  std::size_t used_ = 0;
  std::vector<std::size_t> counts_;
};

}  // namespace margent
