// The searches that look at every pair, and the choice between those and a tree.
#include "neighbors/searcher.hpp"

#include "data/validation.hpp"
#include "neighbors/distance.hpp"
#include "neighbors/screen.hpp"

namespace margent {
namespace {

/// Few enough rows at a time that every thread gets some.
std::size_t strip_height(std::size_t rows, std::size_t threads, std::size_t most) {
  return std::clamp<std::size_t>(round_up(divide_up(rows, threads), 6), 1, most);
}

/// Measures every pair.
class ScanSearcher final : public Searcher {
 public:
  ScanSearcher(const MatrixView& rows, double p) : rows_(rows), p_(p) { check_rows(rows); }

  void search(const RowTable& queries, std::size_t count, Executor& executor,
              const Report& report) const override {
    const std::size_t threads = executor.threads_for(static_cast<double>(queries.rows()) *
                                                     static_cast<double>(rows_.entries()));
    const std::size_t height = strip_height(queries.rows(), threads, 12);
    const std::vector<Index> all = first_indices(queries.rows());
    executor.for_each(divide_up(all.size(), height), threads, [&](std::size_t task) {
      RowTable::Scratch scratch;
      const Indices numbers = piece_of(Indices(all), task, height);
      const RowList strip = queries.read(numbers, scratch);
      std::vector<Shortlist> lists(numbers.size());
      for (std::size_t i = 0; i < lists.size(); ++i) {
        check_row(strip.row(i), numbers[i]);
        lists[i].reset(count);
      }
      with_norm(p_, [&](auto norm) { scan(norm, strip, lists, executor); });
      for (std::size_t i = 0; i < lists.size(); ++i) report(numbers[i], lists[i].finish());
    });
  }

 private:
  template <class Norm>
  void scan(Norm norm, const RowList& strip, std::span<Shortlist> lists, Executor& executor) const {
    RowTable::Scratch scratch;
    for (Index column = 0; column < rows_.rows(); ++column) {
      if (column % 64 == 63) executor.checkpoint();
      const Row other = rows_.row(column, scratch);
      for (std::size_t i = 0; i < lists.size(); ++i) {
        lists[i].offer({total_between(strip.row(i), other, rows_.width(), norm), column});
      }
    }
  }

  RowTable rows_;
  double p_;
};

/// Screens every pair, and measures those that the bounds leave in doubt.
class TileSearcher final : public Searcher {
 public:
  TileSearcher(const MatrixView& rows, Executor& executor)
      : rows_(rows),
        frame_(rows_, is_wide_and_sparse(rows), ops_for(executor.execution())),
        columns_(frame_, rows_, executor) {}

  void search(const RowTable& queries, std::size_t count, Executor& executor,
              const Report& report) const override {
    const std::size_t threads = executor.threads_for(
        static_cast<double>(queries.rows()) * (1000 + columns_.row_cycles(queries.row_entries())));
    // The bounds of narrow rows stay in the first-level cache. Wide ones share each column's load.
    const std::size_t most = frame_.sparse ? 1 : rows_.width() < 64 ? 24 : 96;
    const std::size_t height = strip_height(queries.rows(), threads, most);
    executor.for_each_with<Strip>(
        divide_up(queries.rows(), height), threads, [&](Strip& strip, std::size_t task) {
          const std::size_t first = task * height;
          const std::size_t rows = std::min(height, queries.rows() - first);
          strip.queries.assign(frame_, queries, first, rows, strip.scratch);
          screen(strip, rows, count, executor);
          for (Index i = 0; i < rows; ++i) {
            settle(strip, i);
            report(first + i, strip.quests[i].measured.finish());
          }
        });
  }

 private:
  /// The search for one query. Most columns that lead for a while are overtaken, so they wait, and
  /// only their highest possible distances narrow the search.
  struct Quest {
    float limit = 0;
    Shortlist highest;
    std::vector<std::pair<float, Index>> waiting;
    Shortlist measured;
  };

  struct Strip {
    ScreenScratch scratch;
    RowTable::Scratch other;
    ScreenRows queries;
    std::vector<Index> listed;
    std::vector<Quest> quests;
    Buffer<Index> found;
  };

  void screen(Strip& strip, std::size_t rows, std::size_t count, Executor& executor) const {
    if (strip.listed.size() != rows) strip.listed = first_indices(rows);
    strip.quests.resize(rows);
    for (Quest& quest : strip.quests) {
      quest.limit = frame_.limit_for(HUGE_VAL);
      quest.highest.reset(count);
      quest.measured.reset(count);
    }
    const std::size_t most = frame_.sparse ? columns_.padded() : 256;
    Index* found = strip.found.reserve(most);
    for (std::size_t first = 0; first < columns_.padded(); first += most) {
      if (first / most % 16 == 15) executor.checkpoint();
      const std::size_t chunk = std::min(most, columns_.padded() - first);
      const float* bounds =
          columns_.bounds(strip.queries, strip.listed, first, chunk, strip.scratch);
      for (Index i = 0; i < rows; ++i, bounds += chunk) {
        Quest& quest = strip.quests[i];
        const std::size_t finds = frame_.ops.screen.find_within(bounds, chunk, quest.limit, found);
        for (const Index c : Indices(found, finds)) {
          if (bounds[c] <= quest.limit) admit(quest, bounds[c], strip.queries.slack(i), first + c);
        }
        if (quest.waiting.size() > 16 * count + 512) {
          executor.checkpoint();
          settle(strip, i);
        }
      }
    }
  }

  void admit(Quest& quest, float bound, double slack, Index column) const {
    quest.waiting.emplace_back(bound, column);
    quest.highest.offer({frame_.highest(bound, slack + columns_.slack(column)), column});
    quest.limit = std::min(quest.limit, frame_.limit_for(quest.highest.bar().first));
  }

  void settle(Strip& strip, Index i) const {
    Quest& quest = strip.quests[i];
    const Row query = strip.queries.row(i, strip.scratch);
    std::erase_if(quest.waiting, [&](const auto& entry) { return entry.first > quest.limit; });
    for (const auto& [bound, column] : quest.waiting) rows_.prefetch(column, 16);
    for (const auto& [bound, column] : quest.waiting) {
      if (bound > quest.limit) continue;
      quest.measured.offer(
          {total_between(query, rows_.row(column, strip.other), rows_.width()), column});
      const double bar = quest.measured.bar().first;
      // Columns come in rising order, so no later one can beat a list of exact matches.
      quest.limit =
          bar == 0 ? -HUGE_VALF : std::min(quest.limit, frame_.limit_for(frame_.in_units(bar)));
    }
    quest.waiting.clear();
  }

  RowTable rows_;
  Frame frame_;
  ScreenColumns columns_;
};

/// A tree must have many more rows than corners to prune well, unless it has no tiles to beat.
bool suits_a_tree(const MatrixView& rows, double p) {
  return p != 2 ||
         static_cast<double>(rows.rows()) > 40 * std::exp2(static_cast<double>(rows.columns()));
}

}  // namespace

std::unique_ptr<Searcher> searcher_for(const MatrixView& rows, double p, NeighborsRoute route,
                                       Executor& executor) {
  const bool tree =
      route == NeighborsRoute::automatic ? suits_a_tree(rows, p) : route == NeighborsRoute::tree;
  if (tree && rows.columns() <= narrow_features) return tree_searcher(rows, p, executor);
  if (p == 2) return std::make_unique<TileSearcher>(rows, executor);
  return std::make_unique<ScanSearcher>(rows, p);
}

}  // namespace margent
