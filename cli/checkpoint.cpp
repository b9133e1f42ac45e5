#include "checkpoint.hpp"

#include "input.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

constexpr std::chrono::milliseconds least_interval{250};
/// Saving takes at most one part in this many of the time.
constexpr int rest_factor = 20;

constexpr const char* rows_note = "rows_read";
constexpr const char* label_note = "last_label";

}  // namespace

StreamPosition StreamPosition::noted_in(const StreamNames& names) {
  const auto text = [&](const char* key) {
    return names.notes.contains(key) ? names.notes.at(key) : std::string();
  };
  return {parse<std::uint64_t>(text(rows_note)).value_or(0), parse<double>(text(label_note))};
}

Checkpoint::Checkpoint(std::string path, SavedLearner& saved)
    : path_(std::move(path)),
      saved_(saved),
      learned_(saved.learner.status().learned),
      due_(Clock::now() + least_interval) {}

void Checkpoint::save_if_due(const StreamPosition& position) {
  if (!path_.empty() && Clock::now() >= due_) save(position);
}

void Checkpoint::save(const StreamPosition& position) {
  const std::uint64_t learned = saved_.learner.status().learned;
  if (path_.empty() || learned == learned_) return;
  const Clock::time_point start = Clock::now();
  StreamNames& names = saved_.names;
  names.notes[rows_note] = std::to_string(position.rows);
  if (position.last_label) names.notes[label_note] = number_text(*position.last_label);
  // A LIBSVM file may have added features to those of a table.
  if (names.features.size() != saved_.learner.features()) names.features.clear();
  write_output(path_, to_bytes(saved_.learner, names));
  learned_ = learned;
  rows_saved_ = position.rows;
  const Clock::time_point end = Clock::now();
  due_ = end + std::max<Clock::duration>(least_interval, rest_factor * (end - start));
}

}  // namespace margent::cli
