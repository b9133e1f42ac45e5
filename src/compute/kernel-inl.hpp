// Kernel values of a strip of rows against a chunk of columns. Each panel's products go through
// the activation to their consumer while they are still in the first-level cache.
#if defined(MARGENT_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_KERNEL_INL
#undef MARGENT_KERNEL_INL
#else
#define MARGENT_KERNEL_INL
#endif

#include "compute/product-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

/// sums[0 .. lanes) += v.
template <class T>
HWY_INLINE void add_to_doubles(Vec<T> v, double* HWY_RESTRICT sums) {
  HWY_ALIGN T values[lanes<T>];
  hn::Store(v, Tag<T>(), values);
  const Tag<double> d;
  const hn::Rebind<T, Tag<double>> narrow;
  for (std::size_t i = 0; i < lanes<T>; i += lanes<double>) {
    if constexpr (std::is_same_v<T, float>) {
      hn::StoreU(hn::Add(hn::LoadU(d, sums + i), hn::PromoteTo(d, hn::Load(narrow, values + i))), d,
                 sums + i);
    } else {
      hn::StoreU(hn::Add(hn::LoadU(d, sums + i), v), d, sums + i);
    }
  }
}

// A consumer takes a panel's kernel values row by row, and is then told that the panel is done.
// Each panel gets a new one.

template <class T, std::size_t vectors>
struct StoreConsumer {
  T* const* out;

  HWY_INLINE void take(std::size_t row, std::size_t column, const Vec<T>* values) {
    T* target = out[row] + column;
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      hn::StoreU(values[v], Tag<T>(), target + v * lanes<T>);
    }
  }
  HWY_INLINE void finish(std::size_t /*column*/) {}
};

template <class T, std::size_t vectors, Arithmetic arithmetic>
struct SumConsumer {
  const T* weights;
  double* sums;
  Vec<T> partial[vectors];

  HWY_INLINE SumConsumer(const T* row_weights, double* column_sums)
      : weights(row_weights), sums(column_sums) {
#pragma GCC unroll 4
    for (auto& sum : partial) sum = hn::Zero(Tag<T>());
  }
  HWY_INLINE void take(std::size_t row, std::size_t /*column*/, const Vec<T>* values) {
    const auto weight = hn::Set(Tag<T>(), weights[row]);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      partial[v] = mul_add<arithmetic>(weight, values[v], partial[v]);
    }
  }
  HWY_INLINE void finish(std::size_t column) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      add_to_doubles<T>(partial[v], sums + column + v * lanes<T>);
    }
  }
};

template <class T, std::size_t vectors>
using FastSumConsumer = SumConsumer<T, vectors, Arithmetic::fast>;

template <class T, std::size_t vectors>
struct SpreadConsumer {
  const std::size_t* starts;
  const Lists<double>::Entry* terms;
  T* sums;
  std::size_t stride;

  HWY_INLINE void take(std::size_t row, std::size_t column, const Vec<T>* values) {
    const Tag<T> d;
    const auto* end = terms + starts[row + 1];
    for (const auto* term = terms + starts[row]; term != end; ++term) {
      const auto weight = hn::Set(d, static_cast<T>(term->value));
      T* target = sums + term->key * stride + column;
#pragma GCC unroll 4
      for (std::size_t v = 0; v < vectors; ++v) {
        hn::Store(hn::MulAdd(weight, values[v], hn::Load(d, target + v * lanes<T>)), d,
                  target + v * lanes<T>);
      }
    }
  }
  HWY_INLINE void finish(std::size_t /*column*/) {}
};

/// A panel's products before the activation.
template <class T>
struct Products {
  const T* values;  ///< rows × panel_columns
  T* const* rare;   ///< Null, or for each row what the rare features add to every column.
  std::size_t rows;
  std::size_t column;  ///< The panel's first column in its chunk.
  int degree;
  const T* next_panel;  ///< To be fetched meanwhile, this many elements with each row.
  std::size_t fetch_per_row;
};

template <Activation activation, class T, std::size_t vectors, class Consumer>
HWY_INLINE void consume_panel(const Products<T> in, Consumer& consumer) {
  const Tag<T> d;
  for (std::size_t row = 0; row < in.rows; ++row) {
    Vec<T> values[vectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      values[v] = hn::Load(d, in.values + row * panel_columns<T> + v * lanes<T>);
    }
    for (std::size_t i = 0; i < in.fetch_per_row; i += 64 / sizeof(T)) {
      __builtin_prefetch(in.next_panel + row * in.fetch_per_row + i, 0, 2);
    }
    if (in.rare != nullptr) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < vectors; ++v) {
        values[v] = hn::Add(values[v], hn::LoadU(d, in.rare[row] + in.column + v * lanes<T>));
        // Cancellation between very large rare values could otherwise overflow the exponent.
        if constexpr (activation == Activation::exp2) values[v] = hn::Min(values[v], hn::Zero(d));
      }
    }
#pragma GCC unroll 4
    for (std::size_t v = 0; v < vectors; ++v) {
      values[v] = activate<activation, T>(values[v], in.degree);
    }
    consumer.take(row, in.column, values);
  }
  consumer.finish(in.column);
}

