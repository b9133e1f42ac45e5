// The parts of a fit that come before its learner: weights, text features, scaling and PCA.
#pragma once

#include "commands.hpp"
#include "input.hpp"

namespace margent::cli {

/// Empty if `path` is.
std::vector<double> read_weights(const std::string& path, std::size_t rows);

/// It reads the file of stop words.
TextOptions text_options_from(const VocabularyArguments& arguments);

/// Throws `OptionError` unless it is a value of --scale.
void check_scale(const std::string& scale);

/// `size` is the value of `flag`: a number of components, or a share of the variance.
PcaOptions pca_options_from(std::string_view flag, const std::string& size,
                            std::optional<std::uint64_t> seed);

/// Each fits a step, adds it to the model, and applies it to x in place.
void add_scaling(const CommonArguments& common, const std::string& scale,
                 std::span<const double> weights, Matrix& x, Model& model);
void add_pca(const CommonArguments& common, const PcaOptions& options,
             std::span<const double> weights, Matrix& x, Model& model);

}  // namespace margent::cli
