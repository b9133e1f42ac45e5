// Orthonormal vectors, as columns, that grow by a block at a time.
#pragma once

#include "base/random.hpp"
#include "decompose/sheet.hpp"

namespace margent {

class Basis {
 public:
  Basis(std::size_t length, std::uint64_t seed, Executor& executor);

  [[nodiscard]] std::size_t length() const { return vectors_.rows(); }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Slab from(std::size_t first) const {
    return vectors_.slab().columns_from(first, count_ - first);
  }

  void reserve(std::size_t count);
  /// Keeps the first `first` vectors, and then these, which are orthonormal to them.
  void replace_from(std::size_t first, ConstSlab vectors);

  /// Takes out of `block` its parts along the vectors from `first` on, and returns their sizes.
  Sheet project_out(std::size_t first, const Sheet& block) const;

  /// Makes the columns orthonormal, to each other and to the basis. Those that add nothing become
  /// random. There must be room for them all in the space.
  void orthonormalise(Sheet& block);

  /// Appends the columns, made orthonormal in their order.
  void extend(ConstSlab vectors);

 private:
  bool orthonormalise_rows(const Sheet& rows, const double* removed);

  Executor& executor_;
  const Ops& ops_;
  QuickRandom random_;
  Sheet vectors_;
  std::size_t count_ = 0;
};

}  // namespace margent
