#include "labels.hpp"

#include <cmath>

#include "margent/cells.hpp"
#include "output.hpp"

namespace margent::cli {

ClassFinder::ClassFinder(const Model& model) {
  for (std::size_t c = 0; c < model.classes().size(); ++c) {
    enter(class_text(model, c), model.classes()[c]);
  }
}

ClassFinder::ClassFinder(std::span<const std::string> names) {
  for (std::size_t c = 0; c < names.size(); ++c) enter(names[c], static_cast<double>(c));
}

void ClassFinder::enter(const std::string& name, double label) {
  labels_[name] = label;
  labels_.emplace(label_key(name), label);
}

std::optional<double> ClassFinder::find(const std::string& cell) const {
  const std::optional<double> label = find_exactly(cell);
  return label ? label : find_exactly(label_key(cell));
}

Labels::Labels(const OnlineLearner& learner, StreamNames& names) : names_(names.classes) {
  for (const double label : learner.classes()) highest_ = std::max(highest_, label);
  for (const auto& [label, name] : names_) enter(label, name);
}

void Labels::enter(double label, const std::string& name) {
  known_.enter(name, label);
  highest_ = std::max(highest_, label);
}

double Labels::of(const std::string& cell, std::optional<double> number) {
  if (const std::optional<double> label = known_.find_exactly(cell)) return *label;
  const auto is_free = [&](double label) {
    return !names_.contains(label) || std::optional<double>(parse_flag(names_.at(label))) == label;
  };
  if (number && is_free(*number)) {
    highest_ = std::max(highest_, std::floor(*number));
    return *number;
  }
  const std::string name = number ? number_text(*number) : cell;
  if (const std::optional<double> label = known_.find_exactly(label_key(name))) return *label;
  const std::optional<double> flag = parse_flag(name);
  const double label = flag && is_free(*flag) ? *flag : highest_ + 1;
  names_.emplace(label, name);
  enter(label, name);
  return label;
}

}  // namespace margent::cli
