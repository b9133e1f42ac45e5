// The commands, each with its arguments as the command line gave them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "margent/svm.hpp"

namespace margent::cli {

/// What every command that reads samples takes.
struct CommonArguments {
  std::string data;
  std::optional<int> first_index;
  std::size_t threads = 0;
  bool json = false;
  bool quiet = false;
};

struct TrainArguments {
  CommonArguments common;
  std::string output;
  std::string model = "svc";
  std::string kernel = "rbf";
  std::string scale = "auto";
  // Unset unless given, since a default may depend on the data, and not every model takes each.
  std::optional<double> c;
  std::optional<double> nu;
  std::optional<double> epsilon;
  std::optional<double> tol;
  std::optional<std::string> gamma;
  std::optional<int> degree;
  std::optional<double> coef0;
  std::vector<std::string> class_weights;
  std::string weights;
  std::string warm_start;
  SvmOptions options;  ///< Those that need no translation.
};

struct PredictArguments {
  CommonArguments common;
  std::string model;
  std::string output = "-";
  bool probability = false;
  bool decision_values = false;
};

struct EvaluateArguments {
  CommonArguments common;
  std::string model;
};

struct InspectArguments {
  std::string model;
  bool json = false;
};

void train(const TrainArguments& arguments);
void predict(const PredictArguments& arguments);
void evaluate(const EvaluateArguments& arguments);
void inspect(const InspectArguments& arguments);

}  // namespace margent::cli