template <class T, std::size_t vectors, class Consumer, class... Arguments>
HWY_NOINLINE void run_panel(const TileFormula& formula, const RowStrip<T>& rows,
                            const ColumnChunk<T>& columns, std::size_t column, T* const* rare,
                            Arguments... arguments) {
  HWY_ALIGN T values[strip_rows * panel_columns<T>];
  const T* panel = columns.panels + column * formula.width;
  multiply_panel<T, vectors>({formula, rows, panel, columns.offsets + column}, values);
  // Listed rows read a panel in an order that the hardware prefetcher cannot follow.
  const bool fetch =
      formula.product == Product::listed && column + panel_columns<T> < columns.count;
  const std::size_t panel_size = panel_columns<T> * formula.width;
  const Products<T> products{values,
                             rare,
                             rows.count,
                             column,
                             formula.degree,
                             panel + panel_size,
                             fetch ? panel_size / strip_rows : 0};
  Consumer consumer{arguments...};
  switch (formula.activation) {
    case Activation::identity:
      return consume_panel<Activation::identity, T, vectors>(products, consumer);
    case Activation::power:
      return consume_panel<Activation::power, T, vectors>(products, consumer);
    case Activation::exp2:
      return consume_panel<Activation::exp2, T, vectors>(products, consumer);
    case Activation::tanh:
      return consume_panel<Activation::tanh, T, vectors>(products, consumer);
  }
}

/// `rare` has room for a padded row per row of the strip, if the chunk has rare features.
template <template <class, std::size_t> class Consumer, class T, class... Arguments>
void run_chunk(const TileFormula& formula, const RowStrip<T>& rows, const ColumnChunk<T>& columns,
               T* const* rare, Arguments... arguments) {
  if (!columns.has_rare) rare = nullptr;
  for (std::size_t row = 0; rare != nullptr && row < rows.count; ++row) {
    multiply_rare(rows, row, columns, rare[row]);
  }
  for (std::size_t column = 0; column < columns.count; column += panel_columns<T>) {
    // A narrow tile makes the prediction of a single row up to four times cheaper.
    if (columns.count - column <= lanes<T>) {
      run_panel<T, 1, Consumer<T, 1>>(formula, rows, columns, column, rare, arguments...);
    } else {
      run_panel<T, panel_vectors, Consumer<T, panel_vectors>>(formula, rows, columns, column, rare,
                                                              arguments...);
    }
  }
}

template <class T>
std::array<T*, strip_rows> rare_scratch(const ColumnChunk<T>& columns, Buffer<T>& scratch) {
  std::array<T*, strip_rows> rows{};
  if (!columns.has_rare) return rows;
  const std::size_t stride = spread_stride<T>(columns.count);
  T* memory = scratch.reserve(strip_rows * stride);
  for (std::size_t row = 0; row < strip_rows; ++row) rows[row] = memory + row * stride;
  return rows;
}

template <class T>
void store_kernel(const TileFormula& formula, const RowStrip<T>& rows,
                  const ColumnChunk<T>& columns, T* const* out, std::size_t first) {
  std::array<T*, strip_rows> targets{};
  for (std::size_t row = 0; row < rows.count; ++row) {
    targets[row] = out[row] + first;
    std::fill(targets[row] + columns.count, targets[row] + round_up(columns.count, column_padding),
              T{0});
  }
  run_chunk<StoreConsumer>(formula, rows, columns, targets.data(), targets.data());
}

template <class T>
void sum_kernel(const TileFormula& formula, const RowStrip<T>& rows, const ColumnChunk<T>& columns,
                const T* weights, double* sums, Buffer<T>& scratch) {
  run_chunk<FastSumConsumer>(formula, rows, columns, rare_scratch(columns, scratch).data(), weights,
                             sums);
}

template <class T>
void spread_kernel(const TileFormula& formula, const RowStrip<T>& rows,
                   const ColumnChunk<T>& columns, const Lists<double>& terms, std::size_t first,
                   T* sums, std::size_t stride, Buffer<T>& scratch) {
  run_chunk<SpreadConsumer>(formula, rows, columns, rare_scratch(columns, scratch).data(),
                            terms.starts.data() + first, terms.entries.data(), sums, stride);
}

template <class T, Arithmetic arithmetic>
void sum_rows(const T* const* rows, const T* weights, std::size_t count, std::size_t begin,
              std::size_t end, double* sums) {
  // Few rows at a time, so that the hardware prefetcher can follow them all.
  constexpr std::size_t group = 12;
  for (std::size_t first = 0; first < count; first += group) {
    const std::size_t last = std::min(count, first + group);
    for (std::size_t column = begin; column < end; column += panel_columns<T>) {
      SumConsumer<T, panel_vectors, arithmetic> consumer(weights, sums);
      for (std::size_t row = first; row < last; ++row) {
        Vec<T> values[panel_vectors];
#pragma GCC unroll 4
        for (std::size_t v = 0; v < panel_vectors; ++v) {
          values[v] = hn::LoadU(Tag<T>(), rows[row] + column + v * lanes<T>);
        }
        consumer.take(row, column, values);
      }
      consumer.finish(column);
    }
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
