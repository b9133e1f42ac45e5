// Draws a model's picture: its regions, boundary, margins and support vectors, and its updates.
#include <cmath>
#include <set>

#include "report/contours.hpp"
#include "report/figures.hpp"

namespace margent {
namespace {

/// Tells labels, clusters or quantities by colour.
class Palette {
 public:
  Palette(const Model& model, const Picture& picture)
      : labels_(model.classes()), range_(std::ranges::minmax(picture.labels)) {
    for (std::size_t c = 0; c < labels_.size(); ++c) names_.push_back(class_name(model, c));
    for (std::size_t c = 0; model.kmeans && c < model.kmeans.parts().sizes.size(); ++c) {
      labels_.push_back(static_cast<double>(c));
      names_.push_back(std::format("cluster {}", c));
    }
    if (labels_.empty() && !model.predicts_quantities()) {
      labels_ = {1, -1};
      names_ = {"inlier", "outlier"};
    }
  }

  [[nodiscard]] bool is_of_quantities() const { return labels_.empty(); }
  [[nodiscard]] double quantity_at(double share) const {
    return std::lerp(range_.min, range_.max, share);
  }

  [[nodiscard]] std::string colour(double label) const {
    if (is_of_quantities()) {
      return shade_of(0.15 + 0.85 * (label - range_.min) / (range_.max - range_.min));
    }
    return colour_of(std::ranges::find(labels_, label) - labels_.begin());
  }

  [[nodiscard]] std::string key() const {
    if (!is_of_quantities()) return legend(names_);
    std::string markup = R"(<div class="legend">)";
    for (const double share : {0.0, 0.5, 1.0}) {
      markup += std::format(R"(<span><i style="background:{}"></i>{:.{}g}</span>)",
                            colour(quantity_at(share)), quantity_at(share),
                            digits_between(range_.min, range_.max));
    }
    return markup + "</div>";
  }

