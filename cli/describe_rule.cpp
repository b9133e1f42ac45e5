// A linear model as a rule that can be worked out by hand, in the units of the table.
#include <numeric>

#include "describe.hpp"
#include "grid.hpp"
#include "margent/table_model.hpp"
#include "tune.hpp"

namespace margent::cli {
namespace {

constexpr std::size_t most_rule_weights = 200;

class RuleWriter {
 public:
  RuleWriter(const Model& model, const TableRule& rule)
      : first_index_(first_index_of(model).value_or(1)),
        is_table_(model.encoding),
        constant_(rule.bias) {
    // Columns far from zero, such as years, give terms that cancel, and those need more digits.
    double size = std::abs(rule.bias);
    for (const RuleTerm& term : rule.terms) size += std::abs(term.missing.value_or(0));
    const std::span<const double> own = model.linear.parts().weights.values();
    const double spread = std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0));
    if (const double excess = size / (30 * spread); excess > 1 && spread > 0) {
      digits_ += static_cast<int>(std::min(11.0, std::ceil(std::log10(excess))));
    }
    for (const RuleTerm& term : rule.terms) {
      term.type == ColumnType::text ? add_categories(term) : add_number(term);
    }
  }

  /// The terms and the constant.
  std::string sum() && {
    add(constant_, "");
    return grid_text(grid_);
  }

  /// The terms, and what they must exceed.
  std::string inequality() && {
    if (grid_.empty()) add(0, "");
    grid_.push_back({"", "> " + digits_of(-constant_)});
    return grid_text(grid_);
  }

 private:
  [[nodiscard]] std::string digits_of(double value) const {
    return fmt::format("{:.{}g}", value + 0.0, digits_);
  }

  [[nodiscard]] std::string name_of(const RuleTerm& term) const {
    if (!term.name.empty()) return printable(term.name);
    return is_table_ ? fmt::format("column {}", term.place + 1)
                     : fmt::format("feature {}", term.place + first_index_);
  }

  void add(double weight, const std::string& rest) {
    const char sign = weight < 0 ? '-' : grid_.empty() ? ' ' : '+';
    grid_.push_back({"", fmt::format("{} {}{}", sign, digits_of(std::abs(weight)), rest)});
  }

  void add_number(const RuleTerm& term) {
    if (term.weight == 0 && term.missing.value_or(0) == 0) return;
    add(term.weight,
        term.type == ColumnType::date
            ? fmt::format(" × days from {} to {}", date_text(term.origin), name_of(term))
            : " × " + name_of(term));
    if (term.missing) {
      grid_.back().push_back(fmt::format("(or {} if missing)", digits_of(*term.missing)));
    }
  }

  /// Each is counted from that of a category that is not listed, which then adds nothing.
  void add_categories(const RuleTerm& term) {
    constant_ += term.other;
    const auto add_case = [&](double value, std::string_view name) {
      if (value == term.other) return;
      add(value - term.other, fmt::format(" if {} is {}", name_of(term), printable(name)));
    };
    for (const auto& [name, value] : term.categories) add_case(value, name);
    if (term.missing) add_case(*term.missing, "missing");
  }

  int first_index_;
  bool is_table_;
  double constant_;
  int digits_ = 6;
  Grid grid_;
};

Report term_json(const RuleTerm& term) {
  Report entry{{"column", column_json(term.name, term.place)}};
  if (term.type != ColumnType::text) entry["weight"] = term.weight;
  if (term.type == ColumnType::date) entry["days_from"] = date_text(term.origin);
  if (term.type == ColumnType::text) {
    Report& categories = entry["categories"] = Report::object();
    for (const auto& [name, value] : term.categories) add_line(categories, name, value);
    entry["other"] = term.other;
  }
  if (term.missing) entry["missing"] = *term.missing;
  return entry;
}

}  // namespace

bool has_rule(const Model& model) {
  return model.linear && !model.text && is_linear_in_input(model) &&
         (model.encoding || !describe_tuning(model).is_null());
}

bool has_short_rule(const Model& model) {
  return has_rule(model) &&
         model.features() * model.linear.parts().outputs.size() <= most_rule_weights;
}

Report describe_rules(const Model& model) {
  Report rules = Report::array();
  for (const TableRule& rule : rules_of(model)) {
    Report terms = Report::array();
    for (const RuleTerm& term : rule.terms) terms.push_back(term_json(term));
    rules.push_back({{"terms", std::move(terms)}, {"bias", rule.bias}});
  }
  return rules;
}

void drop_weights(Report& report) {
  for (const char* name : {"weights", "feature_names", "bias"}) report.erase(name);
}

std::string rule_text(const Model& model) {
  if (!has_short_rule(model)) {
    return "The rule is too long to show; margent inspect --json has its weights.\n";
  }
  const std::vector<TableRule> rules = rules_of(model);
  std::string target = model.encoding ? printable(model.encoding.parts().target_name) : "";
  if (target.empty()) target = "The prediction";
  const auto class_at = [&](std::size_t c) { return printable(class_text(model, c)); };
  if (model.classes().size() == 2 && rules.size() == 1) {
    return fmt::format("{} is {} when\n{}and otherwise {}.\n", target, class_at(1),
                       RuleWriter(model, rules[0]).inequality(), class_at(0));
  }
  const bool classifies = !model.classes().empty();
  std::string text = classifies ? target + " is the class with the highest score.\n" : "";
  for (std::size_t k = 0; k < rules.size(); ++k) {
    text += fmt::format("{} is\n{}", classifies ? "The score of " + class_at(k) : target,
                        RuleWriter(model, rules[k]).sum());
  }
  return text;
}

}  // namespace margent::cli
