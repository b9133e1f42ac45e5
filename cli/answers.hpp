// What margent predict asks of a model, for one chunk of samples.
#pragma once

#include "model_input.hpp"

namespace margent::cli {

/// Further columns of numbers, row after row.
struct Extra {
  std::string key;
  std::vector<std::string> names;
  std::vector<double> values;

  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return std::span(values).subspan(i * names.size(), names.size());
  }
};

struct ChunkAnswers {
  std::vector<double> predictions;
  std::vector<Extra> extras;
};

/// With `as_lists`, coordinates stay together in `predictions`.
ChunkAnswers answer(const PredictArguments& arguments, const Model& model, const Chunk& chunk,
                    bool as_lists);

}  // namespace margent::cli
