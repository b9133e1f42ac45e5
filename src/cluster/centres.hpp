// Finds each row's nearest centre: by the screen where that is sure, and else by exact distances.
#pragma once

#include "neighbors/screen.hpp"

namespace margent {

struct Closest {
  Index centre;
  /// In the frame's units: the squared distance is at least `lowest`, and every other centre is at
  /// least `lead` further off.
  float lowest;
  float lead;
};

/// Exact squared distances to some dense rows.
class Centres {
 public:
  /// The values must outlive this.
  Centres(std::span<const double> values, std::size_t width);

  [[nodiscard]] std::size_t count() const { return squares_.size(); }
  [[nodiscard]] std::size_t width() const { return table_.width(); }
  [[nodiscard]] const RowTable& table() const { return table_; }
  [[nodiscard]] Row row(Index centre) const { return {values_.subspan(centre * width(), width())}; }

  /// It depends on the row and the centre alone. The row is no wider than the centres.
  [[nodiscard]] double square(const Row& x, Index centre) const;

 private:
  std::span<const double> values_;
  RowTable table_;
  Vector squares_;
};

class CentreScreen {
 public:
  /// Both must outlive this.
  CentreScreen(const Frame& frame, const Centres& centres, Executor& executor);

  [[nodiscard]] double row_cycles(double entries) const {
    return 60 + columns_.row_cycles(entries);
  }

  /// For each listed row. Of equally near centres it gives the first.
  void find(const ScreenRows& rows, Indices listed, ScreenScratch& scratch, Closest* out) const;

 private:
  [[nodiscard]] Index settle(const Row& row, const float* bounds, float limit) const;

  const Centres& centres_;
  ScreenColumns columns_;
};

}  // namespace margent
