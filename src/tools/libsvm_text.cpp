// The text of a LIBSVM model file: a header of named lines, then a line for each support vector.
#include "data/model_checks.hpp"
#include "io/libsvm_rows.hpp"
#include "kernel/kernel_options.hpp"
#include "margent/libsvm_model.hpp"
#include "svm/pairs.hpp"
#include "tools/conversion.hpp"
#include "tools/text_file.hpp"

namespace margent {
namespace {

// In the order of the enumerators.
constexpr std::array<std::string_view, 5> svm_type_words{"c_svc", "nu_svc", "epsilon_svr", "nu_svr",
                                                         "one_class"};
constexpr std::array<std::string_view, 5> kernel_words{"linear", "polynomial", "rbf", "sigmoid",
                                                       "precomputed"};

/// The lines that are a list of numbers, in the order in which LIBSVM writes them.
constexpr std::array<std::pair<std::string_view, std::vector<double> LibsvmModel::*>, 5> list_lines{
    {{"rho", &LibsvmModel::rho},
     {"label", &LibsvmModel::labels},
     {"probA", &LibsvmModel::prob_a},
     {"probB", &LibsvmModel::prob_b},
     {"prob_density_marks", &LibsvmModel::density_marks}}};

void check_libsvm_header(const LibsvmModel& model, std::size_t vectors) {
  check_kernel(model.kernel);
  require_of_model(model.kernel.gamma || !uses_gamma(model.kernel.type), "its kernel needs gamma");
  const bool classifies = is_classifier(model.type);
  check_file_labels(model.labels, classifies);
  const std::size_t machines = classifies ? pair_count(model.labels.size()) : 1;
  require_of_model(model.rho.size() == machines, message("rho must have ", machines, " numbers"));
  const std::vector<Index>& counts = model.support_per_class;
  require_of_model(
      counts.size() == model.labels.size() &&
          (!classifies || std::accumulate(counts.begin(), counts.end(), std::size_t{0}) == vectors),
      "nr_sv must share out total_sv among the labels");
  const bool one_class = model.type == SvmType::one_class;
  require_of_model((model.prob_a.empty() || (model.prob_a.size() == machines && !one_class)) &&
                       model.prob_b.size() == (classifies ? model.prob_a.size() : 0),
                   "probA and probB must match its type and its classes");
  require_of_model(model.density_marks.empty() ||
                       (one_class && model.density_marks.size() == density_mark_count),
                   "prob_density_marks must be ten numbers, in a one-class model");
}

/// LIBSVM writes an infinite rho for a machine whose answer is always the same.
std::vector<double> read_offsets(TextFile& file) {
  std::vector<double> offsets;
  for (std::string_view word = file.word(); !word.empty(); word = file.word()) {
    offsets.push_back(word == "inf"    ? max_magnitude
                      : word == "-inf" ? -max_magnitude
                                       : number_in(word, "rho"));
  }
  return offsets;
}

/// Returns the number of support vectors.
std::size_t read_libsvm_header(TextFile& file, LibsvmModel& model) {
  std::size_t classes = 0;
  std::size_t vectors = 0;
  const HeaderNames names = read_header(file, "SV", [&](std::string_view name) {
    const auto* list =
        std::ranges::find_if(list_lines, [&](const auto& line) { return line.first == name; });
    if (name == "rho") {
      model.rho = read_offsets(file);
    } else if (list != list_lines.end()) {
      model.*list->second = file.numbers(name);
    } else if (name == "svm_type") {
      model.type = word_among<SvmType>(name, svm_type_words, file.word());
    } else if (name == "kernel_type") {
      model.kernel.type = word_among<KernelType>(name, kernel_words, file.word());
    } else if (name == "degree") {
      model.kernel.degree = static_cast<int>(file.count(name, INT32_MAX));
    } else if (name == "gamma") {
      // LIBSVM writes 0 for data with no features.
      const double gamma = file.number(name);
      model.kernel.gamma = gamma == 0 ? 1 / max_magnitude : gamma;
    } else if (name == "coef0") {
      model.kernel.coef0 = file.number(name);
    } else if (name == "nr_class") {
      classes = file.count(name, max_classes);
    } else if (name == "total_sv") {
      vectors = file.count(name, max_rows);
    } else if (name == "nr_sv") {
      for (const double count : file.numbers(name)) {
        model.support_per_class.push_back(static_cast<Index>(as_count(count, name, max_rows)));
      }
    } else {
      return false;
    }
    return true;
  });
  names.require({"svm_type", "kernel_type", "nr_class", "total_sv", "rho"});
  if (model.kernel.type == KernelType::polynomial) names.require({"degree"});
  if (uses_coef0(model.kernel.type)) names.require({"coef0"});
  check_class_count(classes, model.labels);
  check_libsvm_header(model, vectors);
  return vectors;
}

void read_vectors(TextFile& file, std::size_t count, LibsvmModel& model) {
  const LibsvmOptions options{.labels_optional = true,
                              .precomputed = model.kernel.type == KernelType::precomputed};
  LibsvmRows rows(options);
  LibsvmLine line;
  while (rows.size() < count) {
    file.require_line("its last support vector");
    for (std::size_t k = 0; k < model.coefficients_per_vector(); ++k) {
      model.coefficients.push_back(file.number("a coefficient"));
    }
    parse_sample(file.rest_of_line(), line);
    if (line.label) throw DataError("the line has more coefficients than nr_class allows");
    if (options.precomputed) {
      if (line.features.size() != 1 || line.features[0].index != 0 || line.features[0].value == 0) {
        throw DataError("with a precomputed kernel, a support vector must be 0:serial_number");
      }
      model.serials.push_back(
          static_cast<Index>(as_count(line.features[0].value, "the serial number", max_columns)));
    }
    rows.add(line, 0);
  }
  if (file.next_line()) {
    throw DataError(message("there are more support vectors than total_sv, ", count));
  }
  LibsvmData data = rows.finish();
  model.vectors = std::move(data.x);
  model.first_index = data.first_index;
}

void append_vectors(std::string& text, const LibsvmModel& model) {
  const MatrixView vectors = model.vectors.view();
  const std::size_t width = model.coefficients_per_vector();
  RowBuffer buffer;
  for (std::size_t i = 0; i < vectors.rows(); ++i) {
    for (const double coefficient : piece_of(std::span(model.coefficients), i, width)) {
      append_number(text, coefficient);
      text += ' ';
    }
    if (!model.serials.empty()) text += "0:" + std::to_string(model.serials[i]) + ' ';
    const Row row = vectors.row(i, buffer);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      if (row.values[entry] == 0) continue;
      append_number(text, row.column(entry) + model.first_index);
      text += ':';
      append_number(text, row.values[entry]);
      text += ' ';
    }
    text += '\n';
  }
}

}  // namespace

