// The text of a LIBLINEAR model file: a header of named lines, then a line for each feature.
#include "data/model_checks.hpp"
#include "margent/liblinear_model.hpp"
#include "tools/conversion.hpp"

namespace margent {
namespace {

constexpr std::array<LiblinearSolver, 12> solvers{
    {{0, "L2R_LR", Loss::logistic, Penalty::l2, 0.01, false},
     {1, "L2R_L2LOSS_SVC_DUAL", Loss::squared_hinge, Penalty::l2, 0.1, true},
     {2, "L2R_L2LOSS_SVC", Loss::squared_hinge, Penalty::l2, 0.01, false},
     {3, "L2R_L1LOSS_SVC_DUAL", Loss::hinge, Penalty::l2, 0.1, true},
     {4, "MCSVM_CS", Loss::crammer_singer, Penalty::l2, 0.1, true},
     {5, "L1R_L2LOSS_SVC", Loss::squared_hinge, Penalty::l1, 0.01, false},
     {6, "L1R_LR", Loss::logistic, Penalty::l1, 0.01, false},
     {7, "L2R_LR_DUAL", Loss::logistic, Penalty::l2, 0.1, true},
     {11, "L2R_L2LOSS_SVR", Loss::squared_epsilon_insensitive, Penalty::l2, 0.0001, false},
     {12, "L2R_L2LOSS_SVR_DUAL", Loss::squared_epsilon_insensitive, Penalty::l2, 0.1, true},
     {13, "L2R_L1LOSS_SVR_DUAL", Loss::epsilon_insensitive, Penalty::l2, 0.1, true},
     {21, "ONECLASS_SVM", Loss::hinge, Penalty::l2, 0.01, true}}};

constexpr std::string_view index_zero_word = "index_0";

int solver_named(std::string_view name) {
  for (const LiblinearSolver& solver : solvers) {
    if (solver.name == name) return solver.number;
  }
  throw DataError(message("LIBLINEAR has no solver_type ", in_quotes(name)));
}

void read_liblinear_header(TextFile& file, LiblinearModel& model) {
  std::size_t classes = 0;
  const HeaderNames names = read_header(file, "w", [&](std::string_view name) {
    if (name == "solver_type") {
      model.solver = solver_named(file.word());
    } else if (name == "nr_class") {
      classes = file.count(name, max_classes);
    } else if (name == "label") {
      model.labels = file.numbers(name);
    } else if (name == "nr_feature") {
      model.features = file.count(name, max_columns - 1);
    } else if (name == "bias") {
      model.bias = file.number(name);
    } else if (name == "rho") {
      model.rho = file.number(name);
    } else {
      return false;
    }
    return true;
  });
  names.require({"solver_type", "nr_class", "nr_feature", "bias"});
  const LiblinearSolver& solver = liblinear_solver(model.solver);
  if (solver.is_one_class()) names.require({"rho"});
  check_file_labels(model.labels, solver.classifies());
  check_class_count(classes, model.labels);
}

void read_weights(TextFile& file, LiblinearModel& model) {
  const std::size_t columns = model.columns();
  std::vector<double>& weights = model.weights;
  const auto read_row = [&] {
    for (std::size_t k = 0; k < columns; ++k) weights.push_back(file.number("a weight"));
  };
  for (Index index = 1; index <= model.features + (model.bias >= 0 ? 1 : 0); ++index) {
    file.require_line("its last weight");
    read_row();
    if (index <= model.features) model.indices.push_back(index);
  }
  if (!file.next_line()) return;
  if (file.word() == index_zero_word) {
    read_row();
    std::rotate(weights.begin(), weights.end() - static_cast<std::ptrdiff_t>(columns),
                weights.end());
    model.indices.insert(model.indices.begin(), 0);
    if (!file.next_line()) return;
  }
  throw DataError(message("there are more weights than nr_feature, ", model.features));
}

}  // namespace

const LiblinearSolver& liblinear_solver(int number) {
  for (const LiblinearSolver& solver : solvers) {
    if (solver.number == number) return solver;
  }
  throw OptionError(message("the solver must be 0 to 7, 11, 12, 13 or 21, got ", number));
}

std::size_t LiblinearModel::columns() const {
  const bool shared = labels.size() == 2 && liblinear_solver(solver).loss != Loss::crammer_singer;
  return shared || labels.empty() ? 1 : labels.size();
}

bool LiblinearModel::has_probabilities() const {
  return liblinear_solver(solver).loss == Loss::logistic;
}

void LiblinearModel::validate() const {
  check_file_labels(labels, liblinear_solver(solver).classifies());
  require_of_model(rises(indices) && (indices.empty() || indices.back() <= features) &&
                       weights.size() == (indices.size() + (bias >= 0 ? 1 : 0)) * columns(),
                   "its weights do not match its features");
}

bool is_liblinear_model(std::string_view text) {
  return TextFile::first_word_of(text) == "solver_type";
}

LiblinearModel parse_liblinear_model(std::string_view text) {
  return TextFile::read(text, [](TextFile& file) {
    LiblinearModel model;
    read_liblinear_header(file, model);
    read_weights(file, model);
    file.require_whole();
    return model;
  });
}

std::string to_text(const LiblinearModel& model) {
  constexpr double most_weights = 1e9;
  model.validate();
  const std::size_t columns = model.columns();
  if (static_cast<double>(model.features) * static_cast<double>(columns) > most_weights) {
    throw DataError(message("a LIBLINEAR file lists every feature, and ", model.features,
                            " for each of ", columns, " classes are past the limit of ",
                            most_weights, " weights"));
  }
  const LiblinearSolver& solver = liblinear_solver(model.solver);
  std::string text = message("solver_type ", solver.name, '\n');
  append_line(text, "nr_class", solver.classifies() ? static_cast<double>(model.labels.size()) : 2);
  if (solver.classifies()) append_line(text, "label", model.labels);
  append_line(text, "nr_feature", static_cast<double>(model.features));
  append_line(text, "bias", model.bias);
  if (solver.is_one_class()) append_line(text, "rho", model.rho);
  text += "w\n";

  const auto row = [&](std::size_t number) {
    return piece_of(std::span(model.weights), number, columns);
  };
  std::size_t next = model.first_index() == 0 ? 1 : 0;
  for (std::size_t index = 1; index <= model.features + (model.bias >= 0 ? 1 : 0); ++index) {
    const bool listed =
        next < model.indices.size() ? model.indices[next] == index : index > model.features;
    for (std::size_t k = 0; k < columns; ++k) {
      append_number(text, listed ? row(next)[k] + 0.0 : 0.0);  // Adding 0 turns -0 into 0.
      text += ' ';
    }
    text += '\n';
    next += listed ? 1 : 0;
  }
  if (model.first_index() == 0) append_line(text, index_zero_word, row(0));
  return text;
}

}  // namespace margent
