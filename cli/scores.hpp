// The scores that margent evaluate reports, each beside that of the trivial baseline.
#pragma once

#include "output.hpp"

namespace margent::cli {

/// Each class is known by its place in `classes`.
struct ClassAnswers {
  /// The model's, and then those that only the truth has, as they are shown.
  std::vector<Report> classes = {};
  std::vector<double> truth = {};
  std::vector<double> predicted = {};
  /// For each of the model's classes, a score for each row that rises with its likelihood.
  std::vector<std::vector<double>> scores = {};
};

void add_class_scores(const ClassAnswers& answers, Report& report);
void add_quantity_scores(std::span<const double> truth, std::span<const double> predicted,
                         Report& report);

/// A report that either has added to, as tables to read.
std::string scores_text(const Report& report);

/// With four decimals or, if it is in the unit of the targets, four digits. "-" stands for none.
std::string score_text(double score, bool has_unit = false);

}  // namespace margent::cli
