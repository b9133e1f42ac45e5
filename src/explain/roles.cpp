// Finds each training sample's role from the model's values on it.
#include "margent/roles.hpp"

#include "base/message.hpp"
#include "explain/evidence.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

enum class Aim { classes, quantities, one_class };

/// `is_free` says that α is between its bounds. A margin counts as met within `tol`.
SampleRole role_at(Aim aim, double margin, double alpha, bool is_free, double tol) {
  using enum Role;
  const double slack = std::max(0.0, (aim == Aim::classes ? 1 : 0) - margin);
  const bool falls_short = slack > (alpha > 0 ? 1e-9 : tol);
  const int place = is_free ? 1 : falls_short ? 2 : alpha > 0 ? 1 : 0;
  const std::array roles =
      aim == Aim::quantities
          ? std::array{inside_tube, on_tube, outside_tube}
          : std::array{outside_margin, on_margin, aim == Aim::classes ? inside_margin : outlier};
  return {aim == Aim::classes && margin <= 0 ? misclassified : roles.at(place), alpha, margin,
          slack};
}

/// Those with some doubt, the most first.
std::vector<Index> by_falling(const Vector& doubts) {
  std::vector<Index> rows = first_indices(doubts.size());
  std::erase_if(rows, [&](Index row) { return !(doubts[row] > 0); });
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return doubts[row]; });
  return rows;
}

/// One machine's samples, with the model's values on them.
struct Contest {
  std::vector<Index> rows;
  Vector values;
};

class KernelRoles {
 public:
  KernelRoles(const SvmModel& model, const TrainingData& data, const Execution& execution)
      : parts_(model.parts()),
        options_(parts_.options),
        data_(data),
        aim_(is_classifier(options_.type)  ? Aim::classes
             : is_regressor(options_.type) ? Aim::quantities
                                           : Aim::one_class),
        weights_(std::from_range, data.weights),
        contests_(parts_.machines.size()),
        betas_(data.x.rows()),
        doubts_(data.x.rows(), -HUGE_VAL) {
    check_support_vectors(parts_, data);
    weights_.resize(data.x.rows(), 1);
    if (aim_ == Aim::classes) weigh_classes();
    evaluate(model, execution);
    roles_.samples.resize(data.x.rows(), {.margin = HUGE_VAL});
  }

  Roles find() && {
    if (aim_ != Aim::classes) judge(0, NAN, NAN);
    for_each_pair(parts_.classes.size(), [&](std::size_t m, std::size_t first, std::size_t second) {
      judge(m, parts_.classes[first], parts_.classes[second]);
    });
    roles_.suspects = by_falling(doubts_);
    return std::move(roles_);
  }

 private:
  void weigh_classes() {
    const Classes classes =
        find_classes(data_.y, weights_, options_.class_weights, options_.balance_classes);
    const auto is_near = [](double a, double b) { return std::abs(a - b) <= 1e-9 * a; };
    if (classes.labels != parts_.classes ||
        !std::ranges::equal(classes.totals, parts_.class_totals, is_near)) {
      refuse_data("its classes have other sizes or weights");
    }
  }

