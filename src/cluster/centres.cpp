#include "cluster/centres.hpp"

#include "neighbors/distance.hpp"

namespace margent {

Centres::Centres(std::span<const double> values, std::size_t width)
    : values_(values),
      table_(MatrixView::dense(values.data(), values.size() / width, width)),
      squares_(table_.rows()) {
  for (Index c = 0; c < count(); ++c) {
    const std::span<const double> own = row(c).values;
    squares_[c] = std::transform_reduce(own.begin(), own.end(), own.begin(), 0.0);
  }
}

// A row with few entries starts from the centre's squared length, unless that would cancel.
double Centres::square(const Row& x, Index centre) const {
  const Row own = row(centre);
  if (!x.dense && 16 * x.values.size() < width()) {
    double total = squares_[centre];
    for (std::size_t entry = 0; entry < x.values.size(); ++entry) {
      const double value = x.values[entry];
      total += value * (value - 2 * own.values[x.column(entry)]);
    }
    if (total > 1e-4 * squares_[centre]) return total;
  }
  return total_between(x, own, width());
}

CentreScreen::CentreScreen(const Frame& frame, const Centres& centres, Executor& executor)
    : centres_(centres), columns_(frame, centres.table(), executor) {}

void CentreScreen::find(const ScreenRows& rows, Indices listed, ScreenScratch& scratch,
                        Closest* out) const {
  const Frame& frame = columns_.frame();
  const std::size_t padded = columns_.padded();
  // Few enough that their bounds stay in the cache.
  const std::size_t height = padded > 128 ? 24 : 48;
  std::array<TwoLeast, 48> least{};
  const auto narrowing = static_cast<float>(1 / frame.margin);
  for (std::size_t piece = 0; piece * height < listed.size(); ++piece) {
    const Indices some = piece_of(listed, piece, height);
    const float* bounds = columns_.bounds(rows, some, 0, padded, scratch);
    frame.ops.screen.two_least(bounds, some.size(), padded, least.data());
    for (std::size_t i = 0; i < some.size(); ++i, ++out) {
      const auto [first, second, place] = least[i];
      const double highest = frame.highest(first, rows.slack(some[i]) + columns_.slack(place));
      // The factors allow for the rounding of the roots.
      const float lead = 0.999999F * std::sqrt(std::max(second * narrowing, 0.0F)) -
                         1.000001F * std::sqrt(static_cast<float>(std::clamp(highest, 0.0, 3e38)));
      *out = {place, first * narrowing, std::max(lead, 0.0F)};
      if (lead > 0) continue;
      out->centre =
          settle(rows.row(some[i], scratch), bounds + i * padded, frame.limit_for(highest));
    }
  }
}

Index CentreScreen::settle(const Row& row, const float* bounds, float limit) const {
  std::pair<double, Index> best{HUGE_VAL, 0};
  for (Index c = 0; c < centres_.count() && best.first > 0; ++c) {
    if (bounds[c] <= limit) best = std::min(best, {centres_.square(row, c), c});
  }
  return best.second;
}

}  // namespace margent
