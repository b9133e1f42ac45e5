// The products of one degree are ordered by their first feature. Those that start with feature f
// are f times the last so many of the degree below, which gives both their values and their places.
#include "margent/polynomial.hpp"

#include "base/buffer.hpp"
#include "base/executor.hpp"
#include "base/message.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

constexpr double most_products = 1e9;  // Over all rows.

/// The number of products of exactly `degree` out of so many features.
double count_products(const Polynomial& polynomial, std::size_t degree, std::size_t features) {
  double count = 1;
  for (std::size_t i = 0; i < degree; ++i) {
    const auto done = static_cast<double>(i);
    count = count *
            std::max(0.0, static_cast<double>(features) +
                              (polynomial.interactions_only ? -done : done)) /
            (done + 1);
  }
  return count;
}

/// How many products of `degree` use only the features from `first` on.
std::size_t products_from(const Polynomial& polynomial, std::size_t degree, std::size_t first) {
  return static_cast<std::size_t>(count_products(polynomial, degree, polynomial.columns - first));
}

/// Calls `extend(degree, feature, first, count, to)`: the `count` terms from `first` on, times the
/// feature, are the terms from `to` on. It starts at degree 2.
template <class Extend>
void for_each_run(const Polynomial& polynomial, Extend extend) {
  std::size_t to = polynomial.columns + (polynomial.constant ? 1 : 0);
  for (std::size_t degree = 2; degree <= polynomial.degree; ++degree) {
    const std::size_t end = to;
    for (std::size_t feature = 0; feature < polynomial.columns; ++feature) {
      const std::size_t count =
          products_from(polynomial, degree - 1, feature + (polynomial.interactions_only ? 1 : 0));
      extend(degree, feature, end - count, count, to);
      to += count;
    }
  }
}

/// Appends one row's products.
void expand_sparse(const Polynomial& polynomial, const Row& x, std::vector<double>& values,
                   std::vector<std::int32_t>& places) {
  if (polynomial.constant) {
    values.push_back(1);
    places.push_back(0);
  }
  std::size_t below = values.size();              // Where the degree below starts.
  std::size_t end = polynomial.constant ? 1 : 0;  // The place after its last.
  for (std::size_t degree = 1; degree <= polynomial.degree; ++degree) {
    const std::size_t own = values.size();
    const std::size_t own_end = end + products_from(polynomial, degree, 0);
    for (std::size_t entry = 0; entry < x.values.size() && x.column(entry) < polynomial.columns;
         ++entry) {
      const std::size_t feature = x.column(entry);
      const std::size_t to = own_end - products_from(polynomial, degree, feature);
      const std::size_t first =
          end -
          products_from(polynomial, degree - 1, feature + (polynomial.interactions_only ? 1 : 0));
      for (std::size_t term = below; term < (degree == 1 ? below + 1 : own); ++term) {
        if (degree > 1 && static_cast<std::size_t>(places[term]) < first) continue;
        values.push_back(x.values[entry] * (degree == 1 ? 1 : values[term]));
        places.push_back(static_cast<std::int32_t>(to + (degree == 1 ? 0 : places[term] - first)));
      }
    }
    below = own;
    end = own_end;
  }
}

void check_size(const Polynomial& polynomial, const MatrixView& x) {
  auto products = static_cast<double>(x.rows()) * static_cast<double>(polynomial.terms());
  RowBuffer buffer;
  for (std::size_t i = 0; x.is_sparse() && i < x.rows(); ++i) {
    if (i == 0) products = 0;
    for (std::size_t degree = 1; degree <= polynomial.degree; ++degree) {
      products += count_products(polynomial, degree, x.row(i, buffer).values.size());
    }
  }
  if (products > most_products) {
    throw DataError(message("degree ", polynomial.degree, " gives ", products,
                            " products over all rows, past the limit of ", most_products));
  }
  check_width(x, polynomial.columns);
}

}  // namespace

std::size_t Polynomial::terms() const {
  constexpr std::size_t max_degree = 100;
  require(degree >= 1 && degree <= max_degree, "degree", "from 1 to 100",
          static_cast<double>(degree));
  double count = constant ? 1 : 0;
  for (std::size_t own = 1; own <= degree; ++own) count += count_products(*this, own, columns);
  if (count > max_polynomial_terms) {
    throw OptionError(message("degree ", degree, " on ", columns, " features gives ", count,
                              " products, past the limit of ", max_polynomial_terms));
  }
  return static_cast<std::size_t>(count);
}

std::vector<std::int32_t> Polynomial::factors() const {
  std::vector<std::int32_t> table(terms() * degree, -1);
  for (std::size_t j = 0; j < columns; ++j) {
    table[(j + (constant ? 1 : 0)) * degree] = static_cast<std::int32_t>(j);
  }
  for_each_run(*this, [&](std::size_t own, std::size_t feature, std::size_t first,
                          std::size_t count, std::size_t to) {
    for (std::size_t i = 0; i < count; ++i) {
      table[(to + i) * degree] = static_cast<std::int32_t>(feature);
      std::copy_n(&table[(first + i) * degree], own - 1, &table[(to + i) * degree + 1]);
    }
  });
  return table;
}

void Polynomial::expand(std::span<const double> x, std::span<double> out) const {
  if (constant) out[0] = 1;
  std::ranges::copy(x, out.begin() + (constant ? 1 : 0));
  for_each_run(*this, [&](std::size_t /*degree*/, std::size_t feature, std::size_t first,
                          std::size_t count, std::size_t to) {
    const double factor = x[feature];
    for (std::size_t i = 0; i < count; ++i) out[to + i] = factor * out[first + i];
  });
}

Matrix Polynomial::apply(const MatrixView& x, const Execution& execution) const {
  Executor executor(execution);
  check_size(*this, x);
  const std::size_t width = terms();
  std::vector<double> values = roomy_vector<double>(x.is_sparse() ? 0 : x.rows() * width);
  std::vector<std::int32_t> places;
  std::vector<std::int64_t> starts{0};
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    check_row(row, i);
    width > 10'000 ? executor.checkpoint() : executor.checkpoint_at(i);
    if (row.dense) {
      values.resize(values.size() + width);
      expand(row.values, std::span(values).last(width));
    } else {
      expand_sparse(*this, row, values, places);
    }
    if (!std::all_of(values.begin() + starts.back(), values.end(), is_usable)) {
      throw DataError(i, message("a product of degree up to ", degree, " is past the limit of ±",
                                 max_magnitude, "; scale the features"));
    }
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  if (!x.is_sparse()) return Matrix::dense(std::move(values), x.rows(), width);
  return Matrix::sparse(std::move(values), std::move(places), std::move(starts), width);
}

}  // namespace margent
