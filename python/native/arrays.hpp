// Passes NumPy arrays to the library and back without copying them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <span>
#include <vector>

#include "margent/matrix.hpp"
#include "margent/training_data.hpp"

namespace margent::python {

namespace nb = nanobind;

/// A view of a two-dimensional array, a SciPy CSR matrix or the `Rows` that the library made of
/// documents. It keeps the arrays alive, and the caller keeps the `Rows`.
class Samples {
 public:
  explicit Samples(nb::handle x);

  /// Checks a sparse matrix's structure, so call it with the GIL released.
  [[nodiscard]] MatrixView view() const;

 private:
  using Array = nb::ndarray<nb::ro, nb::device::cpu>;
  Array values_;
  Array indices_;
  Array row_starts_;
  const Matrix* own_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

using Vector = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using RowNumbers = nb::ndarray<const std::uint32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

inline std::span<const double> span_of(const Vector& vector) {
  return vector.is_valid() ? std::span(vector.data(), vector.size()) : std::span<const double>();
}

/// What a fit learns from, beside X.
struct Answers {
  Vector y;
  Vector weights;
  std::size_t targets;

  [[nodiscard]] TrainingData with(const MatrixView& x) const {
    return {x, span_of(y), span_of(weights), {}, targets};
  }
};

/// A flat array that takes over the values.
template <class T>
nb::ndarray<nb::numpy, T> to_array(std::vector<T> values) {
  auto kept = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(
      kept.get(), [](void* memory) noexcept { delete static_cast<std::vector<T>*>(memory); });
  std::vector<T>& owned = *kept.release();
  return {owned.data(), {owned.size()}, owner};
}

/// A flat, read-only array over memory that `owner` keeps alive.
template <class Values>
auto borrow(const Values& values, nb::handle owner) {
  return nb::cast(nb::ndarray<nb::numpy, const typename Values::value_type>(
      values.data(), {values.size()}, owner));
}

/// (values, indices, row starts, shape), where the middle two are None for a dense matrix.
nb::tuple borrow_matrix(const Matrix& matrix, nb::handle owner);

/// The same, with arrays that take over the matrix.
nb::tuple to_arrays(Matrix matrix);

/// A member of a bound object, which is a matrix or a list of numbers, in place.
template <auto member, class Owner>
auto borrowed(const Owner& owner) {
  if constexpr (std::is_same_v<decltype(member), Matrix Owner::*>) {
    return borrow_matrix(owner.*member, nb::find(owner));
  } else {
    return borrow(owner.*member, nb::find(owner));
  }
}

}  // namespace margent::python
