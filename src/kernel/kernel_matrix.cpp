#include "kernel/kernel_matrix.hpp"

#include <array>
#include <cmath>

namespace margent {
namespace {

// A larger gram holds more free variables at once, but each step then waits longer for memory, and
// it leaves less for the rows.
constexpr std::size_t most_in_gram = 2048;
constexpr std::size_t most_without_rows = 4096;

// Rounds ask for each row several times. Keeping it pays if it is dear to compute, or if the rows
// are short enough to stay in the processor's caches.
bool caching_pays(double value_cycles, std::size_t columns, std::size_t capacity) {
  constexpr double cycles_worth_keeping = 2.5;
  constexpr std::size_t short_row = 2048;
  constexpr std::size_t fewest_useful_rows = 512;
  return capacity >= std::min(columns, fewest_useful_rows) &&
         (value_cycles > cycles_worth_keeping || columns <= short_row);
}

/// Rows and their weights, with the signs taking turns. Partial sums then stay small, and in float
/// so does their rounding error.
struct Terms {
  Terms(Indices all_rows, std::span<const double> all_weights)
      : rows(all_rows.size()), weights(all_rows.size()) {
    const auto positives = static_cast<std::size_t>(
        std::ranges::count_if(all_weights, [](double weight) { return weight > 0; }));
    const std::size_t pairs = std::min(positives, rows.size() - positives);
    std::array<std::size_t, 2> turns{};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::size_t side = all_weights[i] > 0 ? 1 : 0;
      const std::size_t turn = turns[side]++;
      const std::size_t place = turn < pairs ? 2 * turn + side : pairs + turn;
      rows[place] = all_rows[i];
      weights[place] = all_weights[i];
    }
  }

  std::vector<Index> rows;
  std::vector<double> weights;
};

}  // namespace

template <class T>
KernelMatrix<T>::KernelMatrix(const KernelSource& source, Executor& executor)
    : source_(source),
      executor_(executor),
      ops_(ops_for(executor.execution())),
      focus_(source.make_columns(executor, T{})),
      passing_(source.make_columns(executor, T{})) {}

template <class T>
void KernelMatrix<T>::focus(std::vector<Index> samples, std::size_t bytes, bool recur) {
  if (recur && caching_ && cache_.capacity() == samples.size() && samples == samples_) return;
  samples_ = std::move(samples);
  packed_ = false;
  in_gram_.clear();
  const std::size_t columns = samples_.size();

  // The gram gets a third of the memory at most, since the active-set method needs as much again.
  const auto side_within = [&](std::size_t value_bytes, std::size_t most) {
    const double fitting = std::sqrt(static_cast<double>(bytes) / static_cast<double>(value_bytes));
    return std::clamp<std::size_t>(static_cast<std::size_t>(fitting), 128, most);
  };
  const auto gram_values = [&] {
    // A sample may have two variables, and so two places.
    const std::size_t side = std::min(largest_gram_, 2 * columns);
    return side * spread_stride<T>(side);
  };
  largest_gram_ = side_within(3 * sizeof(double), most_in_gram);

  constexpr bool is_float = std::is_same_v<T, float>;
  const std::size_t row_bytes =
      bytes - std::min(bytes, (is_float ? 1 : 2) * gram_values() * sizeof(T));
  const std::size_t capacity =
      std::min(columns, row_bytes / (spread_stride<T>(columns) * sizeof(T)));
  caching_ =
      (recur && capacity == columns) || caching_pays(source_.value_cycles(), columns, capacity);
  if (is_float && !caching_) largest_gram_ = side_within(2 * sizeof(T), most_without_rows);
  gram_ = {gram_memory_.reserve(gram_values()), 0};
  if (!caching_) return;
  cache_.reset(columns, capacity);
  if (capacity < columns) largest_gram_ = std::min(largest_gram_, capacity);
}

template <class T>
KernelColumns<T>& KernelMatrix<T>::focus_columns() {
  if (!packed_) focus_->assign(samples_);
  packed_ = true;
  return *focus_;
}

