// The facts that the commands show about PCA, topics, k-means and neighbours.
#include <fmt/ranges.h>

#include <cmath>

#include "describe.hpp"
#include "margent/lsa.hpp"

namespace margent::cli {
namespace {

const Pca* last_pca(const Model& model) {
  return model.steps.empty() ? nullptr : std::get_if<Pca>(&model.steps.back());
}

void describe_input(const Model& model, std::size_t rows, Report& report) {
  report["steps"] = describe_steps(model);
  if (rows > 0) report["rows"] = rows;
  report["features"] = model.features();
  describe_columns(model, report);
  if (model.encoding && model.features() > model.encoding.parts().columns.size()) {
    report["feature_names"] = model.encoding.feature_names();
  }
}

Report describe_kmeans(const Model& model) {
  const KMeansParts& parts = model.kmeans.parts();
  Report report{{"model", "k-means"}};
  describe_input(model, parts.training_rows, report);
  report["clusters"] = parts.sizes.size();
  for (const double size : parts.sizes) {
    const bool is_count = size == std::floor(size) && size <= static_cast<double>(max_rows);
    report["sizes"].push_back(is_count ? Report(std::llround(size)) : Report(size));
  }
  report["inertia"] = parts.summary.objective;
  report["stop_reason"] = name_of(parts.summary.reason);
  report["iterations"] = parts.summary.iterations;
  return report;
}

Report metric_of(const NeighborsOptions& options) {
  if (options.metric == NeighborsMetric::cosine) return "cosine";
  for (const auto& [name, power] : minkowski_metrics) {
    if (power == options.p) return name;
  }
  return options.p;
}

Report describe_neighbors(const Model& model) {
  const NeighborsParts& parts = model.neighbors.parts();
  Report report{{"model", name_of(parts.options.task)},
                {"neighbors", parts.options.neighbors},
                {"votes", parts.options.by_distance ? "distance" : "uniform"},
                {"metric", metric_of(parts.options)}};
  describe_input(model, parts.training_rows, report);
  for (const double label : parts.classes) report["classes"].push_back(label_json(model, label));
  return report;
}

Report describe_projection(const Model& model) {
  const Pca* pca = last_pca(model);
  if (pca == nullptr) {
    Report report{{"model", "steps"}};
    describe_input(model, model.text ? model.text->parts().training_rows : 0, report);
    return report;
  }
  const PcaParts& parts = pca->parts();
  const bool is_lsa = pca == topics_of(model);
  Report report{{"model", is_lsa ? "lsa" : parts.options.centre ? "pca" : "truncated-svd"}};
  describe_input(model, parts.training_rows, report);
  report[is_lsa ? "topics" : "components"] = pca->components();
  if (!is_lsa) report["whiten"] = parts.options.whiten;
  report["total_variance"] = parts.total_variance;
  return report;
}

/// Says how many of the items have no line of their own.
void describe_rest(std::size_t shown, std::size_t all, Report& report) {
  if (all > shown) report["and"] = fmt::format("{} more, which --json lists", all - shown);
}

void describe_variances(const PcaParts& parts, bool json, Report& report) {
  constexpr std::size_t most_shown = 50;
  std::vector<double> shares = parts.variances;
  for (double& share : shares) share = parts.total_variance > 0 ? share / parts.total_variance : 0;
  if (json) {
    report["variances"] = parts.variances;
    report["shares"] = shares;
    report["singular_values"] = parts.singular_values;
    return;
  }
  double so_far = 0;
  for (std::size_t k = 0; k < std::min(shares.size(), most_shown); ++k) {
    so_far += shares[k];
    report[fmt::format("component_{}", k + 1)] =
        fmt::format("variance {:<11.6g} {:5.1f}% of the total, {:5.1f}% so far", parts.variances[k],
                    100 * shares[k], 100 * so_far);
  }
  describe_rest(most_shown, shares.size(), report);
}

/// As `row_json` gives a row.
Report axis_json(const PcaParts& parts, std::size_t component, int first_index) {
  Report axis = parts.used.empty() ? Report::array() : Report::object();
  for (std::size_t row = 0; row < parts.axes.rows(); ++row) {
    const double value = parts.axes.values()[row * parts.axes.columns() + component];
    parts.used.empty() ? axis.push_back(value)
                       : add_line(axis, std::to_string(parts.used[row] + first_index), value);
  }
  return axis;
}

/// The words at the topic's stronger end, and then those at the other.
std::string topic_line(const std::vector<TopicWord>& words) {
  std::array<std::vector<std::string_view>, 2> ends;
  for (const auto& [word, weight] : words) ends[weight < 0 ? 1 : 0].push_back(word);
  if (words.empty()) return "none: no document has this topic";
  return fmt::format("{}{}{}", fmt::join(ends[0], " "),
                     ends[1].empty() ? "" : " | against: ", fmt::join(ends[1], " "));
}

}  // namespace

Report describe_structure(const Model& model) {
  if (model.kmeans) return describe_kmeans(model);
  if (model.neighbors && (!gives_coordinates(model) || model.steps.empty())) {
    return describe_neighbors(model);
  }
  return describe_projection(model);
}

void describe_topics(const Model& model, bool json, std::size_t words, std::size_t shown,
                     Report& report) {
  const std::vector<std::vector<TopicWord>> topics = top_words(model, words);
  if (!json) {
    for (std::size_t k = 0; k < std::min(topics.size(), shown); ++k) {
      add_line(report, fmt::format("topic_{}", k + 1), topic_line(topics[k]));
    }
    return describe_rest(shown, topics.size(), report);
  }
  describe_variances(topics_of(model)->parts(), json, report);
  for (const std::vector<TopicWord>& topic : topics) {
    Report list = Report::array();
    for (const auto& [word, weight] : topic) list.push_back({{"word", word}, {"weight", weight}});
    report["words"].push_back(std::move(list));
  }
}

void describe_findings(const Model& model, bool json, std::size_t most, Report& report) {
  const int first_index = first_index_of(model).value_or(1);
  if (model.kmeans) {
    const Matrix& centres = model.kmeans.parts().centres;
    for (std::size_t c = 0; centres.values().size() <= most && c < centres.rows(); ++c) {
      report["centres"].push_back(row_json(centres, c, first_index));
    }
  } else if (gives_coordinates(model) && topics_of(model) != nullptr) {
    describe_topics(model, json, default_shown_words, default_shown_topics, report);
  } else if (gives_coordinates(model) && last_pca(model) != nullptr) {
    const PcaParts& parts = last_pca(model)->parts();
    describe_variances(parts, json, report);
    for (std::size_t k = 0; parts.axes.values().size() <= most && k < parts.axes.columns(); ++k) {
      report["axes"].push_back(axis_json(parts, k, first_index));
    }
  }
}

}  // namespace margent::cli
