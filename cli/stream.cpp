// margent stream
#include <csignal>
#include <filesystem>

#include "checkpoint.hpp"
#include "data_file.hpp"
#include "describe.hpp"
#include "margent/prequential.hpp"
#include "page_file.hpp"
#include "prediction_file.hpp"
#include "stream_input.hpp"
#include "stream_options.hpp"

namespace margent::cli {
namespace {

volatile std::sig_atomic_t stop_requested = 0;

/// An endless stream is ended by a signal, so that has to save and report too.
void stop_gently_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int /*signal*/) { stop_requested = 1; });
    if (before == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  std::signal(SIGPIPE, SIG_IGN);
}

void check_paths(const StreamArguments& arguments) {
  if (arguments.state == "-") throw OptionError("--state must be a file");
  if (arguments.output == "-" && arguments.common.json) {
    throw OptionError("predictions and --json cannot both go to standard output");
  }
  if (!arguments.state.empty()) check_output(arguments.state, {arguments.common.data});
  check_page(arguments.common, {arguments.common.data, arguments.state, arguments.output});
  if (arguments.output.empty()) return;
  check_output(arguments.output, {arguments.common.data, arguments.state});
  if (!arguments.state.empty()) {
    check_apart(arguments.output, arguments.state, "--state and --output");
  }
}

/// Ages in rows and ages in dates cannot be mixed.
void check_same_clock(const StreamArguments& arguments, const OnlineLearner& learner) {
  const OnlineStatus status = learner.status();
  const bool has_ages = learner.options().max_age || learner.options().half_life;
  if (!has_ages || status.learned == 0 || status.dated == arguments.table.time.has_value()) return;
  throw OptionError(arguments.state +
                    (status.dated
                         ? " ages its samples by their dates, so it needs --time"
                         : " ages its samples by counting rows, so it cannot take --time"));
}

SavedLearner resume_or_start(const StreamArguments& arguments) {
  if (arguments.state.empty() || !std::filesystem::exists(arguments.state)) {
    return {OnlineLearner(0, options_from(arguments, nullptr)), {}};
  }
  SavedLearner saved = load_learner(arguments.state);
  options_from(arguments, &saved.learner.options());
  check_same_clock(arguments, saved.learner);
  note(arguments.common,
       fmt::format("resuming {}, which has learned {} samples; its last run had read {} rows",
                   arguments.state, saved.learner.status().learned,
                   StreamPosition::noted_in(saved.names).rows));
  return saved;
}

class Run {
 public:
  explicit Run(const StreamArguments& arguments)
      : arguments_(arguments),
        saved_(resume_or_start(arguments)),
        test_(saved_.learner, {arguments.delay, arguments.every,
                               StreamPosition::noted_in(saved_.names).last_label}),
        checkpoint_(arguments.state, saved_),
        predictions_(arguments.output, arguments.skip > 0, saved_.names),
        lines_(open_text(arguments.common.data, arguments.common, arguments.table,
                         [this] { between_rows(true); })) {}

  /// Until the input ends or a signal comes.
  void follow() {
    try {
      read_all();
    } catch (const Cancelled&) {
      stop_requested = 1;
    } catch (const DataError& error) {
      throw DataError(fmt::format("{}: {}{}", place(), error.what(), rescue()));
    } catch (const Error&) {
      rescue();
      throw;
    }
    test_.finish();
    checkpoint_.save(position());
    predictions_.flush();
  }

  [[nodiscard]] Report report() const;
  void write_page();
  [[nodiscard]] std::optional<std::string> warning() const { return saved_.learner.warning(); }

 private:
  [[nodiscard]] StreamPosition position() const { return {rows_, test_.last_label()}; }
  [[nodiscard]] bool is_regression() const {
    return saved_.learner.options().type == OnlineType::svr;
  }

  void read_all() {
    const std::unique_ptr<StreamInput> input =
        open_stream(lines_, arguments_.common, arguments_.table, saved_.learner, saved_.names);
    while (read_row(*input)) {
      ++rows_;
      between_rows(false);
    }
    if (rows_ == 0) throw DataError("the input ends here without a sample");
  }

  /// Returns false at the end of the input.
  bool read_row(StreamInput& input) {
    const bool wanted = rows_ >= arguments_.skip;
    try {
      if (!input.next(sample_)) return false;
      if (wanted) take(sample_);
    } catch (const DataError& error) {
      if (lines_.has_failed() || (wanted && !arguments_.skip_bad_rows)) throw;
      if (wanted) pass_over(error);
    }
    return true;
  }

  void pass_over(const DataError& error) {
    constexpr std::uint64_t most_warnings = 10;
    predictions_.write(std::nullopt);
    if (++bad_rows_ > most_warnings) return;
    warn(fmt::format("{}: {}{}", place(), error.what(),
                     bad_rows_ == most_warnings ? "; further bad rows are only counted" : ""));
  }

