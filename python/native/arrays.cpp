#include "arrays.hpp"

namespace margent::python {
namespace {

/// The array's data as whichever of the two types it has.
template <class Variant, class Array>
Variant typed(const Array& array) {
  using First = std::variant_alternative_t<0, Variant>;
  using Second = std::variant_alternative_t<1, Variant>;
  if (array.dtype() == nb::dtype<std::remove_cvref_t<decltype(*First())>>()) {
    return static_cast<First>(array.data());
  }
  if (array.dtype() == nb::dtype<std::remove_cvref_t<decltype(*Second())>>()) {
    return static_cast<Second>(array.data());
  }
  throw nb::type_error("values must be float32 or float64, and indices int32 or int64");
}

}  // namespace

Samples::Samples(nb::handle x) {
  if (nb::isinstance<Matrix>(x)) {
    own_ = nb::inst_ptr<Matrix>(x);
    return;
  }
  if (nb::try_cast(x, values_, false)) {
    if (values_.ndim() != 2) throw nb::value_error("X must have two dimensions");
    rows_ = values_.shape(0);
    columns_ = values_.shape(1);
    return;
  }
  const auto flat = [&](const char* name) {
    return Array(
        nb::cast<nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>>(x.attr(name)));
  };
  values_ = flat("data");
  indices_ = flat("indices");
  row_starts_ = flat("indptr");
  const nb::object shape = x.attr("shape");
  rows_ = nb::cast<std::size_t>(shape[0]);
  columns_ = nb::cast<std::size_t>(shape[1]);
  if (row_starts_.size() != rows_ + 1) {
    throw nb::value_error("X.indptr must have one more element than X has rows");
  }
}

MatrixView Samples::view() const {
  if (own_ != nullptr) return own_->view();
  const auto values = typed<MatrixView::Reals>(values_);
  if (!row_starts_.is_valid()) {
    return MatrixView::strided(values, rows_, columns_, values_.stride(0), values_.stride(1));
  }
  return MatrixView::sparse(values, typed<MatrixView::Integers>(indices_),
                            std::min(values_.size(), indices_.size()),
                            typed<MatrixView::Integers>(row_starts_), rows_, columns_);
}

nb::tuple borrow_matrix(const Matrix& matrix, nb::handle owner) {
  const bool sparse = matrix.is_sparse();
  return nb::make_tuple(borrow(matrix.values(), owner),
                        sparse ? borrow(matrix.indices(), owner) : nb::none(),
                        sparse ? borrow(matrix.row_starts(), owner) : nb::none(),
                        nb::make_tuple(matrix.rows(), matrix.columns()));
}

nb::tuple to_arrays(Matrix matrix) {
  const nb::tuple shape = nb::make_tuple(matrix.rows(), matrix.columns());
  const auto copy = [&](auto array) {
    return matrix.is_sparse() ? nb::cast(to_array(std::vector(array.begin(), array.end())))
                              : nb::none();
  };
  const nb::object indices = copy(matrix.indices());
  const nb::object starts = copy(matrix.row_starts());
  return nb::make_tuple(to_array(std::move(matrix).release_values()), indices, starts, shape);
}

}  // namespace margent::python
