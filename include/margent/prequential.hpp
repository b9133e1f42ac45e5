// Test-then-train: each sample of a stream is first predicted, and later learned.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "margent/online.hpp"

namespace margent {

/// Counts durations in fixed memory, to within 2% each.
class LatencyHistogram {
 public:
  void add(double microseconds);

  [[nodiscard]] double mean() const {
    return count_ == 0 ? 0 : total_ / static_cast<double>(count_);
  }
  [[nodiscard]] double largest() const { return largest_; }
  /// What this share of the durations did not exceed.
  [[nodiscard]] double quantile(double share) const;

 private:
  std::vector<std::uint64_t> bins_;
  std::uint64_t count_ = 0;
  double total_ = 0;
  double largest_ = 0;
};

/// The scores of one way of predicting. A classifier with no answer is wrong, and a regression with
/// none is taken to say 0.
struct StreamScore {
  double accuracy = 0;
  double rmse = 0;
  double mae = 0;
};

struct PrequentialScores {
  std::uint64_t rows = 0;  ///< That had a label.
  StreamScore model;
  /// Of always repeating the last label that has arrived. On many streams that is hard to beat.
  StreamScore no_change;
};

struct PrequentialOptions {
  /// Each label arrives after this many further samples have been predicted.
  std::size_t delay = 0;
  /// `recent` covers this many rows.
  std::size_t rolling = 1000;
  /// The last label before this stream, when it continues another.
  std::optional<double> last_label = {};
};

/// Takes memory for `delay` samples and `rolling` results, however long the stream is.
class Prequential {
 public:
  /// The learner must outlive this. Throws `OptionError`.
  explicit Prequential(OnlineLearner& learner, const PrequentialOptions& options = {});

  /// Advances to the date, predicts, and learns the sample whose label is now due. A sample without
  /// a label is only predicted. Throws `DataError`, and has then changed nothing.
  std::optional<double> add(const Row& x, std::optional<double> y, std::optional<double> date = {});
  /// Learns the earliest sample whose label has not arrived yet. Returns false if there is none.
  bool learn_next();
  /// Learns them all.
  void finish();

  [[nodiscard]] PrequentialScores overall() const { return scores_of(overall_); }
  [[nodiscard]] PrequentialScores recent() const;
  /// Of each `add`'s calls to the learner.
  [[nodiscard]] const LatencyHistogram& latency() const { return latency_; }
  [[nodiscard]] std::optional<double> last_label() const { return options_.last_label; }

 private:
  struct Errors {
    double hits = 0;
    double squares = 0;
    double sizes = 0;

    void add(const Errors& other);
  };
  struct Tally {
    std::uint64_t rows = 0;
    Errors model;
    Errors no_change;

    void add(const Tally& other);
  };
  struct Waiting {
    RowBuffer x;
    double y;
    std::optional<double> date;
    std::uint64_t due;
  };

  static Errors errors_of(std::optional<double> prediction, double y);
  static PrequentialScores scores_of(const Tally& tally);

  OnlineLearner& learner_;
  PrequentialOptions options_;
  std::uint64_t seen_ = 0;
  std::deque<Waiting> waiting_;
  Tally overall_;
  std::vector<Tally> recent_;
  LatencyHistogram latency_;
};

}  // namespace margent
