#include "cluster/merging.hpp"

#include <queue>

#include "neighbors/distance.hpp"
#include "neighbors/searcher.hpp"

namespace margent {
namespace {

/// Merges along the links between each centre and its few nearest, so that no step looks at all
/// pairs. The links go stale as centres move, so a round takes away only some.
class MergingRound {
 public:
  MergingRound(Vector& centres, Vector& weights)
      : centres_(centres),
        weights_(weights),
        width_(centres.size() / weights.size()),
        heirs_(first_indices(weights.size())),
        changed_at_(weights.size()) {}

  void link(Executor& executor) {
    const std::size_t each = std::min<std::size_t>(9, weights_.size());
    const MatrixView view = MatrixView::dense(centres_.data(), weights_.size(), width_);
    std::vector<Link> links(each * weights_.size());
    searcher_for(view, 2, NeighborsRoute::automatic, executor)
        ->search(RowTable(view), each, executor,
                 [&](std::size_t a, std::span<const Shortlist::Entry> found) {
                   for (std::size_t k = 0; k < each; ++k) {
                     links[a * each + k] = priced(a, found[k].second, found[k].first);
                   }
                 });
    links_ = decltype(links_)(std::greater(), std::move(links));
  }

  void merge(std::size_t most) {
    while (merges_ < most && !links_.empty()) {
      const Link link = links_.top();
      links_.pop();
      const Index a = heir_of(link.a);
      const Index b = heir_of(link.b);
      if (a == b) continue;
      if (std::max(changed_at_[a], changed_at_[b]) <= link.priced_at) {
        join(std::min(a, b), std::max(a, b));
      } else {
        links_.push(priced(a, b, total_between({centre(a)}, {centre(b)}, width_)));
      }
    }
  }

  void close_gaps() {
    std::size_t kept = 0;
    for (Index c = 0; c < heirs_.size(); ++c) {
      if (heirs_[c] != c) continue;
      if (kept != c) std::ranges::copy(centre(c), centre(kept).begin());
      weights_[kept++] = weights_[c];
    }
    weights_.resize(kept);
    centres_.resize(kept * width_);
  }

 private:
  struct Link {
    double cost;
    Index a;
    Index b;
    std::size_t priced_at;
    auto operator<=>(const Link&) const = default;
  };

  [[nodiscard]] std::span<double> centre(std::size_t c) const {
    return {&centres_[c * width_], width_};
  }

  /// The share of b in the union.
  [[nodiscard]] double share(Index a, Index b) const {
    return weights_[b] > 0 ? weights_[b] / (weights_[a] + weights_[b]) : 0;
  }

  [[nodiscard]] Link priced(Index a, Index b, double square) const {
    return {weights_[a] * share(a, b) * square, a, b, merges_};
  }

  Index heir_of(Index c) {
    while (heirs_[c] != c) c = heirs_[c] = heirs_[heirs_[c]];
    return c;
  }

  void join(Index a, Index b) {
    const double pull = share(a, b);
    for (std::size_t j = 0; j < width_; ++j) centre(a)[j] += pull * (centre(b)[j] - centre(a)[j]);
    weights_[a] += weights_[b];
    heirs_[b] = a;
    changed_at_[a] = ++merges_;
  }

  Vector& centres_;
  Vector& weights_;
  std::size_t width_;
  std::vector<Index> heirs_;
  std::vector<std::size_t> changed_at_;
  std::size_t merges_ = 0;
  std::priority_queue<Link, std::vector<Link>, std::greater<>> links_;
};

}  // namespace

Vector merge_clusters(Vector centres, Vector weights, std::size_t count, Executor& executor) {
  while (weights.size() > count) {
    MergingRound round(centres, weights);
    round.link(executor);
    round.merge(std::min(weights.size() - count, weights.size() / 2));
    round.close_gaps();
  }
  return centres;
}

}  // namespace margent
