// Gives the text of each class in a table the number that a learner knows it by.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "margent/model.hpp"
#include "margent/online_file.hpp"

namespace margent::cli {

/// Finds classes by how a table writes them.
class ClassFinder {
 public:
  ClassFinder() = default;
  explicit ClassFinder(const Model& model);
  /// The names stand for 0, 1, 2 and so on.
  explicit ClassFinder(std::span<const std::string> names);

  void enter(const std::string& name, double label);

  /// As the cell is written, or else by its `label_key`.
  [[nodiscard]] std::optional<double> find(const std::string& cell) const;
  /// Only if `text` is a name or a key, to the letter.
  [[nodiscard]] std::optional<double> find_exactly(const std::string& text) const {
    const auto found = labels_.find(text);
    return found == labels_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::unordered_map<std::string, double> labels_;  ///< As each is written, and by its key.
};

/// The classes of a stream, in which any row may bring a new one.
class Labels {
 public:
  /// New names are added to `names`.
  Labels(const OnlineLearner& learner, StreamNames& names);

  /// A whole number stands for itself, and true and false for 1 and 0, unless a name has taken it.
  double of(const std::string& cell, std::optional<double> number);

  [[nodiscard]] bool has_names() const { return !names_.empty(); }
  [[nodiscard]] bool is_name(const std::string& cell) const {
    return known_.find_exactly(cell).has_value();
  }

 private:
  void enter(double label, const std::string& name);

  std::map<double, std::string>& names_;
  ClassFinder known_;
  double highest_ = -1;
};

}  // namespace margent::cli
