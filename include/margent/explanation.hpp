// One prediction, taken apart into the votes that make it.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace margent {

/// What a vote's `index` counts, from 0.
enum class Voters {
  rows,      ///< Training rows.
  samples,   ///< An online learner's samples, by id.
  features,  ///< The features of the input.
  columns,   ///< The columns that a model of a table uses.
  terms      ///< The products that a `Polynomial` step makes.
};

/// The enumerator's own name.
std::string_view name_of(Voters voters);

/// | Model                        | `weight`               | `factor`              |
/// | SVMs and other linear models | The coefficient, y α   | The kernel value      |
/// | Least squares                | What its target gets   | Its target            |
/// | Neighbours                   | Its share of the vote  | 1, or its target      |
/// | A feature, column or term    | Per unit               | Its value             |
struct Vote {
  std::uint64_t index = 0;
  double weight = 0;
  double factor = 0;
  // These are NaN where they are not known, or mean nothing.
  double label = NAN;  ///< Or target.
  double distance = NAN;
  double age = NAN;
  /// Of a feature, a column or a term, if the model knows it. For a category it is "town=Oslo".
  std::string name = {};

  [[nodiscard]] double contribution() const { return weight * factor; }
};

/// `value` = `bias` + the contributions of `votes`.
struct Tally {
  /// The labels that a high and a low value speak for. A class against the rest has only the first,
  /// and a quantity has neither.
  std::optional<double> positive = {};
  std::optional<double> negative = {};

  /// The decision value, a class's share of the neighbours' votes, or the predicted quantity.
  double value = 0;
  double bias = 0;
  /// The part of `bias` that is no intercept, but what the voters cannot account for: a linear
  /// fit's distance from its optimum, or an adaptive learner's linear members.
  double remainder = 0;
  /// The largest contribution first, whatever its sign.
  std::vector<Vote> votes = {};

  [[nodiscard]] double total_contribution() const;
  /// Sorts the votes.
  void rank();
  /// Adds to `bias` and `remainder` whatever `value` has beyond them and the votes.
  void settle();
};

struct Explanation {
  Voters voters = Voters::rows;
  /// A label or a quantity. Of several targets, the first.
  double prediction = 0;
  /// One for each decision value, or for each class of a vote of neighbours.
  std::vector<Tally> tallies = {};

  /// The place of the predicted class's tally or, of its pairs, the one that it leads least.
  [[nodiscard]] std::size_t decisive() const;
};

}  // namespace margent
