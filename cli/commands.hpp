// The commands, each with its arguments as the command line gave them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common_arguments.hpp"
#include "table_arguments.hpp"

namespace margent::cli {

/// Which words become features.
struct VocabularyArguments {
  std::optional<std::size_t> min_documents;
  std::optional<double> max_share;
  std::optional<std::size_t> max_terms;
  std::string stop_words;
  bool sublinear = false;
};

/// What only the linear models take.
struct LinearArguments {
  std::optional<std::string> loss;
  std::optional<std::string> penalty;
  std::optional<std::string> form;
  std::optional<std::string> variant;
  std::optional<std::string> activation;
  std::optional<std::string> norm;
  std::optional<double> alpha;
  std::optional<double> l1_ratio;
  std::optional<double> bound;
  std::optional<double> intercept_scaling;
  std::optional<double> eta;
  std::optional<std::size_t> polynomial;
  std::optional<bool> shuffle;
  bool positive = false;
  bool no_intercept = false;
  bool record = false;
  bool novikoff = false;
};

/// What overrules the decisions about a table's columns.
struct ColumnArguments {
  std::vector<std::string> use;
  std::vector<std::string> numbers;
  std::vector<std::string> dates;
  std::vector<std::string> categories;
  bool exact_case = false;

  [[nodiscard]] bool any() const {
    return exact_case || !use.empty() || !numbers.empty() || !dates.empty() || !categories.empty();
  }
};

/// What only --tune takes.
struct TuningArguments {
  std::vector<double> cs;
  std::vector<double> gammas;
  std::vector<double> epsilons;
  std::vector<double> alphas;
  std::optional<std::size_t> folds;
  std::optional<std::string> scoring;
  bool exhaustive = false;
};

struct TrainArguments {
  CommonArguments common;
  std::string output;
  /// Empty until the task decides, unless it was given.
  std::string model;
  std::optional<std::string> task;
  bool tune = false;
  TuningArguments tuning;
  ColumnArguments columns;
  std::string scale = "auto";
  std::vector<std::string> class_weights;
  std::string weights;
  std::string warm_start;
  // Unset unless given, since a default may depend on the data, and not every model takes each.
  std::optional<std::string> kernel;
  std::optional<double> c;
  std::optional<double> nu;
  std::optional<double> epsilon;
  std::optional<double> tol;
  std::optional<std::string> gamma;
  std::optional<int> degree;
  std::optional<double> coef0;
  std::optional<double> cache_size;
  std::optional<double> time_limit;
  std::optional<std::uint64_t> max_iterations;
  std::optional<std::uint64_t> seed;
  bool probability = false;
  bool no_shrinking = false;
  LinearArguments linear;
  std::optional<std::size_t> neighbors;
  std::optional<std::string> votes;
  std::optional<std::string> metric;
  std::optional<std::string> pca;
  std::optional<std::size_t> lsa;
  TableArguments table;
  VocabularyArguments vocabulary;
  /// Each option about the model that was given, by its long name.
  std::vector<std::string> given;

  [[nodiscard]] bool reads_text() const { return table.text || lsa; }
};

/// What reduce, cluster and topics all take. An output that is not wanted is empty.
struct StructureArguments {
  CommonArguments common;
  TableArguments table;
  std::string output;
  std::string csv;
  std::optional<std::uint64_t> seed;
};

/// And what the two that read numbers take.
struct NumbersArguments : StructureArguments {
  ColumnArguments columns;
  std::string scale = "none";
  std::string weights;
};

struct ReduceArguments : NumbersArguments {
  std::optional<std::string> components;
  std::string solver = "auto";
  bool whiten = false;
  bool no_centre = false;
};

struct ClusterArguments : NumbersArguments {
  std::optional<std::size_t> clusters;
  std::optional<std::size_t> restarts;
  std::optional<std::uint64_t> max_iterations;
  std::optional<double> tol;
  std::optional<std::string> pca;
  std::string seeding = "k-means++";
};

struct TopicsArguments : StructureArguments {
  VocabularyArguments vocabulary;
  std::optional<std::size_t> topics;
  std::optional<std::size_t> words;
  std::optional<std::string> search;
  std::size_t matches = 10;
  /// Each option about the fit that was given, by its long name.
  std::vector<std::string> given;
};

struct PredictArguments {
  CommonArguments common;
  TableArguments table;
  std::string model;
  std::string output = "-";
  bool probability = false;
  bool decision_values = false;
  bool radius = false;
  std::vector<std::string> keep;
  std::optional<bool> bom;
};

struct EvaluateArguments {
  CommonArguments common;
  TableArguments table;
  std::string model;
};

struct ExplainArguments {
  CommonArguments common;
  TableArguments table;
  std::string model;
  std::size_t row = 1;
  std::string train;
  std::string weights;
  std::vector<std::string> keep;
  std::optional<std::size_t> top;
  bool all = false;
};

struct RolesArguments {
  CommonArguments common;
  TableArguments table;
  std::string model;
  std::string output;
  std::string weights;
  std::vector<std::string> keep;
  std::optional<std::size_t> top;
};

struct SeparableArguments {
  CommonArguments common;
  TableArguments table;
  ColumnArguments columns;
};

struct InspectArguments {
  std::string model;
  bool json = false;
};

struct ConvertArguments {
  std::string model;
  std::string output;
  std::string to;
  std::string range;
  std::optional<std::size_t> features;
};

struct StreamArguments {
  CommonArguments common;
  TableArguments table;
  std::string state;
  std::string output;
  std::size_t delay = 0;
  std::size_t every = 1000;
  std::uint64_t skip = 0;
  bool skip_bad_rows = false;
  // Unset unless given, since a saved state has its own.
  std::optional<std::string> model;
  std::optional<std::string> scale;
  std::optional<std::string> kernel;
  std::optional<std::string> gamma;
  std::optional<std::string> policy;
  std::optional<std::size_t> window;
  std::optional<std::size_t> budget;
  std::optional<std::size_t> neighbors;
  std::optional<std::uint64_t> update_work;
  std::optional<double> max_age;
  std::optional<double> half_life;
  std::optional<double> c;
  std::optional<double> epsilon;
  std::optional<double> tol;
  std::optional<double> coef0;
  std::optional<double> cache_size;
  std::optional<int> degree;
};

void train(TrainArguments arguments);
void predict(const PredictArguments& arguments);
void evaluate(const EvaluateArguments& arguments);
void explain(const ExplainArguments& arguments);
void roles(const RolesArguments& arguments);
void inspect(const InspectArguments& arguments);
void convert(const ConvertArguments& arguments);
void separable(const SeparableArguments& arguments);
void reduce(const ReduceArguments& arguments);
void cluster(const ClusterArguments& arguments);
void topics(const TopicsArguments& arguments);
void stream(const StreamArguments& arguments);

}  // namespace margent::cli
