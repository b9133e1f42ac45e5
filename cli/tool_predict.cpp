// margent svm-predict and margent liblinear-predict
#include <cmath>

#include "input.hpp"
#include "margent/libsvm_tools.hpp"
#include "margent/metrics.hpp"
#include "output.hpp"
#include "tools.hpp"

namespace margent::cli {
namespace {

/// What the two commands print differently.
struct Wording {
  bool regresses = false;
  std::string preface;
  std::string probability_header;
  std::string_view after_accuracy;
};

std::string labels_header(const std::vector<double>& labels) {
  std::string text = "labels";
  for (const double label : labels) text += fmt::format(" {:.0f}", label);
  return text + '\n';
}

Wording wording_for(const LibsvmModel& model, bool probability) {
  Wording wording{is_regressor(model.type), "",
                  model.labels.empty() ? "label normal outlier\n" : labels_header(model.labels),
                  " (classification)"};
  if (probability && wording.regresses) {
    wording.preface = fmt::format("{}{:g}\n", noise_model_words, model.prob_a[0]);
  } else if (!probability && model.has_probabilities() && model.labels.size() != 1) {
    wording.preface = "Model supports probability estimates, but disabled in prediction.\n";
  }
  return wording;
}

Wording wording_for(const LiblinearModel& model, bool /*probability*/) {
  return {liblinear_solver(model.solver).regresses(), "", labels_header(model.labels), ""};
}

std::string prediction_lines(const ToolPredictions& predictions, const Wording& wording) {
  const std::size_t columns = predictions.probabilities.size() / predictions.values.size();
  std::string text = columns > 0 ? wording.probability_header : "";
  const auto append = [&](auto... arguments) {
    char digits[32];
    text.append(digits, std::to_chars(digits, std::end(digits), arguments...).ptr - digits);
  };
  for (std::size_t row = 0; row < predictions.values.size(); ++row) {
    const double value = predictions.values[row];
    wording.regresses ? append(value, std::chars_format::general, 17)
                      : append(static_cast<int>(value));
    for (std::size_t k = 0; k < columns; ++k) {
      text += ' ';
      append(predictions.probabilities[row * columns + k], std::chars_format::general, 6);
    }
    text += '\n';
  }
  return text;
}

std::string score_lines(std::span<const double> truth, std::span<const double> predicted,
                        const Wording& wording) {
  if (std::ranges::any_of(truth, [](double label) { return std::isnan(label); })) {
    return "";
  }
  if (wording.regresses) {
    return fmt::format(
        "Mean squared error = {:g} (regression)\nSquared correlation coefficient = {:g} "
        "(regression)\n",
        mean_squared_error(truth, predicted), squared_correlation(truth, predicted));
  }
  const double share = accuracy(truth, predicted);
  return fmt::format("Accuracy = {:g}% ({:.0f}/{}){}\n", share * 100,
                     share * static_cast<double>(truth.size()), truth.size(),
                     wording.after_accuracy);
}

template <class FileModel>
void run_prediction(const ToolArguments& arguments, ModelFormat format,
                    FileModel (*parse_model)(std::string_view)) {
  const std::vector<std::string>& files = arguments.files();
  const bool probability = arguments.whole('b', 0, 1) == 1;
  const std::string output = plain_output(files[2]);
  check_one_reads_stdin({files[0], files[1]});
  check_output(output, {files[0], files[1]});
  const std::string text = read_bytes(files[1]);
  const FileModel model = naming(files[1], [&] {
    expect_format(text, format);
    return parse_model(text);
  });
  const SampleFile samples = read_samples(files[0], reading_options(model));
  if (samples.row_with_zero && samples.first_index == 1) {
    warn(fmt::format("{}, line {}: the model has no index 0, so it counts as a new feature",
                     samples.name, samples.lines[*samples.row_with_zero]));
  }
  const ToolPredictions predictions = samples.with_locations([&] {
    const ProgressLine progress({.quiet = arguments.has('q')}, "predicting");
    return predict_with(model, samples.x.view(), probability, progress.execution());
  });
  const Wording wording = wording_for(model, probability);
  write_output(output, prediction_lines(predictions, wording));
  if (arguments.has('q')) return;
  write_results(wording.preface + score_lines(samples.y, predictions.values, wording),
                files[2] == "-");
}

constexpr std::string_view prediction_files = "DATA MODEL OUTPUT";

}  // namespace

Tool svm_predict_tool() {
  return {"svm-predict",
          "Predict with a LIBSVM model file",
          prediction_files,
          {{'b', "0|1", "Add probabilities, and predict the likeliest class [0]"}, quiet_flag},
          [](const ToolArguments& arguments) {
            run_prediction(arguments, ModelFormat::libsvm, parse_libsvm_model);
          }};
}

Tool liblinear_predict_tool() {
  return {"liblinear-predict",
          "Predict with a LIBLINEAR model file",
          prediction_files,
          {{'b', "0|1", "Add probabilities; for logistic regression [0]"}, quiet_flag},
          [](const ToolArguments& arguments) {
            run_prediction(arguments, ModelFormat::liblinear, parse_liblinear_model);
          }};
}

}  // namespace margent::cli
