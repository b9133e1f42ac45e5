#include "linear/square.hpp"

#include <cmath>

namespace margent {

Square::Square(std::size_t size, Executor& executor)
    : Cholesky(round_up(size + 1, gram_padding), ops_for(executor.execution())),
      executor_(executor),
      all_ops_(ops_for(executor.execution())) {
  resize(size);
  std::fill_n(row(0), std::min(round_up(size + 1, gram_padding), size + 9) * stride(), 0.0);
}

Vector Square::diagonal() const {
  Vector entries(size());
  for (std::size_t i = 0; i < size(); ++i) entries[i] = at(i, i);
  return entries;
}

void Square::add(const Square& other, double factor) {
  for (std::size_t i = 0; i < size(); ++i) {
    all_ops_.add_scaled(factor, other.row(i) + i, row(i) + i, size() - i);
  }
}

void Square::mirror() {
  constexpr std::size_t band = 16;  // Rows that are filled together share the lines that they read.
  for (std::size_t top = 0; top < size(); top += band) {
    const std::size_t end = std::min(size(), top + band);
    for (std::size_t j = 0; j < end; ++j) {
      for (std::size_t i = std::max(top, j + 1); i < end; ++i) at(i, j) = at(j, i);
    }
  }
}

double Square::factor(double floor) {
  const Vector original = diagonal();
  double least = 1;
  Buffer<double> panels;
  for (std::size_t first = 0; first < size(); first += gram_padding) {
    const std::size_t end = std::min(size(), first + gram_padding);
    for (std::size_t i = first; i < end; ++i) {
      for (std::size_t above = first; above < i; ++above) {
        all_ops_.add_scaled(-at(above, i), row(above) + i, row(i) + i, size() - i);
      }
      const double pivot = at(i, i);
      if (original[i] > 0) least = std::min(least, pivot / original[i]);
      const bool kept = pivot > floor * original[i] && pivot > 0;
      const double inverse = kept ? 1 / std::sqrt(pivot) : 0;
      for (std::size_t j = i; j < size(); ++j) at(i, j) *= inverse;
      if (!kept) at(i, i) = HUGE_VAL;
    }
    if (end < size()) update_trailing(first, end, panels);
  }
  return least;
}

void Square::update_trailing(std::size_t first, std::size_t end, Buffer<double>& panels) {
  const GramOps<double>& gram = all_ops_.linear.double_gram;
  const std::size_t width = size() - end;
  const std::vector<Index> rows = first_indices(end - first);
  const Vector zeros(width);
  const Vector ones(std::max(width, rows.size()), 1);
  gram.pack({.values = row(first) + end,
             .width = width,
             .stride = static_cast<std::ptrdiff_t>(stride()),
             .rows = rows},
            {zeros.data(), ones.data(), ones.data()},
            panels.reserve(rows.size() * (width + gram_padding)));
  const double cycles = static_cast<double>(rows.size() * width * width) / 16;
  executor_.for_each(
      divide_up(width, gram.panel_columns), executor_.threads_for(cycles), [&](std::size_t panel) {
        gram.add_panel(panels.data(), rows.size(), panel, width, -1, {row(end) + end, stride()});
      });
}

void Square::absorb(double* columns, std::size_t depth, std::size_t first_column) {
  for (std::size_t j = first_column; j < size(); ++j) {
    if (j % 64 == 63) executor_.checkpoint();
    double* reflector = columns + j * depth;
    const double below = all_ops_.dot(reflector, reflector, depth);
    if (below < 1e-290) continue;
    // The reflector is (top - length, column), with the sign of `length` that cannot cancel.
    const double top = at(j, j);
    const double length = -std::copysign(std::sqrt(top * top + below), top);
    const double head = top - length;
    const double gain = 1 / (length * head);
    at(j, j) = length;
    for (std::size_t k = j + 1; k < size(); ++k) {
      double* column = columns + k * depth;
      const double step = gain * (head * at(j, k) + all_ops_.dot(reflector, column, depth));
      at(j, k) += step * head;
      all_ops_.add_scaled(step, reflector, column, depth);
    }
  }
}

void Square::drop(std::size_t variable) {
  Vector rest(row(variable), row(variable) + size());
  std::fill(row(variable) + variable, row(variable) + size(), 0.0);
  at(variable, variable) = HUGE_VAL;
  absorb(rest.data(), 1, variable + 1);
}

}  // namespace margent
