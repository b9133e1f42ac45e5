// A balanced k-d tree. Node i has the children 2i + 1 and 2i + 2, and knows the box around its
// rows.
#include <bit>

#include "data/validation.hpp"
#include "linear/design.hpp"
#include "neighbors/distance.hpp"
#include "neighbors/searcher.hpp"

namespace margent {
namespace {

/// A leaf has at most this many rows, and at least half as many.
constexpr std::size_t leaf_rows = 32;
/// A leaf's rows are measured this many at a time.
constexpr std::size_t leaf_step = 8;

class TreeSearcher final : public Searcher {
 public:
  TreeSearcher(const MatrixView& rows, double p, Executor& executor)
      : p_(p),
        width_(rows.columns()),
        leaves_(std::bit_ceil(divide_up(rows.rows(), leaf_rows))),
        leaf_stride_(round_up(divide_up(rows.rows(), leaves_), leaf_step)),
        order_(first_indices(rows.rows())),
        boxes_(4 * width_ * leaves_),
        earliest_(2 * leaves_) {
    check_rows(rows);
    RowTable table(rows);
    if (table.is_sparse() || table.converts()) table = RowTable(table.dense_copy());
    const std::size_t threads = executor.threads_for(300 * static_cast<double>(rows.rows()));
    // A task is a subtree that is small enough to stay in the cache, and to be cancelled soon.
    const std::size_t subtrees = std::min(leaves_, std::max<std::size_t>(16, leaves_ / 1024));
    points_.reserve(leaves_ * leaf_stride_ * width_);
    for (std::size_t level = 1; level <= subtrees; level *= 2) {
      executor.for_each_with<Keys>(level, threads, [&](Keys& keys, std::size_t i) {
        level < subtrees ? split(table, level - 1 + i, keys) : grow(table, level - 1 + i, keys);
      });
    }
    for (std::size_t node = subtrees - 1; node-- > 0;) enclose_children(node);
  }

