#include "report/chart.hpp"

#include <cmath>

#include "margent/error.hpp"

namespace margent {
namespace {

constexpr double left_rim = 62;
constexpr double top_rim = 8;

/// Round values within the axis: 1, 2 or 5 times a power of ten apart, or powers of ten.
std::vector<double> tick_values(const Axis& axis) {
  const double low = axis.is_logarithmic ? std::log10(axis.low) : axis.low;
  const double high = axis.is_logarithmic ? std::log10(axis.high) : axis.high;
  const double rough = (high - low) / (axis.is_logarithmic ? 5 : 7);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
  if (axis.is_logarithmic || axis.is_whole) step = std::max(step, 1.0);
  std::vector<double> values;
  for (int i = 0; i < 10; ++i) {
    const double value = (std::ceil(low / step) + i) * step + 0.0;
    if (value <= high) values.push_back(axis.is_logarithmic ? std::pow(10, value) : value);
  }
  return values;
}

/// What is taken off the ticks of an axis that lies far from zero, to keep them short.
double offset_of(const Axis& axis) {
  const std::vector<double> ticks = tick_values(axis);
  return !ticks.empty() && !axis.is_logarithmic && digits_between(axis.low, axis.high) > 6
             ? ticks[0]
             : 0;
}

std::string tick_text(double value) {
  const double size = std::abs(value);
  if (size < 1e4 || size >= 1e12) return std::format("{:.5g}", value);
  const int thousands = static_cast<int>(std::log10(size) / 3);
  return std::format("{:.5g}{}", value / std::pow(1000, thousands), " kMG"[thousands]);
}

std::string title_of(const Axis& axis) {
  constexpr std::size_t longest = 48;
  const double offset = offset_of(axis);
  return escaped(axis.name, longest) +
         (offset == 0 ? "" : std::format(" {} {:.15g}", offset > 0 ? "−" : "+", std::abs(offset)));
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_markup = std::string_view("<>&\"'").contains(c);
    safe += is_markup ? std::format("&#{};", int{c}) : std::string(1, c);
  }
  return safe;
}

std::string escaped(std::string_view text, std::size_t longest) {
  std::size_t end = 0;
  for (std::size_t characters = 0; end < text.size(); ++end) {
    if ((text[end] & 0xC0) != 0x80 && characters++ == longest) break;
  }
  return escaped(printable(text.substr(0, end))) + (end < text.size() ? "…" : "");
}

std::string colour_of(std::size_t place) {
  static constexpr std::array first{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                    "#e69f00", "#56b4e9", "#6b4c9a", "#555555"};
  if (place < first.size()) return first.at(place);
  return std::format("hsl({},60%,{}%)", place * 137 % 360, 35 + place % 3 * 10);
}

std::string shade_of(double share) {
  const double t = share > 0 ? std::min(share, 1.0) : 0;
  return std::format("hsl({:.0f},{:.0f}%,{:.0f}%)", 195 + 20 * t, 60 + 15 * t, 96 - 68 * t);
}

int digits_between(double low, double high) {
  const double size = std::max(std::abs(low), std::abs(high));
  return high > low ? static_cast<int>(std::min(4 + std::log10(size / (high - low)), 16.0)) : 6;
}

Axis Axis::over(std::string name, std::span<const double> values, bool from_zero) {
  auto [low, high] = std::ranges::minmax(values);
  if (from_zero) low = std::min(low, 0.0);
  const double rim = high > low ? (high - low) / 20 : std::max(std::abs(high) / 10, 0.1);
  return {std::move(name), from_zero && low == 0 ? 0 : low - rim, high + rim};
}

Spot Chart::pixel_of(const Spot& spot) const {
  const auto share = [&](std::size_t k) {
    const Axis& axis = axes_.at(k);
    return axis.is_logarithmic ? std::log(spot.at(k) / axis.low) / std::log(axis.high / axis.low)
                               : (spot.at(k) - axis.low) / (axis.high - axis.low);
  };
  return {width * share(0), height * (1 - share(1))};
}

std::string Chart::steps_through(std::span<const Spot> spots) const {
  std::string steps;
  for (const Spot& spot : spots) {
    const auto [x, y] = pixel_of(spot);
    std::format_to(std::back_inserter(steps), "{}{:.1f} {:.1f}", steps.empty() ? 'M' : ' ', x, y);
  }
  return steps;
}

void Chart::line(std::span<const Spot> spots, std::string_view style) {
  body_ += std::format(R"(<path class="line" d="{}" {}/>)", steps_through(spots), style);
}

void Chart::loops(std::span<const std::vector<Spot>> loops, std::string_view style) {
  if (loops.empty()) return;
  std::string steps;
  for (const std::vector<Spot>& loop : loops) steps += steps_through(loop) + 'Z';
  body_ += std::format(R"(<path fill-rule="evenodd" d="{}" {}/>)", steps, style);
}

void Chart::dot(const Spot& spot, double radius, std::string_view style, std::string_view tip) {
  const auto [x, y] = pixel_of(spot);
  std::format_to(std::back_inserter(body_), R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" {})", x, y,
                 radius, style);
  body_ += tip.empty() ? "/>" : std::format("><title>{}</title></circle>", escaped(tip));
}

void Chart::bar(double x, double breadth, double top, std::string_view style,
                std::string_view tip) {
  const std::array<Spot, 4> corners{
      {{x - breadth / 2, 0}, {x - breadth / 2, top}, {x + breadth / 2, top}, {x + breadth / 2, 0}}};
  body_ += std::format(R"(<path d="{}Z" {}><title>{}</title></path>)", steps_through(corners),
                       style, escaped(tip));
}

std::string Chart::ticks(std::size_t axis) const {
  std::string markup;
  const Axis& own = axes_.at(axis);
  for (const double value : tick_values(own)) {
    const auto [x, y] =
        pixel_of({axis == 0 ? value : axes_[0].low, axis == 1 ? value : axes_[1].low});
    const std::string text = tick_text(value - offset_of(own));
    markup +=
        axis == 0
            ? std::format(
                  R"(<path class="grid" d="M{0:.1f} 0V{1}"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3}</text>)",
                  x, height, height + 17, text)
            : std::format(
                  R"(<path class="grid" d="M0 {0:.1f}H{1}"/><text x="-5" y="{0:.1f}" dy="4" text-anchor="end">{2}</text>)",
                  y, width, text);
  }
  return markup;
}

std::string Chart::svg(std::string_view label) const {
  return std::format(R"(<svg viewBox="{} {} {} {}" role="img" aria-label="{}">)", -left_rim,
                     -top_rim, width + left_rim + 18, height + top_rim + 42, escaped(label)) +
         ticks(0) + ticks(1) +
         std::format(
             R"(<svg width="{0}" height="{1}">{2}</svg><rect class="frame" width="{0}" height="{1}"/>)",
             width, height, body_) +
         std::format(R"(<text class="name" x="{}" y="{}">{}</text>)", width / 2, height + 37,
                     title_of(axes_[0])) +
         std::format(
             R"svg(<text class="name" transform="rotate(-90)" x="{}" y="{}">{}</text></svg>)svg",
             -height / 2, 12 - left_rim, title_of(axes_[1]));
}

}  // namespace margent
