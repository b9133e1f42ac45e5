// The second derivatives of a sum of losses by the weights, at the point last evaluated.
#pragma once

#include "linear/gram.hpp"
#include "linear/losses.hpp"

namespace margent {

/// A coordinate is a place in the weights: column × outputs + class.
class Curvature {
 public:
  Curvature(const Design& design, const Losses& losses);

  /// The positions in the task, and the training rows, where the loss bends.
  [[nodiscard]] Indices positions() const { return positions_; }
  [[nodiscard]] Indices rows() const { return rows_; }

  /// H × direction.
  [[nodiscard]] Vector times(const Vector& direction) const;
  /// For one class, each of those rows' second derivative by that class's z alone.
  [[nodiscard]] Vector own(std::size_t k) const;

  /// H over some coordinates, which rise.
  [[nodiscard]] Square matrix(Indices coordinates, Precision precision) const;

  /// Roughly, the processor cycles of those.
  [[nodiscard]] double times_cycles() const;
  [[nodiscard]] double matrix_cycles(std::size_t coordinates, bool one_class) const;

  /// Float serves large matrices, unless `careful`.
  static Precision precision_for(std::size_t coordinates, bool careful) {
    return careful || coordinates <= 48 ? Precision::full : Precision::single;
  }

 private:
  [[nodiscard]] Square class_matrix(std::size_t k, Indices columns, Precision precision) const;
  [[nodiscard]] Square coupling(Indices coordinates, Precision precision) const;

  const Design& design_;
  const Losses& losses_;
  std::vector<Index> positions_;
  std::vector<Index> rows_;
};

/// The coordinates of one class, or of all, whose columns are not all zero.
std::vector<Index> live_coordinates(const Design& design, std::size_t classes,
                                    std::optional<std::size_t> only = {});

}  // namespace margent
