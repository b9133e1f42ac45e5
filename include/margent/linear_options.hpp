// The three ways to fit a linear model: by minimising a loss plus a penalty, by one correction for
// each sample in turn, and as one layer of a network.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "margent/kernel.hpp"

namespace margent {

/// The cost of the value z = w·x + b, where y is the target, or ±1 for a class against the rest.
enum class Loss {
  squared_hinge,               ///< max(0, 1 - yz)²
  hinge,                       ///< max(0, 1 - yz)
  crammer_singer,              ///< The hinge of the right class's z less the best other's.
  logistic,                    ///< log(1 + exp(-yz)), or over many classes -log softmax(z)
  squared,                     ///< ½ (y - z)²
  epsilon_insensitive,         ///< max(0, |y - z| - epsilon)
  squared_epsilon_insensitive  ///< The square of that.
};

enum class Penalty {
  none,
  l2,           ///< ½ ‖w‖²
  l1,           ///< ‖w‖₁, which sets some weights to zero.
  elastic_net,  ///< l1_ratio ‖w‖₁ + (1 - l1_ratio) ½ ‖w‖²
  l0            ///< The number of weights that are not zero. For the squared loss.
};

/// Up to this many features, the L0 penalty is minimised exactly. Beyond, features are added
/// greedily and then exchanged until no single exchange helps.
inline constexpr std::size_t max_exact_subset_features = 32;

/// Minimises c × Σ weight × loss + alpha × penalty.
struct LinearOptions {
  Loss loss = Loss::squared_hinge;
  Penalty penalty = Penalty::l2;
  /// Raise it, or lower `alpha`, to follow the data more closely.
  double c = 1;
  double alpha = 1;
  /// Empty, or an alpha for each target of a regression.
  std::vector<double> target_alphas = {};
  double l1_ratio = 0.5;
  /// Divide the sum of the losses by the sum of the weights.
  bool mean_loss = false;
  /// In place of `alpha`: minimise the loss among the w with ‖w‖₂, ‖w‖₁, the elastic net's penalty
  /// or the number of features at most this.
  std::optional<double> bound = {};
  /// Allow no negative weight.
  bool positive = false;
  double epsilon = 0;
  /// For the logistic loss over many classes: fit each against the rest, as LIBLINEAR does, and
  /// make their probabilities add up to 1.
  bool one_against_rest = false;

  bool fit_intercept = true;
  /// Unset, the intercept is free. Set, it is this times the weight of one more feature, which has
  /// this value and is penalised like the others, as in LIBLINEAR.
  std::optional<double> intercept_scaling = {};

  /// As in `SvmOptions`. When each class meets the rest, a class's factor applies only to its own
  /// output, as in LIBLINEAR.
  std::map<double, double> class_weights = {};
  bool balance_classes = false;

  /// The fit may stop once the objective is within a share tol² of its minimum, or tol/100 if the
  /// loss or the penalty has a corner. Least squares that fits in memory is solved to the last
  /// digit.
  double tol = 1e-4;
  std::uint64_t max_iterations = 1000;
  /// LIBLINEAR's looser rule, for the hard problems of wide data with a weak penalty. Those may
  /// stop once the gradient is this share of that at w = 0, times the smaller class's share of the
  /// rows. A loss with a corner has no gradient, and stops short after 150 passes. 0 allows
  /// neither.
  double enough_slope = 0;
  /// Orders the coordinate steps. It changes the route, not the optimum.
  std::uint64_t seed = 0;