bool LibsvmModel::has_probabilities() const {
  return !prob_a.empty() || !density_marks.empty() || labels.size() == 1;
}

void LibsvmModel::validate() const {
  check_libsvm_header(*this, vectors.rows());
  require_of_model(
      coefficients.size() == vectors.rows() * coefficients_per_vector() &&
          serials.size() == (kernel.type == KernelType::precomputed ? vectors.rows() : 0),
      "its coefficients or serial numbers do not match its support vectors");
}

bool is_libsvm_model(std::string_view text) { return TextFile::first_word_of(text) == "svm_type"; }

LibsvmModel parse_libsvm_model(std::string_view text) {
  return TextFile::read(text, [](TextFile& file) {
    LibsvmModel model;
    read_vectors(file, read_libsvm_header(file, model), model);
    file.require_whole();
    return model;
  });
}

std::string to_text(const LibsvmModel& model) {
  model.validate();
  const Kernel& kernel = model.kernel;
  std::string text =
      message("svm_type ", svm_type_words.at(static_cast<std::size_t>(model.type)),
              "\nkernel_type ", kernel_words.at(static_cast<std::size_t>(kernel.type)), '\n');
  if (kernel.type == KernelType::polynomial) append_line(text, "degree", kernel.degree);
  if (uses_gamma(kernel.type)) append_line(text, "gamma", *kernel.gamma);
  if (uses_coef0(kernel.type)) append_line(text, "coef0", kernel.coef0);
  append_line(text, "nr_class", static_cast<double>(model.coefficients_per_vector() + 1));
  append_line(text, "total_sv", static_cast<double>(model.vectors.rows()));
  for (const auto& [name, list] : list_lines) {
    if (name == "rho" || !(model.*list).empty()) append_line(text, name, model.*list);
  }
  const std::vector<double> counts(model.support_per_class.begin(), model.support_per_class.end());
  if (!counts.empty()) append_line(text, "nr_sv", counts);
  text += "SV\n";
  append_vectors(text, model);
  return text;
}

}  // namespace margent
