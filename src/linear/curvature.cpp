#include "linear/curvature.hpp"

#include <cmath>

namespace margent {

Curvature::Curvature(const Design& design, const Losses& losses)
    : design_(design),
      losses_(losses),
      positions_(losses.rows_with(losses.curvatures())),
      rows_(gather(losses.task().rows, positions_)) {}

Vector Curvature::times(const Vector& direction) const {
  return design_.sweep(rows_, direction.data(), losses_.outputs(),
                       [&](std::size_t first, std::size_t count, double* changes) {
                         losses_.bend(positions().subspan(first, count), changes);
                       });
}

Vector Curvature::own(std::size_t k) const {
  const std::size_t outputs = losses_.outputs();
  if (outputs == 1) return gather(losses_.curvatures(), positions_);
  Vector weights(positions_.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double* q = &losses_.curvatures()[positions_[i] * outputs];
    const double others = std::reduce(q, q + k) + std::reduce(q + k + 1, q + outputs);
    weights[i] = q[k] * others / (q[k] + others);
  }
  return weights;
}

// Under the logistic loss, rows far from the boundary add next to nothing.
Square Curvature::class_matrix(std::size_t k, Indices columns, Precision precision) const {
  const Vector weights = own(k);
  const double share =
      losses_.kind() == Loss::logistic && precision == Precision::single ? 1e-2 : 0;
  const double floor =
      share * std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  if (floor == 0 && losses_.outputs() == 1) {
    return gram_of(design_, rows_, weights, columns, precision);
  }
  std::vector<Index> kept = first_indices(weights.size());
  std::erase_if(kept, [&](Index i) { return weights[i] <= floor; });
  return gram_of(design_, gather(rows_, kept), gather(weights, kept), columns, precision);
}

/// Σ (x ⊗ q)(x ⊗ q)ᵀ / Σq, which between different classes is minus H.
Square Curvature::coupling(Indices coordinates, Precision precision) const {
  const std::size_t outputs = losses_.outputs();
  const std::size_t size = coordinates.size();
  std::vector<Index> columns(size);
  std::vector<Index> classes(size);
  for (std::size_t c = 0; c < size; ++c) {
    columns[c] = static_cast<Index>(coordinates[c] / outputs);
    classes[c] = static_cast<Index>(coordinates[c] % outputs);
  }
  Vector totals(rows_.size());
  TallMatrix matrix{{}, totals, Vector(size), 0, gather(design_.squares(), columns)};
  matrix.squares.push_back(0);
  const auto curvatures_of = [&](std::size_t i) {
    return &losses_.curvatures()[positions_[i] * outputs];
  };
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    totals[i] = std::reduce(curvatures_of(i), curvatures_of(i) + outputs);
  }
  matrix.read = [&](std::size_t first, std::size_t count, RowTable::Scratch& scratch) {
    const RowList list = scratch.resize(count, size);
    RowTable::Scratch own;
    Vector x(design_.size(), design_.intercept().constant);
    Vector shares(outputs);
    for (std::size_t i = first; i < first + count; ++i) {
      std::ranges::transform(design_.centre(), x.begin(), std::negate());
      design_.ops().add_row(1, design_.table().row(rows_[i], own), x.data());
      for (std::size_t k = 0; k < outputs; ++k) {
        // Products of smaller shares would be subnormal floats, which are slow.
        const double share = curvatures_of(i)[k] / totals[i];
        shares[k] = share > 1e-12 ? share : 0;
      }
      double* target = scratch.values() + (i - first) * size;
      for (std::size_t c = 0; c < size; ++c) target[c] = x[columns[c]] * shares[classes[c]];
    }
    return list;
  };
  return gram_of(matrix, precision, design_.executor());
}

Square Curvature::matrix(Indices coordinates, Precision precision) const {
  const std::size_t outputs = losses_.outputs();
  std::vector<std::vector<Index>> places(losses_.task().classes);
  std::vector<std::vector<Index>> columns(places.size());
  for (Index c = 0; c < coordinates.size(); ++c) {
    places[coordinates[c] % outputs].push_back(c);
    const auto column = static_cast<Index>(coordinates[c] / outputs);
    if (column < design_.width()) columns[coordinates[c] % outputs].push_back(column);
  }
  // A Gram matrix ends with the constant, which is cut off if it was not asked for.
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (places[k].size() < coordinates.size()) continue;
    Square alone = class_matrix(k, columns[k], precision);
    alone.resize(coordinates.size());
    return alone;
  }
  Square whole = coupling(coordinates, precision);
  whole.resize(coordinates.size());
  for (std::size_t i = 0; i < whole.size(); ++i) {
    for (double& entry : whole.entries(i)) entry = -entry;
  }
  design_.executor().for_each(places.size(), design_.executor().threads_for(times_cycles()),
                              [&](std::size_t k) {
                                const Square block = class_matrix(k, columns[k], Precision::full);
                                for (std::size_t i = 0; i < places[k].size(); ++i) {
                                  for (std::size_t j = i; j < places[k].size(); ++j) {
                                    whole.at(places[k][i], places[k][j]) = block.at(i, j);
                                  }
                                }
                              });
  return whole;
}

double Curvature::times_cycles() const {
  const auto outputs = static_cast<double>(losses_.outputs());
  return static_cast<double>(rows_.size()) *
             (1.5 * design_.row_cycles(losses_.outputs()) + 2 * outputs) +
         10 * static_cast<double>(design_.size()) * outputs;
}

double Curvature::matrix_cycles(std::size_t coordinates, bool one_class) const {
  const Precision precision = precision_for(coordinates, false);
  const double row = one_class ? gram_row_cycles(design_, coordinates, precision)
                               : 1.2 * dense_gram_row_cycles(coordinates, precision) +
                                     2 * static_cast<double>(design_.size() + coordinates);
  return static_cast<double>(rows_.size()) * row + 3 * Square::entries_for(coordinates);
}

std::vector<Index> live_coordinates(const Design& design, std::size_t classes,
                                    std::optional<std::size_t> only) {
  std::vector<Index> coordinates;
  for (std::size_t j = 0; j < design.size(); ++j) {
    for (std::size_t k = only.value_or(0);
         design.squares()[j] > 0 && k < (only ? *only + 1 : classes); ++k) {
      coordinates.push_back(static_cast<Index>(j * padded_outputs(classes) + k));
    }
  }
  return coordinates;
}

}  // namespace margent
