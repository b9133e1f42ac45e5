// The part of each feature in a linear model's value, in the units of the input.
#include "base/message.hpp"
#include "explain/voters.hpp"

namespace margent {
namespace {

/// What the last of these steps, a `Polynomial`, gives, such as "age × age × height".
std::vector<std::string> term_names(const Model& model, std::span<const Step> steps) {
  const auto keeps_features = [](const Step& step) {
    return std::holds_alternative<Scaling>(step);
  };
  const std::vector<std::string> inputs =
      std::ranges::all_of(steps.first(steps.size() - 1), keeps_features)
          ? model.input_names()
          : std::vector<std::string>();
  const auto& polynomial = std::get<Polynomial>(steps.back());
  const std::vector<std::int32_t> factors = polynomial.factors();
  std::vector<std::string> names(polynomial.terms());
  for (std::size_t at = 0; at < factors.size(); ++at) {
    if (factors[at] < 0) continue;
    std::string& name = names[at / polynomial.degree];
    name += name.empty() ? "" : " × ";
    name += inputs.empty() ? message('x', factors[at] + 1) : inputs[factors[at]];
  }
  return names;
}

double value_at(const Row& row, std::size_t column) {
  if (row.dense) return column < row.values.size() ? row.values[column] : 0;
  const std::span columns(row.columns, row.values.size());
  const auto place = std::ranges::lower_bound(columns, static_cast<std::int32_t>(column));
  return place != columns.end() && std::cmp_equal(*place, column)
             ? row.values[place - columns.begin()]
             : 0;
}

/// One vote for each column, from those of its features, which rise.
std::vector<Vote> by_column(const Encoding& encoding, std::span<const Vote> votes) {
  std::vector<Vote> joined;
  std::size_t end = 0;
  for (const EncodedColumn& column : encoding.parts().columns) {
    const std::size_t first = std::exchange(end, end + column.features());
    Vote& whole = joined.emplace_back(Vote{.index = joined.size(), .factor = 1});
    whole.name = column.name.empty() ? message("column ", column.place + 1) : column.name;
    for (; !votes.empty() && votes[0].index < end; votes = votes.subspan(1)) {
      const Vote& part = votes[0];
      if (column.type != ColumnType::text && part.index == first) {
        whole.weight = part.weight;
        whole.factor = part.factor;
        if (column.type == ColumnType::date) whole.name = part.name;
      } else if (part.factor != 0) {
        // A missing number has both its filling and its mark.
        whole.weight = whole.contribution() + part.contribution();
        whole.factor = 1;
        whole.name = part.name;
      }
    }
  }
  return joined;
}

}  // namespace

void add_feature_votes(const Model& model, const MatrixView& x, Explanations explanations,
                       Executor& executor) {
  // The steps after the last polynomial fold into the weights, and the others are applied.
  const auto curves = std::ranges::find_last_if(
      model.steps, [](const Step& step) { return std::holds_alternative<Polynomial>(step); });
  const auto straight = curves.empty() ? model.steps.begin() : curves.begin() + 1;
  const Model applied{.steps = {model.steps.begin(), straight}};
  const LinearModel linear =
      Model{.steps = {straight, model.steps.end()}, .linear = model.linear}.without_steps();
  const std::optional<Matrix> terms = applied.prepare(x, executor.execution());
  const std::vector<std::string> names =
      terms ? term_names(model, applied.steps) : model.input_names();
  const Voters voters = terms ? Voters::terms : model.encoding ? Voters::columns : Voters::features;

  std::array<RowBuffer, 2> buffers;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row sample = (terms ? terms->view() : x).row(i, buffers[0]);
    explanations[i].voters = voters;
    for (std::size_t k = 0; k < linear.parts().outputs.size(); ++k) {
      const Row weights = linear.parts().weights.view().row(k, buffers[1]);
      Tally& tally = explanations[i].tallies[k];
      tally.bias = linear.parts().outputs[k].bias;
      for (std::size_t entry = 0; entry < sample.values.size(); ++entry) {
        const std::size_t feature = sample.column(entry);
        tally.votes.push_back({.index = feature,
                               .weight = value_at(weights, feature),
                               .factor = sample.values[entry],
                               .name = feature < names.size() ? names[feature] : ""});
      }
      if (voters == Voters::columns) tally.votes = by_column(model.encoding, tally.votes);
    }
    executor.checkpoint();
  }
}

}  // namespace margent