 private:
  std::vector<double> labels_;
  std::vector<std::string> names_;
  std::ranges::minmax_result<double> range_;
};

Chart chart_for(const Picture& picture) {
  const auto axis = [&](std::size_t k) {
    return Axis{picture.axes.at(k), picture.nodes.at(k).front(), picture.nodes.at(k).back()};
  };
  return {axis(0), axis(1)};
}

void draw_regions(const Picture& picture, const Palette& palette, Chart& chart) {
  constexpr std::size_t most_regions = 60;
  constexpr int bands = 12;
  if (picture.predictions.empty()) return;
  const auto fill = [&](std::span<const double> values, double level, double label) {
    chart.loops(contours(picture.nodes, values, level),
                std::format(R"(fill="{}")", palette.colour(label)));
  };
  chart.add_markup(palette.is_of_quantities() ? R"(<g opacity=".3">)" : R"(<g opacity=".14">)");
  for (int band = 0; palette.is_of_quantities() && band < bands; ++band) {
    fill(picture.predictions,
         band == 0 ? -2 * max_magnitude : palette.quantity_at(1.0 * band / bands),
         palette.quantity_at((band + 0.5) / bands));
  }
  const std::set<double> present = palette.is_of_quantities()
                                       ? std::set<double>()
                                       : std::set(std::from_range, picture.predictions);
  for (const double label : present.size() <= most_regions ? present : std::set<double>()) {
    std::vector<double> inside(picture.predictions.size());
    for (std::size_t i = 0; i < inside.size(); ++i) {
      const double depth = picture.values.empty() ? 1 : std::abs(picture.values[i]);
      inside[i] = picture.predictions[i] == label ? depth : -depth;
    }
    fill(inside, 0, label);
  }
  chart.add_markup("</g>");
}

void draw_lines(const Picture& picture, Chart& chart) {
  if (picture.values.empty()) return;
  chart.loops(contours(picture.nodes, picture.values, 0), R"(class="line" stroke="#1c2330")");
  if (picture.margin == 0) return;
  for (const double level : {-picture.margin, picture.margin}) {
    chart.loops(contours(picture.nodes, picture.values, level),
                R"(fill="none" stroke="#1c2330" stroke-dasharray="5 4")");
  }
}

double dot_radius(const Picture& picture) { return picture.points.size() > 400 ? 2 : 3.2; }

void draw_points(const Picture& picture, const Palette& palette, Chart& chart) {
  chart.add_markup(R"(<g stroke="#fff" stroke-width=".5">)");
  for (std::size_t i = 0; i < picture.points.size(); ++i) {
    chart.dot(picture.points[i], dot_radius(picture),
              std::format(R"(fill="{}")", palette.colour(picture.labels[i])));
  }
  chart.add_markup("</g>");
}

/// The largest α are written beside their rings, where there is room.
void draw_support_vectors(const Picture& picture, Chart& chart) {
  constexpr std::size_t most_labels = 30;
  std::vector<Index> vectors = first_indices(picture.alphas.size());
  std::erase_if(vectors, [&](Index i) { return picture.alphas[i] == 0; });
  std::ranges::stable_sort(vectors, std::greater(), [&](Index i) { return picture.alphas[i]; });
  chart.add_markup(std::format(R"(<g class="ring" pointer-events="all" stroke-width="{}">)",
                               vectors.size() > 300   ? 0.25
                               : vectors.size() > 100 ? 0.5
                                                      : 1.1));
  for (const Index i : vectors) {
    chart.dot(picture.points[i], 1.5 * dot_radius(picture) + 1, "",
              std::format("α = {:.4g}", picture.alphas[i]));
  }
  chart.add_markup("</g>");
  std::vector<Spot> taken;
  for (const Index i : vectors) {
    const Spot at = chart.pixel_of(picture.points[i]);
    const auto is_near = [&](const Spot& other) {
      return std::abs(other[0] - at[0]) < 52 &&
             std::abs(other[1] - at[1]) < (vectors.size() > most_labels ? 36 : 14);
    };
    if (taken.size() == most_labels || std::ranges::any_of(taken, is_near)) continue;
    taken.push_back(at);
    const bool to_left = at[0] > Chart::width - 60;
    chart.add_markup(std::format(
        R"(<text class="alpha" x="{:.0f}" y="{:.0f}" text-anchor="{}">{:.3g}</text>)",
        at[0] + (to_left ? -7 : 7), at[1] - 5, to_left ? "end" : "start", picture.alphas[i]));
  }
}

void draw_centres(const Picture& picture, Chart& chart) {
  constexpr std::size_t most = 500;
  for (std::size_t c = 0; c < std::min(picture.centres.size(), most); ++c) {
    chart.dot(picture.centres[c], 6,
              std::format(R"(fill="{}" stroke="#1c2330" stroke-width="2")", colour_of(c)),
              std::format("the centre of cluster {}", c));
  }
}

std::string caption_of(const Model& model, const Picture& picture, std::size_t rows) {
  std::string caption = std::format("The dots are {}.", share_of_rows(picture.rows.size(), rows));
  if (!picture.values.empty()) {
    caption +=
        model.predicts_quantities() ? " The line is the prediction" : " The line is the boundary";
    caption += picture.margin == 0           ? "."
               : model.predicts_quantities() ? ", and the dashes are the tube of ±ε."
                                             : ", and the dashes are the margins.";
  } else if (!picture.predictions.empty()) {
    caption += " The background shows what the model predicts.";
  }
  if (std::ranges::max(picture.alphas) > 0) {
    caption += " Support vectors are ringed, and labelled with α where there is room.";
  }
  if (!picture.centres.empty()) caption += " The large dots are the centres.";
  if (picture.is_projection) {
    caption += std::format(
        " This is a projection on to the plane of two principal components, which shows {:.0f}% of "
        "the variance. The model is cut along that plane, so a row can seem to be on the wrong "
        "side.",
        100 * picture.variance_share);
  }
  return caption;
}

/// It reads each frame's update number, line in pixels, and point.
constexpr std::string_view player = R"html(<div class="player"><button>Play</button>
<input type="range" min="0" value="0" aria-label="Update"><output></output></div><script>{
const part = document.currentScript.parentNode, find = name => part.querySelector(name);
const frames = JSON.parse(find("[data-frames]").dataset.frames), slider = find("input"), button = find("button");
let timer = 0;
const show = () => {
  const [number, a, b, c, x, y] = frames[slider.value], length = Math.hypot(a, b) || 1;
  const turn = Math.atan2(b, a) * 180 / Math.PI, shift = a || b ? -c / length : -Math.sign(c) * 2000;
  find(".plane").setAttribute("transform", `rotate(${turn}) translate(${shift})`);
  find(".culprit").setAttribute("transform", `translate(${x} ${y})`);
  find("output").textContent = `update ${number} of ${frames.at(-1)[0]}`;
};
const stop = () => { clearInterval(timer); timer = 0; button.textContent = "Play"; };
button.onclick = () => {
  if (timer) return stop();
  if (slider.value === slider.max) slider.value = 0;
  show();
  button.textContent = "Pause";
  timer = setInterval(() => { slider.stepUp(); show(); if (slider.value === slider.max) stop(); },
                      Math.max(80, Math.min(700, 10000 / frames.length)));
};
slider.max = frames.length - 1;
slider.oninput = () => { stop(); show(); };
show();
if (!matchMedia("(prefers-reduced-motion)").matches) button.click();
}</script>)html";

}  // namespace

std::string boundary_section(const Model& model, const Picture& picture, std::size_t rows) {
  const Palette palette(model, picture);
  Chart chart = chart_for(picture);
  draw_regions(picture, palette, chart);
  draw_points(picture, palette, chart);
  draw_lines(picture, chart);
  draw_support_vectors(picture, chart);
  draw_centres(picture, chart);
  const std::string heading = std::string(model.kmeans                  ? "The clusters"
                                          : model.predicts_quantities() ? "The fit"
                                                                        : "The boundary") +
                              (picture.is_projection ? ", in projection" : "");
  return section(heading, palette.key() + chart.svg(heading), caption_of(model, picture, rows));
}

std::string updates_section(const Model& model, const Picture& picture,
                            std::span<const PictureUpdate> updates, std::size_t rows) {
  if (updates.empty()) return "";
  const Palette palette(model, picture);
  Chart chart = chart_for(picture);
  const Spot corner{picture.nodes[0].front(), picture.nodes[1].back()};
  const Spot per_pixel{(picture.nodes[0].back() - corner[0]) / Chart::width,
                       (picture.nodes[1].front() - corner[1]) / Chart::height};
  std::string frames;
  for (const auto& [number, point, line] : updates) {
    const auto [x, y] = chart.pixel_of(picture.points[point]);
    frames += std::format("{}[{},{:.6g},{:.6g},{:.6g},{:.1f},{:.1f}]", frames.empty() ? "" : ",",
                          number, line[0] * per_pixel[0], line[1] * per_pixel[1],
                          line[0] * corner[0] + line[1] * corner[1] + line[2], x, y);
  }
  const std::size_t chosen = model.classes().size() == 2 ? 1 : 0;
  chart.add_markup(std::format(
      R"(<g class="plane" data-frames="[{}]"><path d="M0-4000H4000V4000H0Z" fill="{}" opacity=".14"/>)"
      R"(<path class="line" stroke="#1c2330" d="M0-4000V4000"/></g>)",
      frames, colour_of(chosen)));
  draw_points(picture, palette, chart);
  chart.add_markup(R"(<circle class="culprit ring" r="9" stroke-width="2.5"/>)");
  return section(
      "The perceptron's updates",
      palette.key() + chart.svg("The boundary after each update") + std::string(player),
      std::format(
          "The rule is run on {}, for up to 20 passes. The ringed row was on the wrong side, and "
          "moved the line to where it is. The shaded side is predicted to be {}.{}",
          share_of_rows(picture.rows.size(), rows), in_quotes(class_name(model, chosen)),
          picture.is_projection ? " This is the same projection." : ""));
}

}  // namespace margent
