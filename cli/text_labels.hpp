// Turns the labels of documents, as they are written, into the numbers that a model knows.
#pragma once

#include <unordered_map>

#include "input.hpp"

namespace margent::cli {

/// Finds a model's classes by how a table writes them.
class ClassFinder {
 public:
  explicit ClassFinder(const Model& model);
  /// The names stand for 0, 1, 2 and so on.
  explicit ClassFinder(std::span<const std::string> names);

  [[nodiscard]] std::optional<double> find(const std::string& cell) const;

 private:
  void enter(const std::string& name, double label);

  std::unordered_map<std::string, double> labels_;  ///< As each is written, and by its key.
};

/// Sets `samples.y` to the numbers in `samples.labels`. Throws `DataError` for any other cell.
void read_quantities(const TableArguments& table, SampleFile& samples);

/// Sets `samples.y` to classes. Unless all the labels are numbers, it returns their sorted names,
/// which stand for 0, 1, 2 and so on.
std::vector<std::string> read_classes(SampleFile& samples);

}  // namespace margent::cli
