#include "decompose/symmetric_eigen.hpp"

namespace margent {
namespace {

/// Turns x into the u for which I - uuᵀ leaves only x's first entry, and returns that entry.
double make_reflector(std::span<double> x, const Ops& ops) {
  const double first = x[0];
  const double rest = ops.dot(x.data() + 1, x.data() + 1, x.size() - 1);
  if (rest < 1e-140) {
    std::ranges::fill(x, 0.0);
    return first;
  }
  const double length = std::copysign(std::sqrt(first * first + rest), first);
  x[0] += length;
  const double scale = 1 / std::sqrt(length * x[0]);
  for (double& value : x) value *= scale;
  return -length;
}

/// Leaves whole blocks on the diagonal, and zeros in the padding.
void complete_blocks(const Square& matrix, std::size_t size) {
  const std::size_t end = round_up(size, symmetric_block);
  for (std::size_t i = 0; i < end; ++i) {
    std::fill(matrix.row(i) + size, matrix.row(i) + end, 0.0);
    for (std::size_t j = i - i % symmetric_block; j < i; ++j) matrix.at(i, j) = matrix.at(j, i);
  }
}

}  // namespace

SymmetricEigen::SymmetricEigen(Square matrix, std::size_t size, Executor& executor)
    : executor_(executor),
      ops_(ops_for(executor.execution())),
      reflectors_(std::move(matrix)),
      values_(size),
      order_(first_indices(size)) {
  make_diagonal(make_tridiagonal());
  std::ranges::stable_sort(order_, [&](Index a, Index b) { return values_[a] > values_[b]; });
  values_ = gather(values_, order_);
}

// Each pass over the matrix finishes one reflection and starts the next. Returns the entries beside
// the diagonal.
Vector SymmetricEigen::make_tridiagonal() {
  const std::size_t size = values_.size();
  const std::size_t end = round_up(size, symmetric_block);
  complete_blocks(reflectors_, size);
  Vector beside(size);
  const Sheet vectors(4, end);
  double* v = vectors.row(0);
  double* w = vectors.row(1);
  double* next = vectors.row(2);
  double* product = vectors.row(3);
  for (std::size_t j = 0; j < size; ++j) {
    if (j % 8 == 7) executor_.checkpoint();
    double* row = reflectors_.row(j);
    ops_.add_scaled(-v[j], w + j, row + j, size - j);
    ops_.add_scaled(-w[j], v + j, row + j, size - j);
    values_[j] = std::exchange(row[j], 0);
    if (j + 1 == size) break;
    v[j] = w[j] = 0;
    beside[j] = make_reflector({row + j + 1, row + size}, ops_);
    std::fill_n(next, j + 1, 0.0);
    std::copy(row + j + 1, row + size, next + j + 1);
    std::fill_n(product, end, 0.0);
    ops_.matrix.reflect_symmetric(reflectors_.matrix(), j + 1 - (j + 1) % symmetric_block, end,
                                  {v, w, next, product});
    std::fill_n(product, j + 1, 0.0);
    ops_.add_scaled(-ops_.dot(next, product, size) / 2, next, product, size);
    std::swap(v, next);
    std::swap(w, product);
  }
  return beside;
}

void SymmetricEigen::make_diagonal(Vector beside) {
  double largest = 0;
  for (std::size_t i = 0; i < beside.size(); ++i) {
    largest = std::max({largest, std::abs(values_[i]), std::abs(beside[i])});
  }
  const auto couples = [&](std::size_t i) {
    return std::abs(beside[i]) >
           1e-16 * (std::abs(values_[i]) + std::abs(values_[i + 1]) + 0.01 * largest);
  };
  rotations_.reserve(values_.size() * values_.size() * 5 / 4);
  for (std::size_t bottom = values_.size() - 1; bottom > 0;) {
    std::size_t top = bottom;
    while (top > 0 && couples(top - 1)) --top;
    if (top > 0) beside[top - 1] = 0;
    if (top == bottom) {
      --bottom;
      continue;
    }
    if (sweeps_.size() % 64 == 63) executor_.checkpoint();
    sweep(top, bottom, beside);
  }
}

// With Wilkinson's shift: the eigenvalue of the last 2 × 2 block that is nearer its last entry.
void SymmetricEigen::sweep(std::size_t top, std::size_t bottom, Vector& beside) {
  const double half = (values_[bottom - 1] - values_[bottom]) / 2;
  const double square = beside[bottom - 1] * beside[bottom - 1];
  const double shift =
      values_[bottom] - square / (half + std::copysign(std::sqrt(half * half + square), half));
  double kept = values_[top] - shift;
  double bulge = beside[top];
  double above = values_[top];
  double between = beside[top];
  for (std::size_t k = top; k < bottom; ++k) {
    const double length = std::sqrt(kept * kept + bulge * bulge);
    const double c = length > 1e-150 ? kept / length : 1;
    const double s = length > 1e-150 ? bulge / length : 0;
    rotations_.push_back({c, s});
    if (k > top) beside[k - 1] = length;
    const double mixed = s * (values_[k + 1] - above) + 2 * c * between;
    values_[k] = above + s * mixed;
    above = values_[k + 1] - s * mixed;
    kept = c * mixed - between;
    bulge = s * beside[k + 1];
    between = c * beside[k + 1];
  }
  values_[bottom] = above;
  beside[bottom - 1] = kept;
  sweeps_.push_back({top, rotations_.size()});
}

Sheet SymmetricEigen::vectors(std::size_t count) const {
  // In place of 0, which rotations would fill with subnormal numbers that are slow to work on.
  constexpr double background = 1e-100;
  const std::size_t size = values_.size();
  const std::size_t width = ops_.matrix.strip_columns;
  Sheet vectors(size, count);
  const std::size_t threads = executor_.threads_for(static_cast<double>(count * size * size) / 2);
  executor_.for_each_with<Buffer<double>>(
      divide_up(count, width), threads, [&](Buffer<double>& memory, std::size_t task) {
        const Indices places = piece_of(Indices(order_).first(count), task, width);
        const Slab strip{memory.reserve(size * width), size, places.size(), width};
        std::fill_n(strip.values, size * width, background);
        for (std::size_t c = 0; c < places.size(); ++c) strip.row(places[c])[c] = 1;
        for (std::size_t i = sweeps_.size(); i-- > 0;) {
          const std::size_t begin = i == 0 ? 0 : sweeps_[i - 1].end;
          ops_.matrix.rotate_strip(std::span(rotations_).subspan(begin, sweeps_[i].end - begin),
                                   strip.row(sweeps_[i].row));
        }
        ops_.matrix.reflect_strip({reflectors_.row(0), size, size, reflectors_.matrix().stride},
                                  strip.values);
        copy_slab(strip, vectors.slab().columns_from(task * width, places.size()));
      });
  return vectors;
}

}  // namespace margent
