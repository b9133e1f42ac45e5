#include "report/contours.hpp"

#include <cmath>
#include <map>

namespace margent {
namespace {

/// A node, counted from -1 for a rim that is below every level.
using Node = std::array<std::ptrdiff_t, 2>;
/// A side of a cell that the contour crosses, from its node above the level to the one below.
using Crossing = std::array<Node, 2>;

}  // namespace

std::vector<std::vector<Spot>> contours(const std::array<std::vector<double>, 2>& nodes,
                                        std::span<const double> values, double level) {
  const std::ptrdiff_t columns = std::ssize(nodes[0]);
  const std::ptrdiff_t rows = std::ssize(nodes[1]);
  const auto excess = [&](const Node& node) {
    const auto [i, j] = node;
    return i < 0 || j < 0 || i >= columns || j >= rows ? -HUGE_VAL
                                                       : values[j * columns + i] - level;
  };

  // Going round a cell, each side that leaves the region is joined to the next one that enters it.
  std::map<Crossing, Crossing> next;
  for (std::ptrdiff_t j = -1; j < rows; ++j) {
    for (std::ptrdiff_t i = -1; i < columns; ++i) {
      const std::array<Node, 4> corners{{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}};
      std::array<bool, 4> above{};
      std::ranges::transform(corners, above.begin(),
                             [&](const Node& at) { return excess(at) > 0; });
      for (std::size_t from = 0; from < 4; ++from) {
        if (!above[from] || above[(from + 1) % 4]) continue;
        std::size_t to = from + 2;
        while (!above[to % 4]) ++to;
        next[{corners[from], corners[(from + 1) % 4]}] = {corners[to % 4], corners[(to + 3) % 4]};
      }
    }
  }

  const auto spot_of = [&](const Crossing& side) {
    const double outer = excess(side[1]);
    const double share = std::isinf(outer) ? 1 : excess(side[0]) / (excess(side[0]) - outer);
    Spot spot{};
    for (const std::size_t k : {0, 1}) {
      const double place =
          std::lerp(static_cast<double>(side[0][k]), static_cast<double>(side[1][k]), share);
      spot[k] = nodes[k][0] + place * (nodes[k][1] - nodes[k][0]);
    }
    return spot;
  };
  std::vector<std::vector<Spot>> loops;
  while (!next.empty()) {
    std::vector<Spot>& loop = loops.emplace_back();
    for (auto step = next.begin(); step != next.end();) {
      loop.push_back(spot_of(step->first));
      const Crossing following = step->second;
      next.erase(step);
      step = next.find(following);
    }
  }
  return loops;
}

}  // namespace margent
