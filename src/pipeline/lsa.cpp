// Latent semantic analysis: text features, their truncated SVD, and a search among the results.
#include "margent/lsa.hpp"

#include "base/index.hpp"
#include "base/message.hpp"

namespace margent {
namespace {

constexpr std::size_t usual_topics = 100;

/// Rows and axes have length 1. A weight, a length or a cosine below this is what the SVD's error
/// leaves of a zero, and its direction means nothing.
constexpr double negligible = 1e-7;

PcaOptions svd_options(const LsaOptions& options, std::size_t topics) {
  return {.components = topics,
          .centre = false,
          .solver = options.solver,
          .tol = options.tol,
          .seed = options.seed};
}

void check_topics(std::size_t topics, std::size_t limit, std::string_view what) {
  if (topics <= limit) return;
  throw DataError(message("there can be at most ", limit, limit == 1 ? " topic" : " topics",
                          ", as that is the number of ", what, "; ", topics, " were asked for"));
}

const Pca& required_topics(const Model& model) {
  const Pca* topics = topics_of(model);
  if (topics == nullptr) model.refuse("has no topics");
  model.validate();
  return *topics;
}

/// The vectors, with zeros for those of documents that have none of the topics.
Matrix without_noise(Matrix vectors) {
  const std::size_t rows = vectors.rows();
  const std::size_t width = vectors.columns();
  std::vector<double> values = std::move(vectors).release_values();
  for (std::size_t row = 0; row < rows; ++row) {
    const std::span<double> vector = piece_of(std::span(values), row, width);
    const auto is_noise = [](double value) { return std::abs(value) < negligible; };
    if (std::ranges::all_of(vector, is_noise)) std::ranges::fill(vector, 0.0);
  }
  return Matrix::dense(std::move(values), rows, width);
}

/// The rows of the axes that weigh most in each topic. One pass serves all topics.
std::vector<std::vector<Index>> heaviest_rows(const Matrix& axes, std::size_t count) {
  const std::size_t topics = axes.columns();
  std::vector<std::vector<Index>> heaps(topics);
  const auto heavier_in = [&](std::size_t topic) {
    return [&, topic](Index a, Index b) {
      const double of_a = std::abs(axes.values()[a * topics + topic]);
      const double of_b = std::abs(axes.values()[b * topics + topic]);
      return of_a != of_b ? of_a > of_b : a < b;
    };
  };
  for (Index row = 0; row < axes.rows() && count > 0; ++row) {
    for (std::size_t topic = 0; topic < topics; ++topic) {
      std::vector<Index>& heap = heaps[topic];
      if (heap.size() == count) {
        if (!heavier_in(topic)(row, heap.front())) continue;
        std::ranges::pop_heap(heap, heavier_in(topic));
        heap.pop_back();
      }
      heap.push_back(row);
      std::ranges::push_heap(heap, heavier_in(topic));
    }
  }
  for (std::size_t topic = 0; topic < topics; ++topic) {
    std::ranges::sort_heap(heaps[topic], heavier_in(topic));
  }
  return heaps;
}

}  // namespace

void LsaOptions::validate() const {
  require(topics != 0U, "topics", "at least 1", 0);
  text.validate();
  svd_options(*this, 1).validate();
}

Lsa fit_lsa(Documents documents, const LsaOptions& options, const Execution& execution,
            std::span<const std::string> names) {
  options.validate();
  if (!names.empty() && names.size() != documents.size()) {
    throw DataError(
        message("there are ", names.size(), " names for ", documents.size(), " documents"));
  }
  const TextFit text = fit_text(documents, options.text, execution);
  const std::size_t limit = std::min(text.x.rows(), text.x.columns());
  const std::size_t topics = options.topics.value_or(std::min(usual_topics, limit));
  check_topics(topics, limit, limit == documents.size() ? "documents" : "terms");

  const Pca svd = fit_pca(text.x.view(), svd_options(options, topics), execution);
  Lsa lsa{{.steps = {svd}, .text = text.features}, svd.apply(text.x.view(), execution)};
  if (options.searchable) {
    lsa.model.neighbors = fit_neighbors(
        {without_noise(lsa.vectors).view()},
        {.task = NeighborsTask::search, .neighbors = 1, .metric = NeighborsMetric::cosine},
        execution);
    lsa.model.row_names.assign(names.begin(), names.end());
  }
  return lsa;
}

const Pca* topics_of(const Model& model) {
  return model.text && !model.steps.empty() ? std::get_if<Pca>(&model.steps.front()) : nullptr;
}

std::vector<std::vector<TopicWord>> top_words(const Model& model, std::size_t count) {
  const PcaParts& parts = required_topics(model).parts();
  const std::vector<std::vector<Index>> heaviest = heaviest_rows(parts.axes, count);
  std::vector<std::vector<TopicWord>> words(heaviest.size());
  for (std::size_t topic = 0; topic < words.size(); ++topic) {
    // Repeated or empty documents can leave a topic that none has, whose axis is arbitrary.
    if (parts.singular_values[topic] <= negligible * parts.singular_values[0]) break;
    for (const Index row : heaviest[topic]) {
      const double weight = parts.axes.values()[row * words.size() + topic];
      if (std::abs(weight) < negligible) break;
      words[topic].push_back(
          {model.text->terms()[parts.used.empty() ? row : parts.used[row]], weight});
    }
  }
  return words;
}

Matrix fold_in(const Model& model, Documents documents, const Execution& execution) {
  const Pca& topics = required_topics(model);
  return topics.apply(model.text->apply(documents, execution).view(), execution);
}

std::vector<std::vector<Match>> search_documents(const Model& model, Documents queries,
                                                 std::size_t count, const Execution& execution) {
  required_topics(model);
  if (!model.neighbors || model.steps.size() > 1 ||
      model.neighbors.parts().options.metric != NeighborsMetric::cosine) {
    model.refuse("does not hold its documents' vectors, so it cannot search them");
  }
  const Matrix vectors = without_noise(fold_in(model, queries, execution));
  std::vector<std::vector<Match>> matches(queries.size());
  count = std::min(count, model.neighbors.parts().training_rows);
  if (count == 0 || queries.empty()) return matches;
  const Nearest found = model.neighbors.nearest(vectors.view(), count, execution);
  for (std::size_t at = 0; at < found.rows.size(); ++at) {
    const double similarity = 1 - found.distances[at];
    if (similarity < negligible) continue;
    matches[at / count].push_back({static_cast<std::size_t>(found.rows[at]), similarity});
  }
  return matches;
}

}  // namespace margent
