// The commands that stand in for LIBSVM's and LIBLINEAR's, with those tools' way of taking flags.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace margent::cli {

class ToolArguments;

struct ToolFlag {
  char letter;
  std::string_view values;  ///< Their names, with a space between.
  std::string_view help;

  [[nodiscard]] std::string name() const {
    return letter == 'w' ? "-wLABEL" : std::string{'-', letter};
  }
};

inline constexpr std::string_view tool_notes =
    "Input may be compressed, and - is standard input or output. OMP_NUM_THREADS limits the "
    "threads.";

inline constexpr ToolFlag quiet_flag{'q', "", "Print no progress and no result lines"};

/// How svm-train and svm-predict introduce a regression's noise.
inline constexpr std::string_view noise_model_words =
    "Prob. model for test data: target value = predicted value + z,\n"
    "z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma=";

struct Tool {
  std::string_view name;
  std::string_view summary;
  std::string_view files;  ///< Their names, with a space between. One in brackets may be left out.
  std::vector<ToolFlag> flags;
  void (*run)(const ToolArguments&);
};

Tool svm_train_tool();
Tool svm_predict_tool();
Tool svm_scale_tool();
Tool liblinear_train_tool();
Tool liblinear_predict_tool();

std::string help_of(const Tool& tool);

/// Flags, and then files. If a flag is repeated the last counts. Errors are `OptionError`s.
class ToolArguments {
 public:
  ToolArguments(const Tool& tool, std::span<char* const> words);

  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }
  [[nodiscard]] bool has(char letter) const { return given_.contains(letter); }
  [[nodiscard]] std::optional<std::string> text(char letter) const;
  [[nodiscard]] std::optional<double> number(char letter, std::size_t place = 0) const;
  [[nodiscard]] std::optional<int> whole(char letter, int lowest, int highest) const;
  /// From -wLABEL WEIGHT. Those of one label multiply.
  [[nodiscard]] const std::map<double, double>& class_weights() const { return class_weights_; }

  /// Returns `applies`. Scripts pass one set of flags for every model, so one that has no effect
  /// gets a warning and not an error.
  [[nodiscard]] bool uses(char letter, bool applies, std::string_view subject) const;

 private:
  std::map<char, std::vector<std::string>> given_;
  std::map<double, double> class_weights_;
  std::vector<std::string> files_;
};

}  // namespace margent::cli
