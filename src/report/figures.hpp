// The sections of a report, as HTML.
#pragma once

#include "margent/picture.hpp"
#include "report/chart.hpp"

namespace margent {

/// The heading and the caption are text, and the content is markup.
std::string section(std::string_view heading, std::string_view content,
                    std::string_view caption = {});

/// Each name beside its colour.
std::string legend(std::span<const std::string> names);

/// A table of shaded cells, with a row for each of `row_names`.
struct HeatMap {
  struct Cell {
    std::string text = {};
    double shade = 0;
    bool is_marked = false;
  };
  std::string corner;
  std::vector<std::string> row_names = {};
  std::vector<std::string> column_names = {};
  std::vector<Cell> cells = {};

  [[nodiscard]] std::string html() const;
};

/// A class's name, or else its label.
std::string class_name(const Model& model, std::size_t place);

std::string boundary_section(const Model& model, const Picture& picture, std::size_t rows);
std::string updates_section(const Model& model, const Picture& picture,
                            std::span<const PictureUpdate> updates, std::size_t rows);
/// The confusion matrix, or the predictions against the targets.
std::string mistakes_section(const Model& model, const TrainingData& data,
                             const Execution& execution);
std::string support_section(const SupportPath& path, double own_c, std::size_t rows);
std::string sizes_section(const KMeansModel& model);

/// "all 200 rows" or "a sample of 1,500 of the 100,000 rows".
std::string share_of_rows(std::size_t shown, std::size_t rows);

}  // namespace margent
