// A plot with two axes, as SVG.
#pragma once

#include <format>
#include <span>
#include <string>
#include <string_view>

#include "report/view.hpp"

namespace margent {

/// Text that stays text, in an element or in a quoted attribute.
std::string escaped(std::string_view text);
/// The same, after cutting it to about this many characters.
std::string escaped(std::string_view text, std::size_t longest);

/// For the class or the series in this place. The first eight also suit the colour-blind.
std::string colour_of(std::size_t place);
/// From pale at 0 to dark at 1.
std::string shade_of(double share);

/// How many significant digits tell values in this range apart.
int digits_between(double low, double high);

struct Axis {
  std::string name;
  double low = 0;
  double high = 1;
  bool is_logarithmic = false;
  bool is_whole = false;  ///< Its ticks must be whole numbers.

  /// One that covers the values, with a little room.
  static Axis over(std::string name, std::span<const double> values, bool from_zero = false);
};

/// The drawing calls take values on the axes. A `style` is attributes, which must be escaped.
class Chart {
 public:
  static constexpr double width = 410;
  static constexpr double height = 330;

  Chart(Axis x, Axis y) : axes_{std::move(x), std::move(y)} {}

  /// From the top left of the plotting area.
  [[nodiscard]] Spot pixel_of(const Spot& spot) const;

  void line(std::span<const Spot> spots, std::string_view style);
  /// Closed loops, as one shape with holes.
  void loops(std::span<const std::vector<Spot>> loops, std::string_view style);
  void dot(const Spot& spot, double radius, std::string_view style, std::string_view tip = {});
  void bar(double x, double breadth, double top, std::string_view style, std::string_view tip);
  void add_markup(std::string_view markup) { body_ += markup; }

  /// `label` is what a screen reader says.
  [[nodiscard]] std::string svg(std::string_view label) const;

 private:
  [[nodiscard]] std::string steps_through(std::span<const Spot> spots) const;
  [[nodiscard]] std::string ticks(std::size_t axis) const;

  std::array<Axis, 2> axes_;
  std::string body_;
};

}  // namespace margent