  /// In pieces, since only a few of the machines concern each row.
  void evaluate(const SvmModel& model, const Execution& execution) {
    constexpr std::size_t most_values = 1 << 22;
    const std::size_t machines = contests_.size();
    const std::size_t classes = parts_.classes.size();
    const std::size_t size = divide_up(most_values, machines + data_.x.entries() / data_.x.rows());
    const std::vector<Index> all = first_indices(data_.x.rows());
    for (std::size_t piece = 0; piece * size < all.size(); ++piece) {
      const Indices rows = piece_of(Indices(all), piece, size);
      const Vector values =
          model.decision_values(Matrix::copy_rows(data_.x, rows).view(), execution);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto enter = [&](std::size_t m) {
          contests_[m].rows.push_back(rows[i]);
          contests_[m].values.push_back(values[i * machines + m]);
        };
        if (classes == 0) {
          enter(0);
          continue;
        }
        const std::size_t own =
            std::ranges::lower_bound(parts_.classes, data_.y[rows[i]]) - parts_.classes.begin();
        for (std::size_t other = 0; other < classes; ++other) {
          if (other != own) enter(pair_number(classes, own, other));
        }
      }
    }
  }

  /// ν-SVR's ε is the one that leaves a share ν of the weight outside its tube.
  [[nodiscard]] double tube_of(const Contest& contest, double total) const {
    if (options_.type != SvmType::nu_svr) return options_.epsilon;
    Vector errors(contest.rows.size());
    for (const Index row : contest.rows) errors[row] = std::abs(data_.y[row] - contest.values[row]);
    double outside = 0;
    for (const Index row : by_falling(errors)) {
      outside += weights_[row];
      if (outside > options_.nu * total) return errors[row];
    }
    return 0;
  }

  /// The sums over a machine's samples that its objectives are made of.
  struct Sums {
    double weight = 0;
    double alphas = 0;
    double square = 0;  ///< ‖w‖²
    double with_targets = 0;
    double slack = 0;
    double least_margin = HUGE_VAL;
  };

  void judge(std::size_t m, double negative, double positive) {
    const Machine& machine = parts_.machines[m];
    const Contest& contest = contests_[m];
    Sums sums;
    for (const Index row : contest.rows) {
      betas_[row] = 0;
      sums.weight += weights_[row];
    }
    for (std::size_t at = 0; at < machine.vectors.size(); ++at) {
      betas_[parts_.support_rows[machine.vectors[at]]] = machine.coefficients[at];
      sums.alphas += std::abs(machine.coefficients[at]);
    }
    // ν-SVC is the C-SVC that has the same solution.
    const double c = uses_c(options_.type)    ? options_.c
                     : aim_ == Aim::one_class ? 1
                                              : sums.alphas / (options_.nu * sums.weight);
    const double tube = aim_ == Aim::quantities ? tube_of(contest, sums.weight) : 0;
    for (std::size_t i = 0; i < contest.rows.size(); ++i) {
      const Index row = contest.rows[i];
      const double value = contest.values[i];
      const double y = aim_ == Aim::one_class ? 0 : data_.y[row];
      const double margin = aim_ == Aim::quantities ? tube - std::abs(y - value)
                            : y == negative         ? -value
                                                    : value;
      const SampleRole role = enter(row, margin, c, y == negative ? positive : negative);
      sums.square += betas_[row] * (value - machine.bias);
      sums.with_targets += betas_[row] * (y - machine.bias);
      if (weights_[row] == 0) continue;
      sums.slack += weights_[row] * role.slack;
      sums.least_margin = std::min(sums.least_margin, margin);
    }
    if (!machine.vectors.empty() || aim_ != Aim::classes) {
      add_objectives(sums, c, tube, machine.bias);
    }
  }

  /// The fit left each row within its gap of the optimality conditions. `excess` is its margin
  /// beyond the one that is asked for.
  void check_optimal(Index row, double excess, double alpha, double bound) const {
    if (parts_.summary.reason == StopReason::precision_limit) return;  // The margins are noise.
    const double breach =
        std::max(alpha > 0 ? excess : 0, alpha < bound * (1 - 1e-9) ? -excess : 0);
    const double rounding = aim_ == Aim::quantities ? 1e-6 * std::abs(data_.y[row]) : 1e-3;
    if (breach > 4 * std::max(options_.tol, parts_.summary.gap) + rounding) {
      refuse_data("this row had other values, or another label or weight", row);
    }
  }

  SampleRole enter(Index row, double margin, double c, double rival) {
    const double alpha = std::abs(betas_[row]);
    const double bound = weights_[row] == 0 ? 0 : c * weights_[row];
    if (alpha > bound * (1 + 1e-9)) refuse_data("this row had a larger weight", row);
    check_optimal(row, margin - (aim_ == Aim::classes ? 1 : 0), alpha, bound);
    SampleRole role = role_at(aim_, margin, alpha, alpha > 0 && alpha < bound * (1 - 1e-9),
                              std::max(options_.tol, parts_.summary.gap));
    role.rival = rival;
    if (margin < roles_.samples[row].margin) roles_.samples[row] = role;
    // A narrow kernel lets a sample outvote all the others, so its own vote is taken away. Under
    // the others, the rest of the samples would make up for most of it.
    const double own_vote = options_.kernel.type == KernelType::rbf ? alpha : 0;
    doubts_[row] = std::max(doubts_[row], own_vote - margin);
    return role;
  }

  void add_objectives(const Sums& sums, double c, double tube, double bias) {
    const double half = sums.square / 2;
    const double of_nu = options_.nu * sums.weight;
    double primal = half + (std::isinf(c) ? 0 : c * sums.slack);
    double dual = -half;
    if (aim_ == Aim::classes) {
      // A hard margin allows no slack, so w is made just long enough to need none.
      if (std::isinf(c)) primal /= std::pow(std::clamp(sums.least_margin, 0.0, 1.0), 2);
      dual += sums.alphas;
    } else if (aim_ == Aim::one_class) {
      primal += of_nu * bias;
    } else {
      const bool by_nu = options_.type == SvmType::nu_svr;
      primal += by_nu ? c * of_nu * tube : 0;
      dual += sums.with_targets - (by_nu ? 0 : tube * sums.alphas);
    }
    roles_.primal += primal;
    roles_.dual += dual;
  }

  const SvmParts& parts_;
  const SvmOptions& options_;
  const TrainingData& data_;
  Aim aim_;
  Vector weights_;  ///< Each row's own, times its class's.
  std::vector<Contest> contests_;
  Vector betas_;  ///< In the machine being judged.
  Vector doubts_;
  Roles roles_;
};

