// A report: one HTML page with its pictures inside, which asks for nothing from a network.
#pragma once

#include "margent/model.hpp"
#include "margent/prequential.hpp"
#include "margent/tuning.hpp"

namespace margent {

/// Sections come in the order of the calls. All text that it is given stays text. Of many rows only
/// a sample is drawn, so the page's size has a bound.
class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  /// Names and their values.
  void add_facts(std::string_view heading,
                 std::span<const std::pair<std::string, std::string>> facts);
  /// Lines that keep their layout.
  void add_text(std::string_view heading, std::string_view text);

  /// As fits the learner: its boundary or clusters, its mistakes, its support vectors against C and
  /// its updates. `data` is as for `picture_of`.
  void add_learner(const Model& model, const TrainingData& data, const Execution& = {});
  void add_tuning(const Tuning& tuning);
  /// The share of the variance that each component has.
  void add_scree(const Pca& pca, std::string_view component = "component");
  /// Dense rows, on their first two columns.
  void add_coordinates(const MatrixView& coordinates, std::string_view component = "component");
  /// `history` has a stream's recent scores, each with the number of rows up to then as its `rows`.
  void add_rolling(std::span<const PrequentialScores> history, std::size_t window,
                   bool is_regression);

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  std::string sections_;
};

}  // namespace margent
