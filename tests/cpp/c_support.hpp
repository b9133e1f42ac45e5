// A C learner that destroys itself, and the kinds of learner that tests of the C interface cover.
#pragma once

#include <margent/margent.h>

#include "script.hpp"
#include "support.hpp"

namespace margent::test {

class CLearner {
 public:
  /// Both throw `Error` with the text of a refusal.
  explicit CLearner(const margent_options& options);
  explicit CLearner(std::string_view saved);
  CLearner(const CLearner&) = delete;
  CLearner& operator=(const CLearner&) = delete;
  ~CLearner() { margent_destroy(&handle_); }

  margent_learner* get() { return &handle_; }

  margent_status play(const Event& event);
  margent_status restore(std::string_view saved) {
    return margent_restore(&handle_, saved.data(), saved.size());
  }
  [[nodiscard]] margent_info info() const;
  [[nodiscard]] std::string save() const;
  /// The bits of everything that the learner says about itself and about `x`.
  std::vector<std::uint64_t> answers(const std::vector<double>& x);

 private:
  margent_learner handle_{};
};

struct LearnerKind {
  std::string name;
  margent_options options;
  Traffic traffic;

  [[nodiscard]] Script script(std::uint64_t seed) const;
};

/// Between them they have every type, kernel and policy, epochs, late classes and a backlog.
std::vector<LearnerKind> learner_kinds();

/// Gives altered bytes the checksum that fits them.
void reseal(std::string& saved);
/// Makes the last values of the state invalid, so that reading fails only once most is read.
void spoil_end(std::string& saved);

}  // namespace margent::test
