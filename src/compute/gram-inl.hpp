// The products of columns with each other, summed over rows, in register tiles.
#if defined(MARGENT_GRAM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARGENT_GRAM_INL
#undef MARGENT_GRAM_INL
#else
#define MARGENT_GRAM_INL
#endif

#include "compute/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace margent::HWY_NAMESPACE {

/// A tile is three vectors wide. Its height divides that, so one packing serves both operands.
template <class T>
constexpr std::size_t gram_columns = 3 * lanes<T>;
template <class T>
constexpr std::size_t gram_height =
    sizeof(T) * lanes<T> == 64 ? 8 : std::clamp<std::size_t>(lanes<T>, 3, 4);

template <class T>
void pack_gram(const RowList& x, const GramPacking& packing, T* HWY_RESTRICT panels) {
  const Tag<double> d;
  constexpr std::size_t columns = gram_columns<T>;
  const std::size_t depth = x.rows.size();
  const std::size_t width = x.width;
  const double* origin = packing.origin;
  const double* scales = packing.scales;
  const std::size_t whole = width - width % lanes<double>;
  const std::size_t last = width / columns * columns;
  std::fill_n(panels + last * depth, columns * depth, T{0});
  for (std::size_t i = 0; i < depth; ++i) {
    const double* row = x.dense(i);
    const double factor = packing.factors[i];
    const auto pack = [&](std::size_t j, T* target) HWY_ATTR {
      const auto value = hn::Mul(hn::Sub(hn::LoadU(d, row + j), hn::LoadU(d, origin + j)),
                                 hn::Mul(hn::LoadU(d, scales + j), hn::Set(d, factor)));
      if constexpr (std::is_same_v<T, float>) {
        const hn::Rebind<float, Tag<double>> narrow;
        hn::StoreU(hn::DemoteTo(narrow, value), narrow, target);
      } else {
        hn::StoreU(value, d, target);
      }
    };
    T* target = panels + i * columns;
    for (std::size_t first = 0; first < last; first += columns, target += depth * columns) {
#pragma GCC unroll 6
      for (std::size_t j = 0; j < columns; j += lanes<double>) pack(first + j, target + j);
    }
    for (std::size_t j = last; j < whole; j += lanes<double>) pack(j, target + (j - last));
    for (std::size_t j = whole; j < width; ++j) {
      target[j - last] = static_cast<T>((row[j] - origin[j]) * (scales[j] * factor));
    }
    target[width - last] = static_cast<T>(packing.constant * factor);
  }
}

/// Over the first `vectors` vectors of the right panel.
template <class T, std::size_t vectors>
HWY_NOINLINE void gram_tile(const T* left, const T* right, std::size_t depth, double sign,
                            Gram<double> out) {
  const Tag<double> wide;
  constexpr std::size_t columns = gram_columns<T>;
  constexpr std::size_t height = gram_height<T>;
  for (std::size_t i = 0; i < height; ++i) {
    for (std::size_t j = 0; j < columns; j += 8) __builtin_prefetch(out.row(i) + j);
  }
  HWY_ALIGN T tile[height * columns];
  outer_tile<height, vectors>(
      Tag<T>(), depth, [&](std::size_t i, std::size_t k) { return left[k * columns + i]; },
      [&](std::size_t k) { return right + k * columns; },
      [&](std::size_t i, std::size_t j, Vec<T> sums)
          HWY_ATTR { hn::Store(sums, Tag<T>(), tile + i * columns + j); });
#pragma GCC unroll 24
  for (std::size_t at = 0; at < height * columns; at += lanes<double>) {
    if (at % columns >= vectors * lanes<T>) continue;
    double* target = out.row(at / columns) + at % columns;
    Vec<double> sums;
    if constexpr (std::is_same_v<T, float>) {
      sums = hn::PromoteTo(wide, hn::LoadU(hn::Rebind<float, Tag<double>>(), tile + at));
    } else {
      sums = hn::Load(wide, tile + at);
    }
    hn::StoreU(hn::MulAdd(sums, hn::Set(wide, sign), hn::LoadU(wide, target)), wide, target);
  }
}

template <class T>
void add_gram_panel(const T* panels, std::size_t depth, std::size_t panel, std::size_t width,
                    double sign, Gram<double> out) {
  constexpr std::size_t columns = gram_columns<T>;
  const std::size_t top = panel * columns;
  for (std::size_t j = top; j < width; j += columns) {
    const auto tile = width - j <= lanes<T>       ? gram_tile<T, 1>
                      : width - j <= 2 * lanes<T> ? gram_tile<T, 2>
                                                  : gram_tile<T, 3>;
    for (std::size_t i = 0; i < columns && top + i < width; i += gram_height<T>) {
      tile(panels + top * depth + i, panels + j * depth, depth, sign,
           {out.row(top + i) + j, out.stride});
    }
  }
}

}  // namespace margent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
