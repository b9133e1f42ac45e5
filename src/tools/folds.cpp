#include "tools/folds.hpp"

#include <unordered_set>

#include "base/message.hpp"
#include "data/classes.hpp"
#include "tools/conversion.hpp"

namespace margent {
namespace {

/// What rand() gives with the GNU C library when it has no seed: x[i] = x[i-31] + x[i-3], halved,
/// after 31 values of the generator x ← 16807 x mod (2³¹ - 1) and 310 that are thrown away.
class UnseededRand {
 public:
  UnseededRand() {
    std::uint64_t value = 1;
    for (std::uint32_t& slot : history_) {
      slot = static_cast<std::uint32_t>(value);
      value = value * 16807 % INT32_MAX;
    }
    for (int i = 0; i < 310; ++i) next();
  }

  void shuffle(std::vector<Index>& rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::swap(rows[i], rows[i + next() % (rows.size() - i)]);
    }
  }

 private:
  std::uint32_t next() {
    const std::size_t at = drawn_++;
    return (history_[(at + 3) % history_.size()] += history_[at % history_.size()]) >> 1U;
  }

  std::array<std::uint32_t, 31> history_{};
  std::size_t drawn_ = 0;
};

std::vector<double> labels_as_met(std::span<const double> y, Indices rows) {
  std::vector<double> labels;
  std::unordered_set<double> met;
  for (const Index row : rows) {
    const double label = y[row] + 0.0;
    const bool among_first_two = labels.size() >= 2 && (label == labels[0]) != (label == labels[1]);
    if (!among_first_two && met.insert(label).second) labels.push_back(label);
  }
  if (labels == std::vector{-1.0, 1.0}) std::swap(labels[0], labels[1]);
  return labels;
}

}  // namespace

Part whole_part(std::span<const double> y, bool classifies,
                const std::map<double, double>& class_weights) {
  if (!classifies) return {};
  check_weighted_classes(class_weights, distinct_labels(y));
  Part part{{}, labels_as_met(y, first_indices(y.size()))};
  check_file_labels(part.labels, true);
  return part;
}

Folds::Folds(std::span<const double> y, const Part& whole, std::size_t count, bool stratified)
    : y_(y), classifies_(!whole.labels.empty()), folds_(std::min(count, y.size())) {
  require(count >= 2, "the number of folds", "at least 2", static_cast<double>(count));
  if (y.size() < 2) throw DataError("cross-validation needs at least two samples");
  std::vector<std::vector<Index>> groups{first_indices(y.size())};
  if (stratified && classifies_ && count < y.size()) {
    std::map<double, std::vector<Index>> by_label;
    for (const Index row : groups[0]) by_label[y[row]].push_back(row);
    groups.clear();
    for (const double label : whole.labels) groups.push_back(std::move(by_label[label]));
  }
  UnseededRand random;
  for (std::vector<Index>& rows : groups) {
    random.shuffle(rows);
    const auto start = [&](std::size_t fold) {
      return rows.begin() + static_cast<std::ptrdiff_t>(fold * rows.size() / folds_.size());
    };
    for (std::size_t fold = 0; fold < folds_.size(); ++fold) {
      folds_[fold].insert(folds_[fold].end(), start(fold), start(fold + 1));
    }
  }
  std::erase_if(folds_, [](const std::vector<Index>& rows) { return rows.empty(); });
  if (folds_.size() < 2) {
    throw DataError("cross-validation needs a class with at least two samples");
  }
}

Part Folds::without(std::size_t fold) const {
  Part part{std::vector(y_.size(), 1.0), {}};
  for (const Index row : folds_[fold]) part.weights[row] = 0;
  std::vector<Index> rows;
  for (std::size_t other = 0; classifies_ && other < folds_.size(); ++other) {
    if (other != fold) rows.append_range(folds_[other]);
  }
  part.labels = labels_as_met(y_, rows);
  return part;
}

ToolPredictions Folds::predict_held_out(const MatrixView& x, const Predict& predict) const {
  ToolPredictions all{std::vector<double>(y_.size())};
  for (std::size_t fold = 0; fold < folds_.size(); ++fold) {
    const std::vector<Index>& rows = folds_[fold];
    const Part part = without(fold);
    const ToolPredictions own = part.labels.size() == 1
                                    ? ToolPredictions{std::vector(rows.size(), part.labels[0])}
                                    : predict(fold, part, Matrix::copy_rows(x, rows).view());
    for (std::size_t i = 0; i < rows.size(); ++i) all.values[rows[i]] = own.values[i];
    if (all.warnings.empty()) all.warnings = own.warnings;
  }
  return all;
}

}  // namespace margent
