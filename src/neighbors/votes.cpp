// What the neighbours that have been found predict.
#include "base/index.hpp"
#include "base/message.hpp"
#include "neighbors/poll.hpp"

namespace margent {
namespace {

/// Calls `use(its poll)` for each query.
template <class Use>
void for_each_poll(const NeighborsParts& parts, const Nearest& found, std::span<const double> votes,
                   Use use) {
  const auto is_known = [&](std::int64_t row) {
    return static_cast<std::size_t>(row) < parts.training_rows;
  };
  if (found.count == 0 || found.rows.size() % found.count != 0 ||
      !std::ranges::all_of(found.rows, is_known)) {
    throw DataError("these are not neighbours that the model has found");
  }
  if (!votes.empty() && votes.size() != found.rows.size()) {
    throw DataError(message("each of the ", found.rows.size(), " neighbours needs a weight, got ",
                            votes.size()));
  }
  const std::vector<double> equal(found.count, 1);
  for (std::size_t i = 0; i * found.count < found.rows.size(); ++i) {
    const std::span<const double> own = votes.empty() ? equal : piece_of(votes, i, found.count);
    const double total = std::accumulate(own.begin(), own.end(), 0.0);
    if (!(total > 0 && std::isfinite(total))) {
      throw DataError(
          i, message("the neighbours' weights must have a finite, positive sum, got ", total));
    }
    use(Poll{parts, piece_of(std::span(found.rows), i, found.count), own, total});
  }
}

std::vector<double> elect_classes(const NeighborsParts& parts, const Nearest& found,
                                  std::span<const double> votes) {
  std::vector<double> labels;
  std::vector<double> tally(parts.classes.size());
  for_each_poll(parts, found, votes, [&](const Poll& poll) {
    labels.push_back(parts.classes[poll.count(tally)]);
    for (const std::int64_t row : poll.rows) tally[poll.class_of(row)] = 0;
  });
  return labels;
}

std::vector<double> average_targets(const NeighborsParts& parts, const Nearest& found,
                                    std::span<const double> votes) {
  std::vector<double> means;
  const std::size_t targets = parts.y.size() / parts.training_rows;
  for_each_poll(parts, found, votes, [&](const Poll& poll) {
    for (std::size_t target = 0; target < targets; ++target) means.push_back(poll.mean(target));
  });
  return means;
}

std::vector<double> votes_for(const NeighborsOptions& options, const Nearest& found) {
  return options.by_distance ? found.votes_by_distance() : std::vector<double>();
}

}  // namespace

std::vector<double> Nearest::votes_by_distance() const {
  std::vector<double> votes(distances.size());
  for (std::size_t at = 0; count > 0 && at < votes.size(); ++at) {
    votes[at] = vote_by_distance(distances[at], distances[at - at % count]);
  }
  return votes;
}

std::vector<double> NeighborsModel::predict(const Nearest& found,
                                            std::span<const double> votes) const {
  if (parts().y.empty()) {
    throw OptionError("this model only finds neighbours, and has nothing to predict");
  }
  return parts().classes.empty() ? average_targets(parts(), found, votes)
                                 : elect_classes(parts(), found, votes);
}

std::vector<double> NeighborsModel::probabilities(const Nearest& found,
                                                  std::span<const double> votes) const {
  const NeighborsParts& own_parts = parts();
  const std::size_t classes = own_parts.classes.size();
  if (classes == 0) throw OptionError("only a classifier has probabilities");
  std::vector<double> shares;
  for_each_poll(own_parts, found, votes, [&](const Poll& poll) {
    shares.resize(shares.size() + classes);
    poll.share(std::span(shares).last(classes));
  });
  return shares;
}

std::vector<double> NeighborsModel::predict(const MatrixView& x, const Execution& execution) const {
  const Nearest found = nearest(x, parts().options.neighbors, execution);
  return predict(found, votes_for(parts().options, found));
}

std::vector<double> NeighborsModel::probabilities(const MatrixView& x,
                                                  const Execution& execution) const {
  const Nearest found = nearest(x, parts().options.neighbors, execution);
  return probabilities(found, votes_for(parts().options, found));
}

}  // namespace margent
