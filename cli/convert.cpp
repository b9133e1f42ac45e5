// margent convert
#include "commands.hpp"
#include "input.hpp"
#include "margent/liblinear_model.hpp"
#include "margent/libsvm_model.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

/// The ranges become the model's first step.
Model imported(const ConvertArguments& arguments, std::string_view text, ModelFormat format) {
  std::optional<Ranges> ranges;
  if (!arguments.range.empty()) ranges = read_ranges(arguments.range);
  return naming(arguments.model, [&] {
    const auto import = [&](const auto& file, int first_index) {
      std::size_t features = arguments.features.value_or(0);
      if (ranges && !ranges->indices.empty()) {
        features = std::max<std::size_t>(features, ranges->indices.back() + 1 - first_index);
      }
      Model model = to_model(file, features);
      if (model.features() > arguments.features.value_or(SIZE_MAX)) {
        throw DataError(fmt::format("it has {} features, and --features is {}", model.features(),
                                    *arguments.features));
      }
      if (!ranges) return model;
      if (model.kernel().type == KernelType::precomputed) {
        throw OptionError("--range does not apply to a precomputed kernel");
      }
      if (ranges->target_limits) {
        warn("the range file scales the labels too, and predictions stay on that scale");
      }
      model.steps = {to_scaling(*ranges, model.features(), first_index)};
      return model;
    };
    if (format == ModelFormat::libsvm) {
      const LibsvmModel file = parse_libsvm_model(text);
      return import(file, file.first_index);
    }
    const LiblinearModel file = parse_liblinear_model(text);
    return import(file, file.first_index());
  });
}

/// The model's scaling, for svm-scale -r.
std::optional<std::string> range_text_for(const ConvertArguments& arguments, const Model& model) {
  if (model.steps.empty() && arguments.range.empty()) return std::nullopt;
  if (model.steps.empty()) {
    throw OptionError("--range does not apply, as the model does not scale its input");
  }
  if (model.steps.size() > 1 || !std::holds_alternative<Scaling>(model.steps[0])) {
    throw OptionError("a LIBSVM file cannot hold the model's steps");
  }
  if (arguments.range.empty()) {
    throw OptionError(
        "the model scales its input, which a LIBSVM file cannot say. Add --range FILE, and put "
        "the data through svm-scale -r FILE");
  }
  check_apart(arguments.range, arguments.output, "--range and --output");
  check_output(arguments.range, {arguments.model, arguments.output});
  return to_text(to_ranges(std::get<Scaling>(model.steps[0]), first_index_of(model).value_or(1)));
}

void warn_of_losses(const Model& model, bool keeps_probabilities) {
  for (std::size_t c = 0; c < model.class_names.size(); ++c) {
    warn(fmt::format("the class {} has the label {}", in_quotes(model.class_names[c]),
                     model.classes()[c]));
  }
  const bool has_probabilities = model.linear
                                     ? model.linear.has_probabilities()
                                     : !keeps_probabilities && to_libsvm(model).has_probabilities();
  if (has_probabilities && !keeps_probabilities) {
    warn("the file gives the model's labels, but cannot give its probabilities");
  }
}

ModelFormat format_wanted(const ConvertArguments& arguments, ModelFormat from, const Model& model) {
  if (arguments.to.empty() && from != ModelFormat::margent) return ModelFormat::margent;
  if (arguments.to.empty()) {
    const auto source = model.notes.find(imported_note);
    const bool linear =
        model.linear || (source != model.notes.end() && source->second == "LIBLINEAR");
    return linear ? ModelFormat::liblinear : ModelFormat::libsvm;
  }
  return arguments.to == "margent"  ? ModelFormat::margent
         : arguments.to == "libsvm" ? ModelFormat::libsvm
                                    : ModelFormat::liblinear;
}

}  // namespace

void convert(const ConvertArguments& arguments) {
  check_output(arguments.output, {arguments.model, arguments.range});
  const std::string bytes = read_bytes(arguments.model);
  const ModelFormat from = format_of(bytes);
  const bool ours = from == ModelFormat::margent;
  if (!ours) check_one_reads_stdin({arguments.model, arguments.range});
  if (ours && arguments.features) throw OptionError("--features is for a LIBSVM or LIBLINEAR file");
  const Model model = ours ? parse_model(arguments.model, bytes) : imported(arguments, bytes, from);

  const ModelFormat to = format_wanted(arguments, from, model);
  if (!arguments.range.empty() && ours != (to == ModelFormat::libsvm)) {
    throw OptionError(
        "--range is written on the way from margent's format to LIBSVM's, and read on the way from "
        "LIBSVM's or LIBLINEAR's to margent's or LIBLINEAR's");
  }
  if (to == ModelFormat::margent) {
    check_model_output(arguments.output, false);
    write_output(arguments.output, to_bytes(model));
  } else if (to == ModelFormat::libsvm) {
    const std::string text = to_text(to_libsvm(model));
    if (const auto ranges = range_text_for(arguments, model)) {
      write_output(arguments.range, *ranges);
    }
    write_output(arguments.output, text);
    warn_of_losses(model, true);
  } else {
    const LiblinearModel file = to_liblinear(model);
    write_output(arguments.output, to_text(file));
    warn_of_losses(model, file.has_probabilities());
  }
}

}  // namespace margent::cli