  /// Throws `OptionError` if a value is out of range, or would have no effect.
  void validate() const;
};

enum class Rule {
  pla,         ///< At a mistake, w += eta y x, until a whole pass has none.
  perceptron,  ///< The same with a penalty and a stop when the loss stalls, as in scikit-learn.
  lms          ///< Widrow and Hoff's regression: w += eta (y - z) x.
};

/// The dual form keeps a coefficient for each sample in place of w, and so can use a kernel.
enum class Form { primal, dual };

enum class Variant {
  plain,
  /// PLA divides w and b by ‖w‖ after each step. LMS divides each step by ‖(x, 1)‖².
  normalized,
  /// Keeps the weights with the fewest mistakes. They are counted after every update on up to 1,000
  /// rows, and otherwise after each pass and each record run of right answers.
  pocket,
  /// Keeps the mean of the weights over every sample visited.
  averaged
};

/// Visits the samples one at a time. A sample's weight multiplies its step.
struct StepwiseOptions {
  Rule rule = Rule::pla;
  Variant variant = Variant::plain;
  /// The step size. Unset, it is 1 for the perceptrons, and for LMS one that cannot diverge.
  std::optional<double> eta = {};
  bool fit_intercept = true;
  /// Take the samples in a new random order on each pass, and not as they come.
  bool shuffle = false;
  std::uint64_t seed = 0;
  /// The most passes.
  std::uint64_t max_iterations = 1000;
  std::map<double, double> class_weights = {};
  bool balance_classes = false;

  // For PLA.
  Form form = Form::primal;
  Kernel kernel = {.type = KernelType::linear, .gamma = {}};
  double cache_size = 200;  ///< Memory for kernel values, in MiB.
  bool record = false;      ///< Keep every update.
  bool novikoff = false;    ///< Work out Novikoff's bound.

  /// For the others: stop after `patience` passes that fail to lower the mean loss by this much.
  /// For LMS it is a share of the loss.
  std::optional<double> tol = {};
  std::uint64_t patience = 5;

  // For the perceptron.
  Penalty penalty = Penalty::none;
  double alpha = 1e-4;
  double l1_ratio = 0.15;
  /// Hold out this share of each class, and let `tol` apply to its error rate.
  std::optional<double> validation_share = {};

  void validate() const;
};

/// Softmax and sigmoid are trained by cross-entropy, and the others by squared error.
enum class LayerActivation { softmax, sigmoid, tanh, relu, identity };

/// The spectral norm is the most that W can stretch a change in x. Frobenius's is an upper bound.
enum class MatrixNorm { spectral, frobenius };

/// f(Wx + b), with an output for each class. Minimises the mean loss + alpha ½ ‖W‖².
struct LayerOptions {
  LayerActivation activation = LayerActivation::softmax;
  MatrixNorm norm = MatrixNorm::spectral;
  double alpha = 1e-3;
  bool fit_intercept = true;
  std::map<double, double> class_weights = {};
  bool balance_classes = false;
  /// Stop when the gradient, over standardised features, is this short.
  double tol = 1e-4;
  std::uint64_t max_iterations = 5000;

  void validate() const;
};

using LinearMethod = std::variant<LinearOptions, StepwiseOptions, LayerOptions>;

/// The usual options for "linear-svc", "linear-svr", "logistic", "least-squares", "ridge", "lasso",
/// "elastic-net", "best-subset", "pla", "perceptron", "lms" or "single-layer".
std::optional<LinearMethod> linear_method_named(std::string_view name);
/// Which of those it is.
std::string_view name_of(const LinearMethod& method);

bool is_classifier(const LinearMethod& method);

// Each enumerator's name is as it is spelled here. `read_name` throws `OptionError` for any other.
std::string_view name_of(Loss value);
std::string_view name_of(Penalty value);
std::string_view name_of(Rule value);
std::string_view name_of(Form value);
std::string_view name_of(Variant value);
std::string_view name_of(LayerActivation value);
std::string_view name_of(MatrixNorm value);
void read_name(std::string_view name, Loss& value);
void read_name(std::string_view name, Penalty& value);
void read_name(std::string_view name, Rule& value);
void read_name(std::string_view name, Form& value);
void read_name(std::string_view name, Variant& value);
void read_name(std::string_view name, LayerActivation& value);
void read_name(std::string_view name, MatrixNorm& value);

}  // namespace margent
