// The facts about a model that the commands show.
#pragma once

#include <cmath>

#include "margent/online_file.hpp"
#include "output.hpp"

namespace margent::cli {

void describe_kernel(const Kernel& kernel, Report& report);
/// Its name, or else its number from 1.
Report column_json(const std::string& name, std::size_t place);
/// Adds the columns that the model reads, if it knows them.
void describe_columns(const Model& model, Report& report);
Report describe_steps(const Model& model);
Report describe_linear(const Model& model);

/// More weights than this are shown only by inspect --json.
inline constexpr std::size_t most_shown_weights = 100;
/// Adds a linear model's weights and biases, unless the weights are more than `most`.
void describe_weights(const Model& model, std::size_t most, Report& report);
/// A row of a matrix as a list or, if it is mostly absent, as an object keyed by index.
Report row_json(const Matrix& matrix, std::size_t row, int first_index);

bool is_linear_in_input(const Model& model);
/// Whether it is a linear model that is shown as a rule, being of a table or tuned.
bool has_rule(const Model& model);
bool has_short_rule(const Model& model);
/// One for each decision value.
Report describe_rules(const Model& model);
std::string rule_text(const Model& model);
/// Takes out of a description what its rule shows better.
void drop_weights(Report& report);

/// The metrics that have names, and their powers.
inline constexpr std::array<std::pair<std::string_view, double>, 3> minkowski_metrics{
    {{"euclidean", 2}, {"manhattan", 1}, {"chebyshev", HUGE_VAL}}};

/// For a model that is neither an SVM nor linear.
Report describe_structure(const Model& model);
/// Adds such a model's variances or topics: all of them for JSON, or else lines to read. It adds
/// its axes or centres unless they have more than `most` numbers.
void describe_findings(const Model& model, bool json, std::size_t most, Report& report);

inline constexpr std::size_t default_shown_topics = 10;
inline constexpr std::size_t default_shown_words = 10;
/// Adds the top words of every topic for JSON, or else of the first `shown`.
void describe_topics(const Model& model, bool json, std::size_t words, std::size_t shown,
                     Report& report);

Report describe(const Model& model);
/// Prints a model's description, followed by its tuning and its rule if it has them.
void print_description(const Model& model, Report report, bool json);
Report describe(const OnlineLearner& learner, const StreamNames& names);

}  // namespace margent::cli
