// Saves a stream's learner often enough to lose little, and seldom enough to cost little.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "margent/online_file.hpp"

namespace margent::cli {

/// Where a run has come to.
struct StreamPosition {
  std::uint64_t rows = 0;  ///< Of this run's input.
  std::optional<double> last_label;

  /// As the last run left it.
  static StreamPosition noted_in(const StreamNames& names);
};

class Checkpoint {
 public:
  /// With an empty `path` it does nothing.
  Checkpoint(std::string path, SavedLearner& saved);

  void save_if_due(const StreamPosition& position);
  /// Unless nothing was learned since the last time.
  void save(const StreamPosition& position);
  /// How many rows of this run's input the file has.
  [[nodiscard]] std::uint64_t rows_saved() const { return rows_saved_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::string path_;
  SavedLearner& saved_;
  std::uint64_t learned_;
  std::uint64_t rows_saved_ = 0;
  Clock::time_point due_;
};

}  // namespace margent::cli
