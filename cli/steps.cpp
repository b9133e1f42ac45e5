#include "steps.hpp"

#include "documents.hpp"
#include "output.hpp"

namespace margent::cli {

// A file of weights reads as a LIBSVM file of labels alone.
std::vector<double> read_weights(const std::string& path, std::size_t rows) {
  if (path.empty()) return {};
  const SampleFile file = read_samples(path, {}, 1);
  file.with_locations([&] {
    if (file.x.columns() > 0) {
      throw DataError("a file of weights must have one number on each line");
    }
    check_weights(file.y, rows);
  });
  return file.y;
}

TextOptions text_options_from(const VocabularyArguments& arguments) {
  TextOptions options;
  options.min_documents = arguments.min_documents.value_or(options.min_documents);
  options.max_share = arguments.max_share.value_or(options.max_share);
  options.max_terms = arguments.max_terms;
  options.sublinear = arguments.sublinear;
  options.validate();
  if (!arguments.stop_words.empty()) options.stop_words = read_text_lines(arguments.stop_words);
  return options;
}

void check_scale(const std::string& scale) {
  if (scale == "auto" || scale == "none" || scale == "standard" || scale == "minmax") return;
  throw OptionError(fmt::format("--scale must be auto, none, standard or minmax, got '{}'", scale));
}

PcaOptions pca_options_from(std::string_view flag, const std::string& size,
                            std::optional<std::uint64_t> seed) {
  PcaOptions options;
  options.seed = seed.value_or(options.seed);
  const double share = parse<double>(size).value_or(0);
  if (share > 0 && share < 1) {
    options.variance_share = share;
  } else if (options.components = parse<std::size_t>(size); options.components.value_or(0) == 0) {
    throw OptionError(fmt::format(
        "{} must be a whole number from 1, or a share of the variance between 0 and 1, got {}",
        flag, size));
  }
  return options;
}

void add_scaling(const CommonArguments& common, const std::string& scale,
                 std::span<const double> weights, Matrix& x, Model& model) {
  if (scale == "none") return;
  const bool automatic = scale == "auto";
  const std::optional<Scaling> scaling =
      automatic ? choose_scaling(x.view(), weights)
                : fit_scaling(x.view(), scaling_type_named(scale), weights);
  if (!scaling) return;
  if (automatic) {
    note(common, fmt::format("standardising {} of the {} features, as their ranges call "
                             "for (--scale none keeps them)",
                             scaling->features.size(), x.columns()));
  }
  x = scaling->apply(x.view());
  model.steps.emplace_back(*scaling);
}

void add_pca(const CommonArguments& common, const PcaOptions& options,
             std::span<const double> weights, Matrix& x, Model& model) {
  const ProgressLine progress(common, "finding components");
  const Pca pca = fit_pca(x.view(), options, progress.execution(), weights);
  x = pca.apply(x.view(), progress.execution());
  model.steps.emplace_back(pca);
}

}  // namespace margent::cli
