#include "tuning/exam.hpp"

#include "base/message.hpp"
#include "base/random.hpp"
#include "data/classes.hpp"
#include "data/validation.hpp"
#include "margent/metrics.hpp"

namespace margent {
namespace {

Scoring scoring_of(const TuningOptions& options) {
  if (options.scoring) return *options.scoring;
  if (is_regressor(options.svm.type)) return Scoring::r2;
  return options.svm.balance_classes ? Scoring::balanced_accuracy : Scoring::accuracy;
}

/// Stratified folds of the rows that have weight.
std::vector<Fold> deal_rows(std::span<const double> y, const std::vector<double>& weights,
                            std::size_t count, std::uint64_t seed) {
  std::vector<Index> rows = first_indices(y.size());
  std::erase_if(rows, [&](Index row) { return weights[row] == 0; });
  std::vector<Fold> folds = make_folds(gather(y, rows), count, seed);
  for (Fold& fold : folds) fold = {gather(rows, fold.train), gather(rows, fold.test)};
  return folds;
}

/// The noise of a mean of `count` values that are 0 or 1.
double noise_of_share(double share, double count) {
  return std::sqrt(std::max(share * (1 - share), 1 / count) / count);
}

Mark mark_classes(Scoring scoring, std::span<const double> truth, const Answers& answers,
                  std::span<const double> weights, double last_label) {
  if (scoring == Scoring::accuracy) {
    const double score = accuracy(truth, answers.predictions, weights);
    return {score, noise_of_share(score, static_cast<double>(truth.size()))};
  }
  const double score = scoring == Scoring::roc_auc
                           ? roc_area(truth, answers.values, last_label, weights)
                           : confusion(truth, answers.predictions, weights).balanced_accuracy();
  if (std::isnan(score)) {
    throw DataError("roc_auc needs both classes in the test rows of every fold; use fewer folds");
  }
  // Each class counts alike, so the rare ones make most of the noise.
  const Confusion sizes = confusion(truth, truth);
  const auto classes = static_cast<double>(sizes.labels.size());
  double rarity = 0;
  for (std::size_t c = 0; c < sizes.labels.size(); ++c) rarity += 1 / sizes.support(c);
  return {score, noise_of_share(score, classes * classes / rarity)};
}

Mark mark_quantities(Scoring scoring, std::span<const double> truth,
                     std::span<const double> predicted, std::span<const double> weights) {
  // A mean squared error varies by about this share of itself, and its root by half as much.
  const double share = std::sqrt(2 / static_cast<double>(truth.size()));
  if (scoring == Scoring::r2) {
    const double score = r_squared(truth, predicted, weights);
    return {score, (1 - score) * share};
  }
  if (scoring == Scoring::neg_mean_squared_error) {
    const double error = mean_squared_error(truth, predicted, weights);
    return {-error, error * share};
  }
  const double error = scoring == Scoring::neg_mean_absolute_error
                           ? mean_absolute_error(truth, predicted, weights)
                           : root_mean_squared_error(truth, predicted, weights);
  return {-error, error * share / 2};
}

}  // namespace

Exam::Exam(const TrainingData& data, const TuningOptions& options, const Preparation& prepare,
           Executor& executor)
    : data_(&data),
      options_(&options),
      scoring_(scoring_of(options)),
      weights_(data.weights.begin(), data.weights.end()),
      folds_(options.folds) {
  const bool classifies = is_classifier(options.svm.type);
  const std::string_view what = classifies ? "label" : "target";
  if (prepare) {
    check_column(data.y, data.y.size(), what);
    check_weights(data.weights, data.y.size());
  } else {
    check_training_data(data, what, false);
    check_rows(data.x);
  }
  weights_.resize(data.y.size(), 1);
  if (classifies) {
    std::vector<double> scratch = weights_;
    labels_ = find_classes(data.y, scratch, options.svm.class_weights, false).labels;
  }
  if (scoring_ == Scoring::roc_auc && labels_.size() != 2) {
    throw DataError(message("roc_auc needs two classes, got ", labels_.size()));
  }
  if (folds_.empty()) folds_ = deal_rows(data.y, weights_, options.fold_count, options.seed);
  check_folds();
  keep_only(weights_);
  if (folds_.empty()) throw DataError("no fold has both training and test rows with weight");
  if (!prepare) return;

  auto prepared = std::make_shared<std::vector<Matrix>>();
  for (const Fold& fold : folds_) {
    executor.checkpoint();
    const MatrixView x = prepared->emplace_back(prepare(fold.train)).view();
    check_training_data({x, data.y}, what, false);
    check_rows(x);
  }
  prepared_ = std::move(prepared);
}

void Exam::check_folds() const {
  for (const Fold& fold : folds_) {
    for (const std::vector<Index>* rows : {&fold.train, &fold.test}) {
      if (rows->empty() || std::ranges::max(*rows) >= y().size()) {
        throw OptionError(
            message("each fold needs training rows and test rows, numbered below ", y().size()));
      }
    }
  }
}

void Exam::keep_only(const std::vector<double>& presence) {
  std::vector<std::uint8_t> used(presence.size());
  for (Fold& fold : folds_) {
    for (std::vector<Index>* rows : {&fold.train, &fold.test}) {
      const auto is_absent = [&](Index row) { return presence[row] == 0; };
      // A sample must leave each fold something, as its prepared features go by its number.
      if (rows_.empty() || !std::ranges::all_of(*rows, is_absent)) std::erase_if(*rows, is_absent);
      for (const Index row : *rows) used[row] = 1;
    }
  }
  std::erase_if(folds_, [](const Fold& fold) { return fold.train.empty() || fold.test.empty(); });
  rows_ = first_indices(presence.size());
  std::erase_if(rows_, [&](Index row) { return used[row] == 0; });
}

Exam Exam::sample(std::size_t rows) const {
  std::vector<Index> order = rows_;
  shuffle(std::span(order), options_->seed);
  std::ranges::stable_sort(order, {}, [&](Index row) { return y()[row]; });
  std::vector<double> presence(y().size());
  for (std::size_t i = 0; i < rows; ++i) presence[order[i * order.size() / rows]] = 1;
  // A rare class stays whole, so that it is in every fold that had it.
  for (std::size_t first = 0, end = 0; !labels_.empty() && first < order.size(); first = end) {
    while (end < order.size() && y()[order[end]] == y()[order[first]]) ++end;
    const std::size_t least = std::min(end - first, 10 * folds_.size());
    if ((end - first) * rows >= least * order.size()) continue;
    for (std::size_t i = first; i < first + least; ++i) presence[order[i]] = 1;
  }
  Exam smaller = *this;
  smaller.keep_only(presence);
  return smaller;
}

MatrixView Exam::features(std::size_t fold) const {
  return prepared_ ? (*prepared_)[fold].view() : data_->x;
}

std::vector<double> Exam::weights(std::size_t fold) const {
  std::vector<double> weights(weights_.size());
  for (const Index row : folds_[fold].train) weights[row] += weights_[row];
  return weights;
}

Mark Exam::mark(std::size_t fold, const Answers& answers) const {
  const std::vector<double> truth = gather(y(), folds_[fold].test);
  const std::vector<double> weights = gather(weights_, folds_[fold].test);
  return labels_.empty() ? mark_quantities(scoring_, truth, answers.predictions, weights)
                         : mark_classes(scoring_, truth, answers, weights, labels_.back());
}

Answers Exam::blind_answers(std::size_t fold) const {
  const double guess =
      labels_.empty() ? mean_of(y(), weights(fold)) : commonest_label(y(), weights(fold));
  const std::size_t rows = folds_[fold].test.size();
  return {std::vector(rows, guess), std::vector(rows, 0.0)};
}

}  // namespace margent
