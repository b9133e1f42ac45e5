#include "c_api/predictor.hpp"

#include "c_api/machines.hpp"
#include "c_api/nearest.hpp"
#include "data/validation.hpp"
#include "pipeline/widths.hpp"

namespace margent::c_api {
namespace {

void scale_in_place(const Scaling& scaling, std::span<double> row) {
  for (std::size_t i = 0; i < scaling.features.size() && scaling.features[i] < row.size(); ++i) {
    double& value = row[scaling.features[i]];
    value = (value - scaling.shifts[i]) / scaling.divisors[i];
  }
}

}  // namespace

Predictor::Predictor(Model model, const PortableOps& ops) : model_(std::move(model)) {
  rows_.emplace_back(model_.features());
  for (const Step& step : model_.steps) {
    if (const std::optional<Widths> widths = widths_of(step)) rows_.emplace_back(widths->output);
  }
  if (model_.svm || model_.linear) {
    scorer_ = std::make_unique<Machines>(model_, prepared().size(), ops);
  } else if (model_.kmeans) {
    scorer_ = scorer_for(model_.kmeans);
  } else if (model_.neighbors && model_.neighbors.parts().options.task != NeighborsTask::search) {
    scorer_ = scorer_for(model_.neighbors);
  }
}

bool Predictor::prepare(std::span<const double> x) {
  if (!std::ranges::all_of(x, is_usable)) return false;
  auto row = rows_.begin();
  std::ranges::copy(x, row->begin());
  for (const Step& step : model_.steps) {
    if (const auto* polynomial = std::get_if<Polynomial>(&step)) {
      polynomial->expand(row[0], row[1]);
      ++row;
    } else if (const auto* pca = std::get_if<Pca>(&step)) {
      pca->project(row[0], row[1]);
      ++row;
    } else {
      scale_in_place(*std::get_if<Scaling>(&step), *row);
    }
  }
  return std::all_of(row->begin(), row->end(), is_usable);
}

}  // namespace margent::c_api
