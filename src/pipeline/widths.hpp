// How a step changes the number of features.
#pragma once

#include <optional>

#include "margent/model.hpp"

namespace margent {

struct Widths {
  std::size_t input = 0;
  std::size_t output = 0;
};

/// Nothing for a scaling, which gives as many features as it takes.
inline std::optional<Widths> widths_of(const Step& step) {
  if (const auto* pca = std::get_if<Pca>(&step)) {
    return Widths{pca->parts().features, pca->components()};
  }
  const auto* products = std::get_if<Polynomial>(&step);
  if (products == nullptr) return std::nullopt;
  return Widths{products->columns, products->terms()};
}

}  // namespace margent
