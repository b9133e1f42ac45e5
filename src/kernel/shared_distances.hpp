// The squared distances between all the rows, from which the RBF kernel of any gamma is one exp.
#pragma once

#include "base/buffer.hpp"
#include "kernel/source.hpp"

namespace margent {

class SharedDistances {
 public:
  [[nodiscard]] static double bytes_for(std::size_t rows);

  /// Null if a distance costs no more to compute again than to look up. `rows` rise.
  static std::unique_ptr<SharedDistances> if_dear(const MatrixView& x, Indices rows,
                                                  Executor& executor);

  /// `source`, which has this RBF kernel, with its float values taken from here.
  [[nodiscard]] std::unique_ptr<KernelSource> speed_up(std::unique_ptr<KernelSource> source,
                                                       const Kernel& kernel) const;

  /// log₂ of the kernel values of a row of x, at some gamma, by `place_of` the other row.
  [[nodiscard]] const float* exponents(Index row) const {
    return exponents_.data() + places_[row] * stride_;
  }
  [[nodiscard]] Index place_of(Index row) const { return places_[row]; }

 private:
  std::vector<Index> places_;
  std::size_t stride_ = 0;
  double gamma_ = 1;
  Buffer<float> exponents_;
};

}  // namespace margent
