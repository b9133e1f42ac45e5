// The online SVM that follows the page's stream of dated points.
#include <optional>

#include "exchange.hpp"
#include "margent/online.hpp"

namespace margent::web {
namespace {

constexpr std::size_t coordinates = 2;

std::optional<OnlineLearner> learner;

Row point_at(std::size_t start) { return {input().subspan(start, coordinates)}; }

}  // namespace

/// Starts with no samples. A `budget` of 0 is none.
MARGENT_WEB bool web_stream_start(double c, double gamma, double half_life, double max_age,
                                  std::size_t window, std::size_t budget) {
  return answer([&] {
    OnlineOptions options{.window = window,
                          .max_age = max_age,
                          .half_life = half_life,
                          .scale = false,
                          .kernel = {.gamma = gamma},
                          .c = c};
    if (budget > 0) options.budget = budget;
    learner.emplace(coordinates, options, one_thread);
    learner->declare_class(-1);
    learner->declare_class(1);
  });
}

/// The input is the coordinates, label and date of each new sample. The reply is what is then held.
MARGENT_WEB bool web_stream_learn() {
  return answer([] {
    OnlineLearner& stream = learner.value();
    for (std::size_t at = 0; at < input().size(); at += coordinates + 2) {
      stream.learn(point_at(at), input()[at + coordinates], input()[at + coordinates + 1]);
    }
    const HeldSamples held = stream.samples();
    reply("x", held.x.values());
    reply("labels", held.y);
    reply("dates", held.dates);
    reply("ids", each(held.ids, std::identity()));
    reply("support", {static_cast<double>(stream.support_vectors())});
    reply("error", {stream.budget_error()});
  });
}

MARGENT_WEB bool web_stream_values() {
  return answer([] {
    std::vector<double> values;
    for (std::size_t at = 0; at < input().size(); at += coordinates) {
      values.push_back(learner.value().decision_values(point_at(at))[0]);
    }
    reply("values", values);
  });
}

/// The voters are the samples' ids.
MARGENT_WEB bool web_stream_explain() {
  return answer([] { reply(learner.value().explain(point_at(0)).tallies.at(0)); });
}

}  // namespace margent::web