template <class T>
std::vector<T*> KernelMatrix<T>::cache_rows(Indices positions) const {
  std::vector<T*> rows(positions.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = cache_.row(positions[i]);
  return rows;
}

template <class T>
Gram<T> KernelMatrix<T>::gram(Indices positions) {
  caching_ ? copy_gram(positions) : compute_gram(positions);
  return gram_;
}

template <class T>
void KernelMatrix<T>::compute_gram(Indices positions) {
  gram_.stride = spread_stride<T>(positions.size());
  const std::vector<Index> samples = gather(samples_, positions);
  std::vector<T*> rows(samples.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = gram_.row(i);
  passing_->assign(samples);
  passing_->store(samples, rows);
}

// Only the places whose position has changed are filled: their rows from the cache, and their
// columns by symmetry.
template <class T>
void KernelMatrix<T>::copy_gram(Indices positions) {
  const std::size_t size = positions.size();
  // With far more features than samples most become support vectors, and symmetry halves the work.
  const std::size_t columns = samples_.size();
  if (!packed_ && cache_.capacity() == columns && source_.column_elements() > 2 * columns) {
    focus_columns().store_square(samples_, cache_rows(cache_.admit(first_indices(columns))));
  }
  const std::vector<Index> missing = cache_.admit(positions);
  focus_columns().store(gather(samples_, missing), cache_rows(missing));
  if (spread_stride<T>(size) > gram_.stride) {
    gram_.stride = spread_stride<T>(std::min({3 * size, largest_gram_, 2 * samples_.size()}));
    in_gram_.clear();
  }
  std::vector<Index> fresh;
  std::vector<Index> kept;
  fresh.reserve(size);
  kept.reserve(size);
  for (Index i = 0; i < size; ++i) {
    (i < in_gram_.size() && in_gram_[i] == positions[i] ? kept : fresh).push_back(i);
  }
  in_gram_.assign(positions.begin(), positions.end());

  constexpr std::size_t rows_per_task = 16;
  const std::size_t threads = executor_.threads_for(static_cast<double>(fresh.size() * size));
  const auto for_each_row = [&](Indices rows, auto fill) {
    executor_.for_each(divide_up(rows.size(), rows_per_task), threads, [&](std::size_t task) {
      for (const Index i : piece_of(rows, task, rows_per_task)) {
        fill(i, gram_.row(i));
        std::fill(gram_.row(i) + size, gram_.row(i) + round_up(size, column_padding), T{0});
      }
    });
  };
  for_each_row(fresh, [&](Index i, T* to) {
    const T* from = cache_.row(positions[i]);
    // The positions are in no order, so the processor would wait for each line in turn.
    constexpr std::size_t line = 64 / sizeof(T);
    for (std::size_t j = 0; size * line > columns && j < columns; j += line) {
      __builtin_prefetch(from + j);
    }
    for (std::size_t j = 0; j < size; ++j) to[j] = from[positions[j]];
  });
  for_each_row(kept, [&](Index i, T* to) {
    const Gram<T> from = gram_;
    for (const Index j : fresh) to[j] = from.row(j)[i];
  });
}

template <class T>
void KernelMatrix<T>::update(Indices positions, std::span<const double> weights, double* sums) {
  const Terms terms(positions, weights);
  if (!caching_) return focus_columns().add(gather(samples_, terms.rows), terms.weights, sums);

  const std::vector<T*> rows = cache_rows(terms.rows);
  const std::vector<T> rounded(terms.weights.begin(), terms.weights.end());
  const std::size_t columns = round_up(samples_.size(), column_padding);
  const std::size_t threads = executor_.threads_for(static_cast<double>(rows.size() * columns) / 4);
  const std::size_t share = round_up(divide_up(columns, threads), column_padding);
  executor_.for_each(divide_up(columns, share), threads, [&](std::size_t part) {
    ops_.of<T>().sum_rows(rows.data(), rounded.data(), rows.size(), part * share,
                          std::min(columns, (part + 1) * share), sums);
  });
}

template <class T>
std::vector<double> KernelMatrix<T>::evaluate(Indices rows, std::span<const double> weights,
                                              Indices columns) {
  // The columns are packed a slab at a time, so that they never make a second copy of the data.
  constexpr std::size_t slab_bytes = 2 << 20;
  // The rows are packed again for each slab, though, so a slab must not be too thin.
  const std::size_t thinnest = std::clamp<std::size_t>(columns.size() / 4, 128, 512);
  const std::size_t slab = round_up(
      std::max(thinnest, slab_bytes / (sizeof(T) * source_.column_elements())), column_padding);
  const Terms terms(rows, weights);
  std::vector<double> sums(round_up(columns.size(), column_padding));
  for (std::size_t i = 0; !rows.empty() && i * slab < columns.size(); ++i) {
    passing_->assign(piece_of(columns, i, slab));
    passing_->add(terms.rows, terms.weights, &sums[i * slab]);
  }
  sums.resize(columns.size());
  return sums;
}

template class KernelMatrix<float>;
template class KernelMatrix<double>;

}  // namespace margent
