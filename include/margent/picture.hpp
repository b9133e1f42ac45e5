// A model seen on a plane, as numbers for any drawing library.
#pragma once

#include <array>

#include "margent/model.hpp"

namespace margent {

struct PictureOptions {
  /// If there are more rows, a seeded sample of about this many is drawn.
  std::size_t points = 1500;
  /// The nodes along each side of the grid. 0 takes up to 128, and fewer if they are dear.
  std::size_t grid = 0;
};

/// After a perceptron's update on the point `point`, its boundary is line·(x, y, 1) = 0.
struct PictureUpdate {
  std::uint64_t number = 0;  ///< From 1.
  std::size_t point = 0;
  std::array<double, 3> line = {};
};

/// With two features the plane is the input, in its own units. With one, its second axis is the
/// target. With more, it is that of the first two principal components of what the learner sees:
/// the points are projected on to it, and the model is evaluated on it.
struct Picture {
  bool is_projection = false;
  double variance_share = 1;  ///< That the projection shows.
  std::array<std::string, 2> axes = {};

  /// Rising. Each has its place, its label or target (or else the model's answer), and its largest
  /// α, which is 0 unless it is a support vector.
  std::vector<std::uint32_t> rows = {};
  std::vector<std::array<double, 2>> points = {};
  std::vector<double> labels = {};
  std::vector<double> alphas = {};
  /// Of k-means.
  std::vector<std::array<double, 2>> centres = {};

  /// The grid's nodes along each axis, evenly spaced, and beyond the points on both sides.
  std::array<std::vector<double>, 2> nodes = {};
  /// These have the first axis changing fastest, and either may be empty. `values` is 0 on the
  /// boundary or the fitted curve, and ±`margin` on the margin or the tube, if there is one.
  std::vector<double> predictions = {};
  std::vector<double> values = {};
  double margin = 0;
};

/// `data` is the model's input, before its steps, and needs no labels. Support vectors are marked
/// if it has the rows of the fit. Throws `OptionError` for a precomputed kernel or several targets.
Picture picture_of(const Model& model, const TrainingData& data, const PictureOptions& = {},
                   const Execution& = {});

/// Runs a perceptron's rule, with no penalty, on the picture's rows for up to 20 passes, and gives
/// up to 200 of its updates. Over two classes, they are the first's against the rest. It is empty
/// for any other model, and if the boundary is not a line on this plane.
std::vector<PictureUpdate> updates_of(const Model& model, const TrainingData& data,
                                      const Execution& = {});

struct SupportPath {
  std::size_t rows = 0;  ///< That each fit had: all, or a sample of 1,000.
  std::vector<double> cs = {};
  std::vector<std::size_t> support_vectors = {};
};

/// Fits a kernel machine again with C from 1/64 to 64 times its own. It is empty for a model that
/// has no finite C, or if the sample has only one class.
SupportPath support_path_of(const Model& model, const TrainingData& data, const Execution& = {});

}  // namespace margent
