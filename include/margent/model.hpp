// A model as it is saved and shared between C++, Python and the command line.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "margent/encoding.hpp"
#include "margent/kmeans.hpp"
#include "margent/linear.hpp"
#include "margent/neighbors.hpp"
#include "margent/pca.hpp"
#include "margent/polynomial.hpp"
#include "margent/scaling.hpp"
#include "margent/svm.hpp"
#include "margent/text.hpp"

namespace margent {

/// Something done to the features before the learner sees them.
using Step = std::variant<Scaling, Polynomial, Pca>;

/// From the training row `first` until the next run, rows follow one another in the training file.
struct RowRun {
  std::uint64_t first = 0;
  std::uint64_t row = 0;   ///< Among the file's rows of data, from 0.
  std::uint64_t line = 0;  ///< From 1.
};

/// Steps, and then one learner: `svm`, `linear`, `kmeans` or `neighbors`. A model that has steps or
/// `text` may have no learner, as a saved PCA has none.
struct Model {
  /// Applied in order to every input.
  std::vector<Step> steps = {};
  SvmModel svm = {};

  /// Empty, or what each class stands for, in rising order of label.
  std::vector<std::string> class_names = {};
  /// Empty, or one for each input feature.
  std::vector<std::string> feature_names = {};
  /// Kept for the front ends, and for what only other tools' files hold.
  std::map<std::string, std::string> notes = {};

  LinearModel linear = {};
  KMeansModel kmeans = {};
  NeighborsModel neighbors = {};

  /// If the model reads documents, `text->apply` gives the input of the functions below.
  std::optional<TextFeatures> text = {};
  /// Empty, or a name for each training row of `neighbors`.
  std::vector<std::string> row_names = {};
  /// If the model reads tables, `encoding.apply` gives the input of the functions below.
  Encoding encoding = {};
  /// Empty, or where its file had the training rows that the learner holds. They rise.
  std::vector<RowRun> row_runs = {};

  [[nodiscard]] bool has_learner() const { return svm || linear || kmeans || neighbors; }

  /// Calls `use` with the learner. Throws `OptionError` if there is none.
  template <class Use>
  auto visit(Use use) const {
    if (linear) return use(linear);
    if (kmeans) return use(kmeans);
    if (neighbors) return use(neighbors);
    if (svm) return use(svm);
    refuse("has no learner, so it cannot predict");
  }

  /// What it is, for messages: "an SVM", "a linear model", "a k-means model", "a PCA" and so on.
  [[nodiscard]] std::string_view kind() const;
  /// The number of input features. With `text` or `encoding`, those are what it gives.
  [[nodiscard]] std::size_t features() const;
  /// The labels, rising. Empty unless it is a classifier.
  [[nodiscard]] const std::vector<double>& classes() const;
  [[nodiscard]] bool predicts_quantities() const;
  /// One for each input feature, or empty if it knows none.
  [[nodiscard]] std::vector<std::string> input_names() const;
  /// The linear one, unless the learner has another.
  [[nodiscard]] Kernel kernel() const;
  [[nodiscard]] bool has_probabilities() const;
  /// Why the fit of a step or of the learner stopped short, or nothing.
  [[nodiscard]] std::optional<std::string> warning() const;

  /// Throws `DataError` unless each part takes what the one before it gives, and the names fit.
  void validate() const;

  /// x after the steps, or nothing if there are none.
  [[nodiscard]] std::optional<Matrix> prepare(const MatrixView& x, const Execution& = {}) const;
  /// `linear` with scaling and PCA folded into its weights, which are then in the units of the
  /// input. Throws `OptionError` if the whole is not linear.
  [[nodiscard]] LinearModel without_steps() const;

  // As in the learner, after the steps. They throw `OptionError` if it has no such thing: k-means
  // only predicts, which gives cluster numbers, and neighbours have no decision values. Their class
  // scores are their probabilities.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x, const Execution& = {}) const;
  [[nodiscard]] std::vector<double> decision_values(const MatrixView& x,
                                                    const Execution& = {}) const;
  [[nodiscard]] std::vector<double> class_scores(const MatrixView& x, const Execution& = {}) const;
  [[nodiscard]] std::vector<double> probabilities(const MatrixView& x, const Execution& = {}) const;
  /// From the columns of a table, as `encoding_of` in table_model.hpp reads them.
  [[nodiscard]] std::vector<double> predict_table(const Table& table, const Execution& = {}) const;

  /// Throws an `OptionError` that says "this is a PCA, which " and then `lack`.
  [[noreturn]] void refuse(std::string_view lack) const;
};

/// The notes that hold the first index of a model's LIBSVM file, and the tool that it came from.
inline constexpr const char* first_index_note = "first_index";
inline constexpr const char* imported_note = "imported_from";

/// 0 or 1, if the model has that note.
std::optional<int> first_index_of(const Model& model);

/// What a model file starts with. The first byte is not ASCII, so that a transfer as text shows.
inline constexpr std::string_view model_signature = "\x89margent";

/// The newest file format that this library reads, and the one that it writes.
inline constexpr unsigned model_format_version = 1;

/// The contents of a model file.
std::string to_bytes(const Model& model);
/// Throws `DataError` if the bytes are not a whole, undamaged model.
Model model_from_bytes(std::string_view bytes);

/// Replaces `path` in one step: after any failure or crash it holds the old file or the new one.
/// Throws `FileError`.
void save_model(const Model& model, const std::filesystem::path& path);
/// Throws `FileError`, or a `DataError` that names the file.
Model load_model(const std::filesystem::path& path);

}  // namespace margent
