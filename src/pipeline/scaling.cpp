#include "margent/scaling.hpp"

#include <cmath>

#include "data/feature_index.hpp"
#include "data/model_checks.hpp"
#include "pipeline/survey.hpp"

namespace margent {
namespace {

/// Scales the survey's features at these places.
Scaling scaling_for(const Survey& survey, Indices places, ScalingType type, std::size_t columns) {
  const bool standard = type == ScalingType::standard;
  Scaling scaling{type, columns, gather(survey.features, places), {}, {}};
  for (const Index place : places) {
    const Statistics& feature = survey.statistics[place];
    const double spread =
        standard ? std::sqrt(feature.deviations / feature.count) : feature.range();
    const bool stays_sparse = survey.density < 0.1 && survey.mostly_zero[place];
    scaling.shifts.push_back(stays_sparse ? 0 : standard ? feature.mean : feature.lowest);
    scaling.divisors.push_back(feature.range() > 0 && spread > 0 ? spread : 1);
  }
  return scaling;
}

bool ranges_call_for_scaling(const Survey& survey) {
  double largest = 0;
  double widest = 0;
  double narrowest = HUGE_VAL;
  for (const Statistics& feature : survey.statistics) {
    largest = std::max(largest, feature.magnitude());
    widest = std::max(widest, feature.range());
    if (feature.range() > 0) narrowest = std::min(narrowest, feature.range());
  }
  return widest > 0 && (widest > 10 * narrowest || largest > 10 || largest < 0.1);
}

/// The places of the first feature, in rising order of size, that outweighs all before it, and of
/// those after it.
std::vector<Index> dominant_features(const Survey& survey) {
  const auto size = [&](Index place) { return survey.statistics[place].mean_square(); };
  std::vector<Index> places = first_indices(survey.features.size());
  std::ranges::sort(places, [&](Index a, Index b) { return size(a) < size(b); });
  double smaller = 0;
  std::size_t first = 0;
  while (first < places.size() &&
         (2 * first < places.size() || size(places[first]) <= std::max(1.0, smaller))) {
    smaller += size(places[first++]);
  }
  places.erase(places.begin(), places.begin() + static_cast<std::ptrdiff_t>(first));
  std::ranges::sort(places);
  return places;
}

Matrix scale_dense(const Scaling& scaling, const MatrixView& x, std::size_t columns) {
  std::vector<double> values(x.rows() * columns);
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    double* copy = values.data() + i * columns;
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      copy[row.column(entry)] = row.values[entry];
    }
    for (std::size_t k = 0; k < scaling.features.size() && scaling.features[k] < columns; ++k) {
      double& value = copy[scaling.features[k]];
      value = (value - scaling.shifts[k]) / scaling.divisors[k];
    }
  }
  return Matrix::dense(std::move(values), x.rows(), columns);
}

Matrix scale_sparse(const Scaling& scaling, const MatrixView& x) {
  const FeatureIndex slots(scaling.features);
  std::vector<Index> shifted =
      first_indices(scaling.features.size());  // Their zeros become entries.
  std::erase_if(shifted, [&](Index slot) { return scaling.shifts[slot] == 0; });

  std::vector<double> values;
  std::vector<std::int32_t> indices;
  std::vector<std::int64_t> starts{0};
  values.reserve(x.entries() + x.rows() * shifted.size());
  indices.reserve(values.capacity());
  const auto add = [&](std::size_t feature, Index slot, double value) {
    indices.push_back(static_cast<std::int32_t>(feature));
    values.push_back(slot == FeatureIndex::absent
                         ? value
                         : (value - scaling.shifts[slot]) / scaling.divisors[slot]);
  };
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    auto next = shifted.begin();
    const auto add_zeros_before = [&](std::size_t feature) {
      for (; next != shifted.end() && scaling.features[*next] <= feature; ++next) {
        if (scaling.features[*next] < feature) add(scaling.features[*next], *next, 0);
      }
    };
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (scaling.drops_extra && row.column(entry) >= scaling.columns) break;
      add_zeros_before(row.column(entry));
      add(row.column(entry), slots.find(row.column(entry)), row.values[entry]);
    }
    add_zeros_before(SIZE_MAX);
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  return Matrix::sparse(std::move(values), std::move(indices), std::move(starts),
                        std::max(scaling.columns, x.columns()));
}

}  // namespace

void Scaling::validate() const {
  const bool valid = shifts.size() == features.size() && divisors.size() == features.size() &&
                     rises(features) && columns <= max_columns &&
                     (features.empty() || features.back() < columns) && all_finite(shifts) &&
                     std::ranges::all_of(divisors, [](double divisor) { return divisor > 0; });
  if (!valid) {
    throw DataError(
        "a scaling needs rising features, each with a finite shift and a positive divisor");
  }
}

Matrix Scaling::apply(const MatrixView& x) const {
  validate();
  if (!x.is_sparse()) return scale_dense(*this, x, x.columns());
  const std::size_t shifted = features.size() - std::ranges::count(shifts, 0.0);
  const bool dense_is_smaller = x.columns() <= columns && 3 * shifted >= 2 * columns;
  return dense_is_smaller ? scale_dense(*this, x, columns) : scale_sparse(*this, x);
}

Scaling fit_scaling(const MatrixView& x, ScalingType type, std::span<const double> weights) {
  const Survey survey = survey_features(x, weights);
  return scaling_for(survey, first_indices(survey.features.size()), type, x.columns());
}

std::optional<Scaling> choose_scaling(const MatrixView& x, std::span<const double> weights) {
  const Survey survey = survey_features(x, weights);
  std::vector<Index> places;
  if (survey.features.size() > 100 && survey.density < 0.1) {
    // Most such features share one unit, and scaling would give a rare word a common one's weight.
    places = dominant_features(survey);
  } else if (ranges_call_for_scaling(survey)) {
    places = first_indices(survey.features.size());
  }
  if (places.empty()) return std::nullopt;
  return scaling_for(survey, places, ScalingType::standard, x.columns());
}

double target_unit(std::span<const double> y, std::span<const double> weights) {
  const Scaling scaling =
      fit_scaling(MatrixView::dense(y.data(), y.size(), 1), ScalingType::standard, weights);
  const double spread = scaling.divisors.empty() ? 1 : scaling.divisors[0];
  return spread > 10 || spread < 0.1 ? spread : 1;
}

}  // namespace margent