/// A row's least margin and the output that has its α, and its lead over the likeliest other label.
struct Standing {
  double margin = 0;
  std::size_t output = 0;
  double lead = margin;
  double rival = NAN;
};

Standing standing_of(const LinearParts& parts, const LinearOptions& options,
                     std::span<const double> z, double y) {
  const std::vector<double>& classes = parts.classes;
  if (classes.empty()) return {options.epsilon - std::abs(y - z[0])};
  const std::size_t own = std::ranges::lower_bound(classes, y) - classes.begin();
  if (z.size() == 1) return {.margin = own == 1 ? z[0] : -z[0], .rival = classes[1 - own]};
  std::size_t best = own == 0 ? 1 : 0;
  for (std::size_t k = 0; k < z.size(); ++k) {
    if (k != own && z[k] > z[best]) best = k;
  }
  const double lead = z[own] - z[best];
  const bool compares = options.loss == Loss::crammer_singer ||
                        (options.loss == Loss::logistic && !options.one_against_rest);
  if (compares) return {lead, own, lead, classes[best]};
  return {std::min(z[own], -z[best]), z[own] <= -z[best] ? own : best, lead, classes[best]};
}

Roles linear_roles(const LinearModel& model, const LinearOptions& options, const TrainingData& data,
                   const Execution& execution) {
  constexpr double tol = 1e-3;
  const LinearParts& parts = model.parts();
  const Refit again = refit(model, data, execution);
  const Vector values = model.decision_values(data.x, execution);
  const Aim aim = parts.classes.empty() ? Aim::quantities : Aim::classes;
  Roles roles{{}, {}, parts.summary.objective, 0};
  for (const LinearOutput& output : again.parts.outputs) {
    roles.dual += output.summary.objective * (1 - output.summary.gap);
  }
  Vector doubts;
  for (std::size_t row = 0; row < data.x.rows(); ++row) {
    const auto [margin, output, lead, rival] = standing_of(
        parts, options, piece_of(std::span(values), row, parts.outputs.size()), data.y[row]);
    const double alpha = again.pulls[output].empty() ? 0 : std::abs(again.pulls[output][row]);
    const bool is_free = has_corners(options.loss) && alpha > 0 &&
                         std::abs(margin - (aim == Aim::classes ? 1 : 0)) <= tol;
    // Under the logistic loss every row has some α.
    SampleRole& role = roles.samples.emplace_back(
        role_at(aim, margin, options.loss == Loss::logistic ? 0 : alpha, is_free, tol));
    // One machine against the rest can be wrong, and the row's own class still have the best score.
    if (role.role == Role::misclassified && lead > 0) role.role = Role::inside_margin;
    role.alpha = alpha;
    role.rival = rival;
    doubts.push_back(-lead);
  }
  roles.suspects = by_falling(doubts);
  return roles;
}

}  // namespace

std::string_view name_of(Role role) {
  return std::array{"outside_margin", "on_margin", "inside_margin", "misclassified",
                    "inside_tube",    "on_tube",   "outside_tube",  "outlier"}
      .at(static_cast<std::size_t>(role));
}

void check_margin(const Model& model, std::size_t targets) {
  const auto* linear =
      model.linear ? std::get_if<LinearOptions>(&model.linear.parts().method) : nullptr;
  const bool has_margin = linear != nullptr && linear->loss != Loss::squared && targets == 1;
  if (!model.svm && !has_margin) {
    model.refuse("is no SVM or logistic regression, so it has no margin");
  }
}

Roles roles_of(const Model& model, const TrainingData& data, const Execution& execution) {
  check_margin(model, data.targets);
  const PreparedData prepared(model, data, execution);
  if (model.svm) return KernelRoles(model.svm, prepared.get(), execution).find();
  const auto& options = std::get<LinearOptions>(model.linear.parts().method);
  return linear_roles(model.linear, options, prepared.get(), execution);
}

}  // namespace margent
