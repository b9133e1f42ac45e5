#include "data/feature_index.hpp"

#include <bit>

namespace margent {

std::vector<Index> used_features(const MatrixView& x, Indices rows, Executor& executor) {
  const auto for_each_entry = [&](auto visit) {
    RowBuffer buffer;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      executor.checkpoint_at(i);
      const Row row = x.row(rows[i], buffer);
      for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
        visit(row.column(entry), row.values[entry] != 0);
      }
    }
  };
  std::vector<Index> used;
  if (x.entries() < x.columns() / 256) {  // Even a bit for each feature would be out of proportion.
    for_each_entry([&](std::size_t feature, bool is_used) {
      if (is_used) used.push_back(static_cast<Index>(feature));
    });
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    return used;
  }
  std::vector<std::uint64_t> bits(divide_up(x.columns(), 64));
  for_each_entry([&](std::size_t feature, bool is_used) {
    bits[feature / 64] |= static_cast<std::uint64_t>(is_used) << (feature % 64);
  });
  for (std::size_t word = 0; word < bits.size(); ++word) {
    for (std::uint64_t left = bits[word]; left != 0; left &= left - 1) {
      used.push_back(static_cast<Index>(word * 64 + std::countr_zero(left)));
    }
  }
  return used;
}

Matrix widened(std::vector<double> values, std::size_t rows, Indices used, const MatrixView& x) {
  if (used.empty()) return Matrix::dense(std::move(values), rows, x.columns());
  if (!is_mostly_unused(x)) {
    std::vector<double> all(rows * x.columns());
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < used.size(); ++j) {
        all[i * x.columns() + used[j]] = values[i * used.size() + j];
      }
    }
    return Matrix::dense(std::move(all), rows, x.columns());
  }
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  while (starts.size() <= rows) {
    columns.append_range(used);
    starts.push_back(static_cast<std::int64_t>(columns.size()));
  }
  return Matrix::sparse(std::move(values), std::move(columns), std::move(starts), x.columns());
}

FeatureIndex::FeatureIndex(Indices features) {
  if (features.empty()) return;
  // A table is several times faster than hashing. Use one as far as it stays in proportion.
  const std::size_t highest = *std::ranges::max_element(features);
  table_.assign(std::min(highest + 1, 64 * features.size()), absent);
  for (Index position = 0; position < features.size(); ++position) {
    const Index feature = features[position];
    (feature < table_.size() ? table_[feature] : beyond_table_[feature]) = position;
  }
}

}  // namespace margent
