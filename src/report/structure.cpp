// The sections of a report about components and clusters.
#include "margent/page.hpp"
#include "report/figures.hpp"

namespace margent {
namespace {

constexpr std::size_t most_bars = 300;

}  // namespace

std::string sizes_section(const KMeansModel& model) {
  const std::vector<double>& sizes = model.parts().sizes;
  const std::size_t shown = std::min(sizes.size(), most_bars);
  Chart chart({"cluster", -0.6, static_cast<double>(shown) - 0.4, false, true},
              Axis::over("rows", sizes, true));
  for (std::size_t c = 0; c < shown; ++c) {
    chart.bar(static_cast<double>(c), 0.8, sizes[c], std::format(R"(fill="{}")", colour_of(c)),
              std::format("cluster {}: {}", c, sizes[c]));
  }
  return section(
      "Sizes of the clusters", chart.svg("Sizes of the clusters"),
      shown < sizes.size() ? std::format("The first {} of {}.", shown, sizes.size()) : "");
}

void Page::add_scree(const Pca& pca, std::string_view component) {
  const PcaParts& parts = pca.parts();
  const std::size_t shown = std::min(parts.variances.size(), most_bars);
  const double per_cent = parts.total_variance > 0 ? 100 / parts.total_variance : 0;
  std::vector<double> sums(shown);
  std::inclusive_scan(parts.variances.begin(), parts.variances.begin() + std::ssize(sums),
                      sums.begin());
  Chart chart({std::string(component), 0.4, static_cast<double>(shown) + 0.6, false, true},
              Axis::over("% of the variance", std::array{sums.back() * per_cent}, true));
  std::vector<Spot> line;
  for (std::size_t k = 0; k < shown; ++k) {
    line.push_back({static_cast<double>(k + 1), sums[k] * per_cent});
    chart.bar(line[k][0], 0.8, parts.variances[k] * per_cent,
              std::format(R"(fill="{}")", colour_of(0)),
              std::format("{} {}: {:.3g}%", component, k + 1, parts.variances[k] * per_cent));
  }
  chart.line(line, std::format(R"(stroke="{}")", colour_of(1)));
  sections_ +=
      section("Scree plot",
              legend(std::array<std::string, 2>{"its own share", "with all before it"}) +
                  chart.svg("Scree plot"),
              std::format("The first {} have {:.3g}% of the variance.", shown, line.back()[1]));
}

void Page::add_coordinates(const MatrixView& coordinates, std::string_view component) {
  if (coordinates.columns() < 2 || coordinates.rows() == 0) return;
  std::array<std::vector<double>, 2> values;
  RowBuffer buffer;
  for (const Index i : spread_rows(coordinates.rows(), PictureOptions().points)) {
    const Row row = coordinates.row(i, buffer);
    if (!row.dense) throw OptionError("coordinates must be dense");
    for (const std::size_t k : {0, 1}) values.at(k).push_back(row.values[k]);
  }
  Chart chart(Axis::over(std::format("{} 1", component), values[0]),
              Axis::over(std::format("{} 2", component), values[1]));
  chart.add_markup(std::format(R"(<g fill="{}" fill-opacity=".5">)", colour_of(0)));
  for (std::size_t i = 0; i < values[0].size(); ++i) {
    chart.dot({values[0][i], values[1][i]}, 2.5, "");
  }
  chart.add_markup("</g>");
  sections_ +=
      section("The rows, in projection", chart.svg("The rows on the first two axes"),
              std::format("The dots are {}.", share_of_rows(values[0].size(), coordinates.rows())));
}

}  // namespace margent
