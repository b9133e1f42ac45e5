// Exact C-SVC and ε-SVR on rows that are spread over many processes, and a search for their
// parameters whose fits are spread too. The caller carries the messages, by any transport:
//
//     Coordinator coordinator(options, /* each shard's */ survey(), execution);
//     while (!coordinator.is_done()) {
//       /* each shard's */ report = follow(coordinator.orders());
//       coordinator.advance(reports);
//     }
//
// Messages are for processes that trust each other, and have the same version and byte order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "margent/svm.hpp"
#include "margent/tuning.hpp"

namespace margent {

/// Some of the training rows, with their part of the gradient.
class Shard {
 public:
  /// `data` must outlive the shard. `rows` has each row's number among all the shards' rows, and
  /// rises. `number` is the shard's place among the surveys and reports.
  Shard(const TrainingData& data, std::vector<std::uint32_t> rows, std::size_t number);
  ~Shard();
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;

  /// Checks the rows and sums them up. A `DataError` names the row by its number in `rows`.
  [[nodiscard]] std::string survey(bool classifies, const Execution& = {}) const;

  /// Returns the report, or nothing if the shard has missed a round, as a new one or one that has
  /// thrown has. It then needs the coordinator's `briefing`. Following orders twice does no harm.
  std::optional<std::string> follow(std::string_view orders, const Execution& = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Holds the coefficients and their rows, and solves for the rows that the shards put forward.
class Coordinator {
 public:
  /// Throws `OptionError` for what only one process can do, and `DataError`.
  Coordinator(const SvmOptions& options, std::span<const std::string> surveys);
  ~Coordinator();
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;

  /// This round's message to all the shards.
  [[nodiscard]] std::string orders() const;
  /// The same for a shard that knows nothing of the earlier rounds.
  [[nodiscard]] std::string briefing() const;

  /// Takes each shard's report, and starts the next round. It is of no more use if this throws.
  void advance(std::span<const std::string> reports, const Execution& = {});

  [[nodiscard]] Progress progress() const;
  [[nodiscard]] bool is_done() const;
  /// Once it is done.
  [[nodiscard]] SvmModel model() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs the search of `tune` as far as the `results` of earlier assignments take it. Returns its
/// outcome, or the next assignments, cut up to keep that many `workers` busy. With no workers, it
/// chooses among the settings that have been scored.
std::variant<Tuning, std::vector<std::string>> resume_search(const TrainingData& data,
                                                             const TuningOptions& options,
                                                             std::span<const std::string> results,
                                                             std::size_t workers,
                                                             const Execution& = {});

/// Fits and scores one gamma on some folds, and returns the result. It needs the same data and
/// options, except that `time_limit` is the time that is left.
std::string do_assignment(const TrainingData& data, const TuningOptions& options,
                          std::string_view assignment, const Execution& = {});

}  // namespace margent
