// The squared hinge with no penalty decides separability. Either it reaches zero, at a separating
// plane, or its gradient vanishes, which says that two weighted means of the classes are equal.
#include "margent/separable.hpp"

#include "base/message.hpp"
#include "linear/newton.hpp"
#include "linear/training.hpp"

namespace margent {
namespace {

class PairTest {
 public:
  PairTest(const Training& training, std::size_t first, std::size_t second)
      : training_(training), design_(training.design()) {
    const Classes& classes = training.classes();
    verdict_.first = classes.labels[first];
    verdict_.second = classes.labels[second];
    for (const std::size_t c : {first, second}) {
      task_.rows.append_range(classes.rows[c]);
      task_.targets.resize(task_.rows.size(), c == first ? -1 : 1);
    }
    task_.costs.resize(task_.rows.size(), 1);
  }

  Separation run() && {
    constexpr int most_rounds = 200;
    Newton newton(design_, task_, Loss::squared_hinge, 0);
    // Half of the hinge's margin leaves room for the rounding of whoever checks the plane.
    const auto separates = [&](const Vector& z) {
      verdict_.margin = std::transform_reduce(
          task_.targets.begin(), task_.targets.end(), z.begin(), HUGE_VAL,
          [](double a, double b) { return std::min(a, b); }, std::multiplies());
      return verdict_.separable = verdict_.margin > 0.5;
    };
    for (int round = 0; round < most_rounds; ++round) {
      newton.solve({}, {.gap = 1e-24, .max_iterations = 5, .is_enough = separates});
      if (verdict_.separable) {
        const Plane plane = design_.plane_of(newton.weights());
        verdict_.weights = as_row(plane.weights);
        verdict_.bias = plane.bias;
      }
      if (verdict_.separable || find_common_point(newton.pulls())) return std::move(verdict_);
    }
    throw DataError(
        message("classes ", verdict_.first, " and ", verdict_.second,
                " are too nearly touching to tell in double whether they are separable"));
  }

 private:
  bool find_common_point(const Vector& pulls) {
    const double largest = std::transform_reduce(
        pulls.begin(), pulls.end(), 0.0, [](double a, double b) { return std::max(a, b); },
        [](double pull) { return std::abs(pull); });
    std::vector<Index> used = first_indices(task_.rows.size());
    std::erase_if(used, [&](Index i) { return std::abs(pulls[i]) <= 1e-10 * largest; });
    Vector shares = gather(pulls, used);
    std::array<double, 2> totals{};
    for (const double share : shares) totals[share > 0 ? 1 : 0] += std::abs(share);
    if (totals[0] == 0 || totals[1] == 0) return false;
    for (double& share : shares) share /= totals[share > 0 ? 1 : 0];
    verdict_.rows = gather(task_.rows, used);
    const Vector difference = design_.accumulate(verdict_.rows, shares.data(), 1);
    for (std::size_t j = 0; j < design_.width(); ++j) {
      if (std::abs(difference[j]) > 1e-9 * std::sqrt(design_.squares()[j])) {
        verdict_.rows.clear();
        return false;
      }
    }
    for (double& share : shares) share = std::abs(share);
    Vector point(design_.width());
    RowTable::Scratch scratch;
    for (std::size_t i = 0; i < used.size(); ++i) {
      design_.ops().add_row(shares[i] / 2, design_.table().row(verdict_.rows[i], scratch),
                            point.data());
    }
    for (std::size_t j = 0; j < point.size(); ++j) point[j] += design_.shift(j);
    verdict_.margin = 0;
    verdict_.point = as_row(point);
    verdict_.shares = std::move(shares);
    return true;
  }

  [[nodiscard]] Matrix as_row(const Vector& values) const {
    const std::vector<Index> features =
        design_.features().empty() ? first_indices(values.size()) : design_.features();
    return Matrix::sparse(values, {features.begin(), features.end()},
                          {0, static_cast<std::int64_t>(values.size())},
                          training_.data().x.columns());
  }

  const Training& training_;
  const Design& design_;
  LinearTask task_;
  Separation verdict_;
};

}  // namespace

std::vector<Separation> separate(const TrainingData& data, const Execution& execution) {
  const Training training(data, LinearOptions(), execution);
  const std::vector<std::vector<Index>>& rows = training.classes().rows;
  std::vector<Separation> verdicts;
  for (std::size_t first = 0; first < rows.size(); ++first) {
    for (std::size_t second = first + 1; second < rows.size(); ++second) {
      if (rows[first].empty() || rows[second].empty()) continue;
      if (!verdicts.emplace_back(PairTest(training, first, second).run()).separable) {
        return verdicts;
      }
    }
  }
  return verdicts;
}

}  // namespace margent
