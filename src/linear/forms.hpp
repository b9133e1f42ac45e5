// The two ways in which a stepwise rule can hold its plane.
#pragma once

#include <memory>
#include <optional>

#include "kernel/packer.hpp"
#include "kernel/row_cache.hpp"
#include "kernel/source.hpp"
#include "linear/training.hpp"

namespace margent {

/// The kernel between the training rows, with as many of its rows kept as `cache_size` allows.
class KernelRows {
 public:
  KernelRows(const Training& training, const StepwiseOptions& options);

  /// With the gamma that was chosen.
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  /// By position among the training's rows. Valid until the next call.
  const double* row(Index position);
  /// Σ votes[i] × row i.
  Vector combine(const Vector& votes);

 private:
  Indices rows_;
  Kernel kernel_;
  std::optional<Packer> packer_;
  std::unique_ptr<KernelSource> source_;
  std::unique_ptr<KernelColumns<double>> columns_;
  RowCache<double> cache_;
};

/// A sample comes as its position in the task, and as its row. The bias is kept by the caller.
class HeldPlane {
 public:
  virtual ~HeldPlane() = default;

  /// w·x
  [[nodiscard]] virtual double product(Index position, const Row& x) const = 0;
  /// w += step × x.
  virtual void add(Index position, const Row& x, double step) = 0;
  virtual void scale(double factor) = 0;
  [[nodiscard]] virtual double own_square() const = 0;
  [[nodiscard]] virtual double square_of(Index position, const Row& x) const = 0;
};

class PrimalPlane final : public HeldPlane {
 public:
  PrimalPlane(Vector weights, const Ops& ops) : ops_(ops), weights_(std::move(weights)) {}

  [[nodiscard]] double product(Index position, const Row& x) const override;
  void add(Index position, const Row& x, double step) override;
  void scale(double factor) override;
  [[nodiscard]] double own_square() const override;
  [[nodiscard]] double square_of(Index position, const Row& x) const override;

  /// One step of the L1 penalty, in time that follows the length of the row. It is cumulative: each
  /// weight of the row makes up what it has missed, as far as zero.
  void shrink(double step, const Row& x);
  [[nodiscard]] Vector weights() const;

 private:
  const Ops& ops_;
  Vector weights_;  ///< Over `scale_`.
  double scale_ = 1;
  double owed_ = 0;
  Vector paid_;
};

/// Keeps w·x for every row, and never w.
class DualPlane final : public HeldPlane {
 public:
  DualPlane(Vector products, double square, KernelRows& kernel, const Ops& ops)
      : ops_(ops), kernel_(kernel), products_(std::move(products)), square_(square) {}

  [[nodiscard]] double product(Index position, const Row& /*x*/) const override {
    return products_[position];
  }
  void add(Index position, const Row& x, double step) override;
  void scale(double factor) override;
  [[nodiscard]] double own_square() const override { return square_; }
  [[nodiscard]] double square_of(Index position, const Row& /*x*/) const override {
    return kernel_.row(position)[position];
  }

 private:
  const Ops& ops_;
  KernelRows& kernel_;
  Vector products_;
  double square_;
};

}  // namespace margent