  [[nodiscard]] std::string place() const {
    return fmt::format("{}, line {}", name_of_input(arguments_.common.data),
                       std::max<std::size_t>(lines_.number(), 1));
  }

  void take(const StreamSample& sample) {
    saved_.learner.widen(sample.width, sample.features.values.size());
    predictions_.write(test_.add(sample.row(), sample.y, sample.date));
    unlabelled_ += sample.y ? 0 : 1;
    if (sample.y && test_.overall().rows % arguments_.every == 0) show_progress();
    if (sample.y && !arguments_.common.page.empty() && test_.overall().rows % spacing_ == 0) {
      note_history();
    }
  }

  /// When it is full, every other moment is dropped, so an endless stream needs no more memory.
  void note_history() {
    constexpr std::size_t most_moments = 512;
    history_.emplace_back(test_.recent()).rows = test_.overall().rows;
    if (history_.size() < most_moments) return;
    spacing_ *= 2;
    std::erase_if(history_, [&](const PrequentialScores& at) { return at.rows % spacing_ != 0; });
  }

  void between_rows(bool idle) {
    if (stop_requested != 0) throw Cancelled();
    if (idle) predictions_.flush();
    checkpoint_.save_if_due(position());
  }

  /// A file can be read again, but what came through a pipe is only in the learner. Returns what
  /// the user should know about the state.
  std::string rescue() {
    const std::string& data = arguments_.common.data;
    if (!std::filesystem::is_regular_file(data == "-" ? "/dev/stdin" : data)) {
      test_.finish();
      checkpoint_.save(position());
    }
    if (checkpoint_.rows_saved() == 0) return "";
    return fmt::format(
        ". {0} has the first {1} rows; to go on after them, pass --skip {1}, and --skip-bad-rows "
        "unless you mend the row",
        arguments_.state, checkpoint_.rows_saved());
  }

  void show_progress() const;

  const StreamArguments& arguments_;
  SavedLearner saved_;
  Prequential test_;
  Checkpoint checkpoint_;
  PredictionFile predictions_;
  Lines lines_;
  StreamSample sample_;
  std::uint64_t rows_ = 0;
  std::uint64_t unlabelled_ = 0;
  std::uint64_t bad_rows_ = 0;
  std::vector<PrequentialScores> history_;
  std::uint64_t spacing_ = 1;  ///< The rows between its moments.
};

void Run::show_progress() const {
  const PrequentialScores recent = test_.recent();
  const auto score = [&](const StreamScore& of) { return is_regression() ? of.rmse : of.accuracy; };
  note(arguments_.common,
       fmt::format("row {:>8}: rolling {} {:.4f}, no change {:.4f}; p50 {:.0f} µs, p99 {:.0f} µs",
                   test_.overall().rows, is_regression() ? "rmse" : "accuracy", score(recent.model),
                   score(recent.no_change), test_.latency().quantile(0.5),
                   test_.latency().quantile(0.99)));
}

Report Run::report() const {
  const PrequentialScores all = test_.overall();
  Report report{{"rows", all.rows}};
  if (unlabelled_ > 0) report["unlabelled"] = unlabelled_;
  if (bad_rows_ > 0) report["bad_rows"] = bad_rows_;
  const std::string measure = is_regression() ? "rmse" : "accuracy";
  for (const auto& [prefix, scores] : {std::pair("", all), std::pair("rolling_", test_.recent())}) {
    if (all.rows == 0) break;
    report[prefix + measure] = is_regression() ? scores.model.rmse : scores.model.accuracy;
    report[prefix + ("no_change_" + measure)] =
        is_regression() ? scores.no_change.rmse : scores.no_change.accuracy;
  }
  const LatencyHistogram& latency = test_.latency();
  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  report["mean_us"] = rounded(latency.mean());
  report["p50_us"] = rounded(latency.quantile(0.5));
  report["p99_us"] = rounded(latency.quantile(0.99));
  report["p999_us"] = rounded(latency.quantile(0.999));
  report["max_us"] = rounded(latency.largest());
  report.update(describe(saved_.learner, saved_.names));
  return report;
}

void Run::write_page() {
  if (test_.overall().rows % spacing_ != 0) note_history();
  Page page = page_for(arguments_.common, "stream");
  page.add_rolling(history_, arguments_.every, is_regression());
  add_summary(report(), page);
  write_output(arguments_.common.page, page.html());
}

}  // namespace

void stream(const StreamArguments& arguments) {
  check_paths(arguments);
  Run run(arguments);
  stop_gently_on_signals();
  run.follow();
  if (!arguments.common.page.empty()) run.write_page();
  if (const auto warning = run.warning()) warn(*warning);
  if (arguments.output != "-") print_report(run.report(), arguments.common.json);
  if (stop_requested != 0) throw Cancelled();
}

}  // namespace margent::cli
