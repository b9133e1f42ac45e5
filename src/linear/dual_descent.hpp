// Coordinate descent on the dual of a loss in pieces with the L2 penalty, where w = Σ β x / l2.
#pragma once

#include "linear/newton.hpp"

namespace margent {

class DualDescent {
 public:
  virtual ~DualDescent() = default;

  /// Works for at most as long as `passes` over all rows would take.
  FitSummary run(const Goal& goal, double passes);

  [[nodiscard]] Vector weights() const;

 protected:
  /// A free intercept starts as it is in `weights`.
  DualDescent(const Design& design, const Losses& losses, double l2, const Vector& weights);

  /// Moves a row's β to their best. Returns false if they seem settled.
  virtual bool improve(Index i, const Row& x) = 0;
  /// Adds the row's loss and gap at these values to `sum`. Returns false if it seems settled.
  virtual bool review(Index i, const double* z, Corners& sum) = 0;
  /// Starts loading what `improve` will read about the row.
  virtual void prefetch(Index i) const = 0;

  Row row(Index i) { return design_.table().row(task_.rows[i], scratch_); }
  /// The change in a row's z for each unit of its β.
  [[nodiscard]] double stiffness(Index i) const { return geometry_[i].stiffness; }
  [[nodiscard]] double value(Index i, const Row& x, std::size_t k) const {
    const Sums& sums = sums_[k];
    return ops_.row_dot(x, sums.uncentred.data()) - sums.across + sums.anchor +
           sums.total * (centre_square_ - geometry_[i].across + spring_);
  }
  /// Takes in a change of β.
  void move(Index i, const Row& x, std::size_t k, double change) {
    Sums& sums = sums_[k];
    sums.total += change;
    sums.across += change * geometry_[i].across;
    ops_.add_row(change / l2_, x, sums.uncentred.data());
  }
  void count_step(double change, double curvature) {
    gain_ += curvature * change * change / 2;
    largest_force_ = std::max(largest_force_, curvature * std::abs(change));
  }

  const Design& design_;
  const Ops& ops_;
  const LinearTask& task_;
  /// A β is settled if more than this holds it at a bound.
  double slack_ = HUGE_VAL;

 private:
  /// Centring would make every row dense, so for each class it is done by algebra on these.
  struct Sums {
    Vector uncentred;  ///< Σ β x / l2
    double total;      ///< Σ β
    double across;     ///< centre·uncentred
    double anchor;
  };
  struct Geometry {
    double across;  ///< x·centre / l2
    double stiffness;
  };

  double pass(std::vector<Index>& active);
  void measure(FitSummary& summary, const Goal& goal, std::vector<Index>& active);

  double l2_;
  double unit_;
  std::size_t outputs_;
  std::vector<Sums> sums_;
  std::vector<Geometry> geometry_;
  RowTable::Scratch scratch_;
  double centre_square_ = 0;
  double spring_ = 0;
  double gain_ = 0;
  double largest_force_ = 0;
};

/// It starts from `betas`, and keeps them up to date. The loss must not be the logistic.
std::unique_ptr<DualDescent> make_dual_descent(const Design& design, const Losses& losses,
                                               double epsilon, double l2, const Vector& weights,
                                               Vector& betas);

}  // namespace margent
