// Traces where values on a grid cross a level, by marching squares.
#pragma once

#include "report/view.hpp"

namespace margent {

/// Closed loops around the nodes whose value is above `level`. Where those reach the grid's edge,
/// the loop runs a cell outside it. The values have the first axis changing fastest.
std::vector<std::vector<Spot>> contours(const std::array<std::vector<double>, 2>& nodes,
                                        std::span<const double> values, double level);

}  // namespace margent