  void search(const RowTable& queries, std::size_t count, Executor& executor,
              const Report& report) const override {
    constexpr std::size_t piece = 64;
    const std::size_t threads =
        executor.threads_for(static_cast<double>(queries.rows() * (2000 + 100 * count)));
    with_norm(p_, [&](auto norm) {
      executor.for_each_with<Visit>(divide_up(queries.rows(), piece), threads,
                                    [&](Visit& visit, std::size_t task) {
                                      for (std::size_t i = task * piece;
                                           i < std::min(queries.rows(), (task + 1) * piece); ++i) {
                                        if (visit.leaves > 10'000) executor.checkpoint();
                                        const Row row = queries.row(i, visit.scratch);
                                        check_row(row, i);
                                        visit.start(row, width_, count);
                                        descend(norm, 0, visit);
                                        report(i, visit.finish(norm, row, width_));
                                      }
                                    });
    });
  }

 private:
  using Keys = std::vector<std::pair<double, Index>>;

  struct Visit {
    std::array<double, narrow_features> query;
    Shortlist list;
    std::size_t leaves = 0;
    RowTable::Scratch scratch;

    void start(const Row& row, std::size_t width, std::size_t count) {
      std::fill_n(query.begin(), width, 0.0);
      for (std::size_t entry = 0; entry < row.values.size() && row.column(entry) < width; ++entry) {
        query[row.column(entry)] = row.values[entry];
      }
      list.reset(count);
      leaves = 0;
    }

    /// Features that the tree lacks put every row equally further.
    template <class Norm>
    std::span<const Shortlist::Entry> finish(Norm norm, const Row& row, std::size_t width) {
      const std::span<Shortlist::Entry> found = list.finish();
      for (std::size_t entry = 0; !row.dense && entry < row.values.size(); ++entry) {
        if (row.column(entry) < width) continue;
        for (auto& [total, number] : found) total = norm.join(total, norm.term(row.values[entry]));
      }
      return found;
    }
  };

  /// The places in `order_` of a node's rows.
  [[nodiscard]] std::pair<std::size_t, std::size_t> range_of(std::size_t node) const {
    const int depth = std::bit_width(node + 1) - 1;
    const std::size_t i = node + 1 - (std::size_t{1} << depth);
    return {(order_.size() * i) >> depth, (order_.size() * (i + 1)) >> depth};
  }

  /// For each feature, the lowest values of the node and of its sibling, and then their highest.
  [[nodiscard]] std::size_t box_of(std::size_t node) const {
    return (node + 1) / 2 * 4 * width_ + (node + 1) % 2;
  }

  /// The feature in which some of the rows differ most from the ones before them.
  [[nodiscard]] std::size_t widest_feature(const RowList& rows) const {
    constexpr std::size_t looks = 24;
    std::array<double, narrow_features> spreads{};
    const std::size_t step = std::max<std::size_t>(1, rows.rows.size() / looks);
    for (std::size_t i = 0; i < rows.rows.size() / 2; i += step) {
      const double* one = rows.dense(i);
      const double* other = rows.dense(i + rows.rows.size() / 2);
      for (std::size_t j = 0; j < width_; ++j) spreads[j] += std::abs(one[j] - other[j]);
    }
    return std::ranges::max_element(spreads) - spreads.begin();
  }

  void split(const RowTable& table, std::size_t node, Keys& keys) {
    const auto [begin, end] = range_of(node);
    RowTable::Scratch unused;
    const RowList rows = table.read(Indices(order_).subspan(begin, end - begin), unused);
    const std::size_t feature = widest_feature(rows);
    keys.resize(end - begin);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = {rows.dense(i)[feature], rows.rows[i]};
    std::nth_element(keys.begin(), keys.begin() + (range_of(2 * node + 1).second - begin),
                     keys.end());
    for (std::size_t i = 0; i < keys.size(); ++i) order_[begin + i] = keys[i].second;
  }

  void grow(const RowTable& table, std::size_t node, Keys& keys) {
    if (node + 1 >= leaves_) return fill_leaf(table, node);
    split(table, node, keys);
    grow(table, 2 * node + 1, keys);
    grow(table, 2 * node + 2, keys);
    enclose_children(node);
  }

  void fill_leaf(const RowTable& table, std::size_t node) {
    const auto [begin, end] = range_of(node);
    RowTable::Scratch unused;
    const RowList rows = table.read(Indices(order_).subspan(begin, end - begin), unused);
    earliest_[node] = *std::ranges::min_element(rows.rows);
    for (std::size_t j = 0; j < width_; ++j) {
      double* values = points_.data() + ((node + 1 - leaves_) * width_ + j) * leaf_stride_;
      double lowest = HUGE_VAL;
      double highest = -HUGE_VAL;
      for (std::size_t i = 0; i < leaf_stride_; ++i) {
        values[i] = rows.dense(std::min(i, end - begin - 1))[j];
        lowest = std::min(lowest, values[i]);
        highest = std::max(highest, values[i]);
      }
      boxes_[box_of(node) + 4 * j] = lowest;
      boxes_[box_of(node) + 4 * j + 2] = highest;
    }
  }

  void enclose_children(std::size_t node) {
    const double* children = &boxes_[box_of(2 * node + 1)];
    for (std::size_t at = 0; at < 4 * width_; at += 4) {
      boxes_[box_of(node) + at] = std::min(children[at], children[at + 1]);
      boxes_[box_of(node) + at + 2] = std::max(children[at + 2], children[at + 3]);
    }
    earliest_[node] = std::min(earliest_[2 * node + 1], earliest_[2 * node + 2]);
  }

  // A box's total is made by the same steps as a row's, from differences that are no larger, so
  // rounding cannot put it above the total of any row inside.
  template <class Norm>
  void descend(Norm norm, std::size_t node, Visit& visit) const {
    if (node + 1 >= leaves_) return measure_leaf(norm, node, visit);
    const std::size_t left = 2 * node + 1;
    const double* box = &boxes_[box_of(left)];
    std::array<double, 2> totals{};
    for (std::size_t j = 0; j < width_; ++j, box += 4) {
      const double value = visit.query[j];
      for (std::size_t side = 0; side < 2; ++side) {
        const double nearest = std::min(std::max(value, box[side]), box[2 + side]);
        totals[side] = norm.join(totals[side], norm.term(value - nearest));
      }
    }
    const std::size_t nearer = totals[1] < totals[0] ? 1 : 0;
    for (const std::size_t side : {nearer, 1 - nearer}) {
      if (Shortlist::Entry(totals[side], earliest_[left + side]) < visit.list.bar()) {
        descend(norm, left + side, visit);
      }
    }
  }

  template <class Norm>
  void measure_leaf(Norm norm, std::size_t node, Visit& visit) const {
    const auto [begin, end] = range_of(node);
    ++visit.leaves;
    for (std::size_t first = begin; first < end; first += leaf_step) {
      const double* values =
          points_.data() + (node + 1 - leaves_) * width_ * leaf_stride_ + (first - begin);
      std::array<double, leaf_step> totals{};
      for (std::size_t j = 0; j < width_; ++j, values += leaf_stride_) {
        for (std::size_t i = 0; i < leaf_step; ++i) {
          totals[i] = norm.join(totals[i], norm.term(visit.query[j] - values[i]));
        }
      }
      for (std::size_t i = 0; i < std::min(leaf_step, end - first); ++i) {
        if (totals[i] <= visit.list.bar().first) visit.list.offer({totals[i], order_[first + i]});
      }
    }
  }

  double p_;
  std::size_t width_;
  std::size_t leaves_;
  std::size_t leaf_stride_;
  std::vector<Index> order_;
  Buffer<double> points_;  ///< For each leaf and feature, the values of its rows.
  Vector boxes_;
  std::vector<Index> earliest_;  ///< Each node's first row, which settles ties with its box.
};

}  // namespace

std::unique_ptr<Searcher> tree_searcher(const MatrixView& rows, double p, Executor& executor) {
  return std::make_unique<TreeSearcher>(rows, p, executor);
}

}  // namespace margent
