#include "labels.hpp"

#include <cmath>

#include "margent/cells.hpp"
#include "output.hpp"

namespace margent::cli {

Labels::Labels(const OnlineLearner& learner, StreamNames& names) : names_(names.classes) {
  for (const double label : learner.classes()) highest_ = std::max(highest_, label);
  for (const auto& [label, name] : names_) enter(label, name);
}

void Labels::enter(double label, const std::string& name) {
  by_name_[name] = label;
  by_name_.emplace(label_key(name), label);
  highest_ = std::max(highest_, label);
}

double Labels::of(const std::string& cell, std::optional<double> number) {
  if (const auto known = by_name_.find(cell); known != by_name_.end()) return known->second;
  const auto is_free = [&](double label) {
    return !names_.contains(label) || std::optional<double>(parse_flag(names_.at(label))) == label;
  };
  if (number && is_free(*number)) {
    highest_ = std::max(highest_, std::floor(*number));
    return *number;
  }
  const std::string name = number ? number_text(*number) : cell;
  if (const auto known = by_name_.find(label_key(name)); known != by_name_.end()) {
    return known->second;
  }
  const std::optional<double> flag = parse_flag(name);
  const double label = flag && is_free(*flag) ? *flag : highest_ + 1;
  names_.emplace(label, name);
  enter(label, name);
  return label;
}

}  // namespace margent::cli
