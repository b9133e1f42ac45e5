// The products of a strip of rows with one panel of columns, in register tiles.
#if defined(MARGENT_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_PRODUCT_INL
#undef MARGENT_PRODUCT_INL
#else
#define MARGENT_PRODUCT_INL
#endif

#include "compute/activation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

/// A tile is four vectors wide, and as tall as leaves registers for its operands.
constexpr std::size_t panel_vectors = 4;
constexpr std::size_t tile_rows =
    HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) ? 6 : 3;
template <class T>
constexpr std::size_t panel_columns = panel_vectors * lanes<T>;

/// One panel of a chunk, and the strip that it meets.
template <class T>
struct Operands {
  const TileFormula& formula;
  const RowStrip<T>& rows;
  const T* panel;
  const T* column_offsets;
};

/// Rows `first` to `first + tile_rows` against the first `vectors` vectors of the panel, over the
/// slice of features that starts at `feature`. The first slice sets `out`, and later ones add to
/// it.
template <class T, std::size_t vectors, Product product>
HWY_INLINE void dense_tile(const Operands<T>& in, std::size_t first, std::size_t feature,
                           T* HWY_RESTRICT out) {
  const Tag<T> d;
  const std::size_t length = std::min(slice_features, in.formula.width - feature);
  const T* HWY_RESTRICT rows = in.rows.values + in.rows.slice_start(first, feature, length);
  const T* HWY_RESTRICT panel = in.panel + feature * panel_columns<T>;

  Vec<T> sums[tile_rows * vectors];
#pragma GCC unroll 24
  for (auto& sum : sums) sum = hn::Zero(d);
  for (std::size_t k = 0; k < length; ++k, panel += panel_columns<T>) {
    __builtin_prefetch(rows + tile_rows * (2 * length + k));  // The rows of the tile after next.
#pragma GCC unroll 24
    for (std::size_t i = 0; i < tile_rows * vectors; ++i) {
      const auto x = hn::Set(d, rows[i / vectors * length + k]);
      const auto y = hn::Load(d, panel + i % vectors * lanes<T>);
      sums[i] = product == Product::dense ? hn::MulAdd(x, y, sums[i])
                                          : hn::MulAdd(hn::Sub(x, y), hn::Sub(x, y), sums[i]);
    }
  }

  const T* HWY_RESTRICT row_offsets = in.rows.offsets.data() + first;
  const T* HWY_RESTRICT column_offsets = in.column_offsets;
  const auto gain = hn::Set(d, static_cast<T>(in.formula.gain));
  out += first * panel_columns<T>;
#pragma GCC unroll 24
  for (std::size_t i = 0; i < tile_rows * vectors; ++i) {
    const std::size_t column = i % vectors * lanes<T>;
    T* target = out + i / vectors * panel_columns<T> + column;
    const auto before = feature > 0 ? hn::Load(d, target)
                                    : hn::Add(hn::Set(d, row_offsets[i / vectors]),
                                              hn::Load(d, column_offsets + column));
    hn::Store(
        product == Product::dense ? hn::Add(sums[i], before) : hn::MulAdd(sums[i], gain, before), d,
        target);
  }
}

/// Each row's non-zeros against the first `vectors` vectors of the panel. Rows go in twins of equal
/// length, which gives the processor enough independent sums.
template <class T, std::size_t vectors>
HWY_INLINE void listed_rows(const Operands<T>& in, T* HWY_RESTRICT out) {
  const Tag<T> d;
  const auto* const entries = in.rows.listed.entries.data();
  const std::size_t* starts = in.rows.listed.starts.data();
  const T* offsets = in.rows.offsets.data();
  const T* HWY_RESTRICT panel = in.panel;
  const T* HWY_RESTRICT column_offsets = in.column_offsets;
  const std::size_t count = in.rows.count;
  const auto* entry = entries;
  for (std::size_t r = 0; r < count; r += 2) {
    Vec<T> sums[2 * vectors];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 2 * vectors; ++i) {
      sums[i] = hn::Add(hn::Set(d, offsets[r + i / vectors]),
                        hn::Load(d, column_offsets + i % vectors * lanes<T>));
    }
    for (const auto* end = entries + starts[r / 2 + 1]; entry != end; entry += 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 2 * vectors; ++i) {
        const T* feature = panel + entry[i / vectors].key * panel_columns<T>;
        sums[i] = hn::MulAdd(hn::Set(d, entry[i / vectors].value),
                             hn::Load(d, feature + i % vectors * lanes<T>), sums[i]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 2 * vectors; ++i) {
      hn::Store(sums[i], d, out + (r + i / vectors) * panel_columns<T> + i % vectors * lanes<T>);
    }
  }
}

/// Fills `out`, strip_rows × panel_columns, with the offsets plus the panel features' product.
template <class T, std::size_t vectors>
HWY_NOINLINE void multiply_panel(const Operands<T>& in, T* HWY_RESTRICT out) {
  if (in.formula.product == Product::listed) return listed_rows<T, vectors>(in, out);
  for (std::size_t feature = 0; feature == 0 || feature < in.formula.width;
       feature += slice_features) {
    for (std::size_t first = 0; first < in.rows.count; first += tile_rows) {
      if (in.formula.product == Product::dense) {
        dense_tile<T, vectors, Product::dense>(in, first, feature, out);
      } else {
        dense_tile<T, vectors, Product::distance>(in, first, feature, out);
      }
    }
  }
}

/// out[c] = the product of one row with column c over the rare features.
template <class T>
void multiply_rare(const RowStrip<T>& rows, std::size_t row, const ColumnChunk<T>& columns,
                   T* HWY_RESTRICT out) {
  std::fill_n(out, round_up(columns.count, column_padding), T{0});
  const auto* holders = columns.rare.entries.data();
  for (std::size_t i = rows.rare.starts[row]; i < rows.rare.starts[row + 1]; ++i) {
    const auto [feature, value] = rows.rare.entries[i];
    const auto* end = holders + columns.rare.starts[feature + 1];
    for (const auto* holder = holders + columns.rare.starts[feature]; holder != end; ++holder) {
      out[holder->key] += value * holder->value;
    }
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
