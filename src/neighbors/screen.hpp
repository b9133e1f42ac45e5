// Cheap bounds on squared Euclidean distances, which leave few pairs to be measured exactly.
//
// For a row and a column at squared distance D, in the frame's units, the bound B satisfies
//
//     B / margin ≤ D ≤ margin × (B + 2 × (the row's slack + the column's slack)).
//
// Dense samples are rounded to 16 bits, each at its own scale. Wide sparse ones meet in double,
// through an inverted index.
#pragma once

#include "data/feature_index.hpp"
#include "linear/design.hpp"

namespace margent {

/// Whether the inverted index suits such samples better than dense tiles.
bool is_wide_and_sparse(const MatrixView& x);

/// Where samples are measured from, and in what unit.
struct Frame {
  /// Suits the rows of `x` or, if it has `weights`, those that have some. Throws `DataError` if it
  /// meets an unusable value.
  Frame(const RowTable& x, bool sparse, const Ops& ops, std::span<const double> weights = {});

  /// A squared distance in the frame's units.
  [[nodiscard]] double in_units(double square) const { return square * factor * factor; }
  /// No pair within this squared distance, in the frame's units, has a higher bound than the
  /// result.
  [[nodiscard]] float limit_for(double square) const;
  /// The most that the squared distance can be.
  [[nodiscard]] double highest(float bound, double slacks) const {
    return margin * (bound + 2 * slacks);
  }

  const Ops& ops;
  bool sparse;
  Vector origin;  ///< Empty if `sparse`.
  double factor = 1;
  double margin;
};

/// One thread's memory.
struct ScreenScratch {
  RowTable::Scratch rows;
  Vector doubles;
  Buffer<float> floats;
  Buffer<std::int16_t> wholes;
  Buffer<float> bounds;
};

/// Consecutive rows of a table, ready to be screened. They are numbered from 0.
class ScreenRows {
 public:
  /// Takes `count` rows from `first` on. The table must outlive their use, and may be of another
  /// width than the frame if it is sparse. Throws `DataError` for an unusable value.
  void assign(const Frame& frame, const RowTable& table, std::size_t first, std::size_t count,
              ScreenScratch& scratch);
  /// The same for all rows, on several threads.
  void assign(const Frame& frame, const RowTable& table, Executor& executor);

  [[nodiscard]] Row row(Index i, ScreenScratch& scratch) const {
    return table_->row(first_ + i, scratch.rows);
  }
  [[nodiscard]] double slack(Index i) const { return slacks_.data()[i]; }
  /// The squared distance from the origin, in the frame's units and to about four digits.
  [[nodiscard]] double square(Index i) const { return squares_.data()[i]; }

 private:
  friend class ScreenColumns;

  [[nodiscard]] double offset(std::size_t i) const {
    return slack(i) == HUGE_VAL ? -HUGE_VAL : square(i) - slack(i);
  }
  void resize(const Frame& frame, const RowTable& table, std::size_t first, std::size_t count);
  void fill(const Frame& frame, std::size_t begin, std::size_t end, ScreenScratch& scratch);
  void round(const Frame& frame, std::size_t i, const Row& row, ScreenScratch& scratch);
  void set_square(const Frame& frame, std::size_t i, const Row& row, double square, double slack);

  const RowTable* table_ = nullptr;
  Index first_ = 0;
  std::size_t pairs_ = 0;
  Buffer<std::int16_t> values_;
  Buffer<float> scales_;
  Buffer<float> offsets_;  ///< The square less the slack.
  Buffer<double> squares_;
  Buffer<double> slacks_;
};

/// The samples that rows are screened against.
class ScreenColumns {
 public:
  /// The frame must outlive the columns. Throws `DataError` for an unusable value.
  ScreenColumns(const Frame& frame, const RowTable& table, Executor& executor);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// The number of columns, with padding whose bounds are above every limit.
  [[nodiscard]] std::size_t padded() const { return slacks_.size(); }
  [[nodiscard]] double slack(Index column) const { return slacks_[column]; }
  /// Roughly, the processor cycles to screen a row that has this many entries.
  [[nodiscard]] double row_cycles(double entries) const;

  /// listed × `count` bounds, for the columns from `first` on. Both are multiples of
  /// `group_columns`, and in a sparse frame must cover all. There, the rows must be sparse and no
  /// wider than dense columns. Valid until `scratch` is used again.
  const float* bounds(const ScreenRows& rows, Indices listed, std::size_t first, std::size_t count,
                      ScreenScratch& scratch) const;

 private:
  void pack(const ScreenRows& rows, std::size_t first, std::size_t count);
  void index(const RowTable& table, Executor& executor);
  void turn(const RowTable& table);
  void multiply_by_index(const Row& row, Vector& products) const;
  void bound_products(const Vector& products, double offset, float* out) const;

  const Frame& frame_;
  Vector slacks_;

  std::size_t pairs_;
  Buffer<std::int16_t> panels_;
  Buffer<float> scales_;
  Buffer<float> offsets_;

  Vector precise_offsets_;
  FeatureIndex features_;
  Lists<double> holders_;            ///< For each feature, (column, value).
  std::vector<Index> dense_places_;  ///< For a frequent one, its row in `frequent_`.
  Vector frequent_;
  Buffer<double> turned_values_;
  Slab turned_;  ///< In place of the index: for each feature, its value in each column.
};

}  // namespace margent
