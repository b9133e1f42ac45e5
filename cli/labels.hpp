// Gives the text of each class in a table the number that a learner knows it by.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "margent/online_file.hpp"

namespace margent::cli {

class Labels {
 public:
  /// New names are added to `names`.
  Labels(const OnlineLearner& learner, StreamNames& names);

  /// A whole number stands for itself, and true and false for 1 and 0, unless a name has taken it.
  double of(const std::string& cell, std::optional<double> number);

  [[nodiscard]] bool has_names() const { return !names_.empty(); }
  [[nodiscard]] bool is_name(const std::string& cell) const { return by_name_.contains(cell); }

 private:
  void enter(double label, const std::string& name);

  std::map<double, std::string>& names_;
  std::unordered_map<std::string, double> by_name_;  ///< As each is written, and by its key.
  double highest_ = -1;
};

}  // namespace margent::cli
