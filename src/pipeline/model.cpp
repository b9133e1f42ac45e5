#include "margent/model.hpp"

namespace margent {
namespace {

using Method = std::vector<double> (SvmModel::*)(const MatrixView&, const Execution&) const;

std::vector<double> run(const Model& model, Method method, MatrixView x,
                        const Execution& execution) {
  Matrix prepared;
  for (const Step& step : model.steps) {
    prepared = std::visit([&](const auto& kind) { return kind.apply(x); }, step);
    x = prepared.view();
  }
  return (model.svm.*method)(x, execution);
}

}  // namespace

std::vector<double> Model::predict(const MatrixView& x, const Execution& execution) const {
  return run(*this, &SvmModel::predict, x, execution);
}

std::vector<double> Model::decision_values(const MatrixView& x, const Execution& execution) const {
  return run(*this, &SvmModel::decision_values, x, execution);
}

std::vector<double> Model::class_scores(const MatrixView& x, const Execution& execution) const {
  return run(*this, &SvmModel::class_scores, x, execution);
}

std::vector<double> Model::probabilities(const MatrixView& x, const Execution& execution) const {
  return run(*this, &SvmModel::probabilities, x, execution);
}

}  // namespace margent
