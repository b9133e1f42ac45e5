// What LIBSVM's and LIBLINEAR's model files have in common: a header, and labels in an order.
#pragma once

#include <cfloat>
#include <functional>
#include <initializer_list>

#include "base/index.hpp"
#include "margent/model.hpp"
#include "tools/text_file.hpp"

namespace margent {

inline constexpr std::size_t density_mark_count = 10;

/// The names of the lines that a header had.
struct HeaderNames {
  std::vector<std::string_view> names;

  [[nodiscard]] bool has(std::string_view name) const;
  void require(std::initializer_list<std::string_view> needed) const;
};

/// Reads up to the line `last`. `read_line` takes the rest of a line, or returns false if it does
/// not know the name.
HeaderNames read_header(TextFile& file, std::string_view last,
                        const std::function<bool(std::string_view name)>& read_line);

/// As `enumerator_named`, for a word from a file.
template <class Enum, std::size_t count>
Enum word_among(std::string_view what, const std::array<std::string_view, count>& words,
                std::string_view word) {
  const std::string quoted = in_quotes(word);
  return enumerator_named<Enum>(what, words, quoted.substr(1, quoted.size() - 2));
}

/// Throws `DataError` unless a classifier has distinct labels that fit an int, and others have
/// none.
void check_file_labels(std::span<const double> labels, bool classifies);
/// The same unless nr_class is their number, or 2 if there are none.
void check_class_count(std::size_t classes, std::span<const double> labels);

/// Both tools train on data with one class, where margent's own fits refuse it.
inline std::string warning_of_lone_label(double label) {
  return message("there is only one class, so the model always predicts ", label);
}

/// A file's labels in rising order, each with its place in the file. Throws `DataError` for one
/// label.
struct RankedClasses {
  explicit RankedClasses(std::span<const double> labels);

  std::vector<Index> ranks;
  std::vector<double> classes;
};

/// The place in `classes` of each label of the file. Without a `label_order`, it is the order that
/// keeps the model's ties. Classes that `has_weight` denies are left out.
std::vector<Index> file_order(std::span<const double> classes, Indices ranks,
                              std::span<const double> label_order,
                              const std::function<bool(Index)>& has_weight);

/// Between one-class's rho and its bias. A value of exactly 0 is an outlier there and an inlier
/// here, which matters when w and rho are both 0, so the least step keeps it on its side.
inline double across_one_class(double offset) {
  return offset == 0 ? -DBL_MIN : offset == -DBL_MIN ? 0 : -offset;
}

/// The summary of a fit that was done elsewhere.
inline constexpr FitSummary unknown_fit{StopReason::converged, 0, HUGE_VAL, HUGE_VAL};

/// Throws `OptionError` unless the model is an SVM or a linear one, and reads numbers.
void check_exportable(const Model& model, std::string_view tool);

/// The notes of a model that came from a file of `tool`.
std::map<std::string, std::string> notes_of_import(std::string_view tool, int first_index);

/// The numbers in a note, if the model has it.
std::vector<double> noted_numbers(const Model& model, const std::string& name);

/// A copy with at least this many columns.
Matrix widened(const MatrixView& x, Indices rows, std::size_t columns);

}  // namespace margent
