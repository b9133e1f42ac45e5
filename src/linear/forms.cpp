#include "linear/forms.hpp"

#include "kernel/kernel_options.hpp"

namespace margent {

KernelRows::KernelRows(const Training& training, const StepwiseOptions& options)
    : rows_(training.rows()), kernel_(options.kernel) {
  const TrainingData& data = training.data();
  source_ = prepare_kernel(data, rows_, false, kernel_, packer_, training.executor());
  columns_ = source_->make_columns(training.executor(), double());
  columns_->assign(rows_);
  const double room = cache_bytes(options.cache_size) / sizeof(double) /
                      static_cast<double>(spread_stride<double>(rows_.size()));
  cache_.reset(rows_.size(),
               static_cast<std::size_t>(std::clamp(room, 1.0, static_cast<double>(rows_.size()))));
}

const double* KernelRows::row(Index position) {
  const bool missing = !cache_.admit({&position, 1}).empty();
  double* values = cache_.row(position);
  if (missing) columns_->store({&rows_[position], 1}, {&values, 1});
  return values;
}

Vector KernelRows::combine(const Vector& votes) {
  std::vector<Index> voters = first_indices(votes.size());
  std::erase_if(voters, [&](Index i) { return votes[i] == 0; });
  Buffer<double> sums;
  const std::size_t padded = round_up(rows_.size(), column_padding);
  std::fill_n(sums.reserve(padded), padded, 0.0);
  columns_->add(gather(rows_, voters), gather(votes, voters), sums.data());
  return {sums.data(), sums.data() + rows_.size()};
}

double PrimalPlane::product(Index /*position*/, const Row& x) const {
  return scale_ * ops_.row_dot(x, weights_.data());
}

void PrimalPlane::add(Index /*position*/, const Row& x, double step) {
  ops_.add_row(step / scale_, x, weights_.data());
}

void PrimalPlane::scale(double factor) {
  scale_ *= factor;
  if (scale_ > 1e-9 && scale_ < 1e9) return;
  weights_ = weights();
  scale_ = 1;
}

double PrimalPlane::own_square() const {
  return scale_ * scale_ * ops_.dot(weights_.data(), weights_.data(), weights_.size());
}

double PrimalPlane::square_of(Index /*position*/, const Row& x) const {
  return ops_.dot(x.values.data(), x.values.data(), x.values.size());
}

void PrimalPlane::shrink(double step, const Row& x) {
  owed_ += step;
  paid_.resize(weights_.size());
  for (std::size_t entry = 0; entry < x.values.size(); ++entry) {
    const std::size_t j = x.column(entry);
    const double before = scale_ * weights_[j];
    if (before == 0) continue;
    const double after = before > 0 ? std::max(0.0, before - (owed_ + paid_[j]))
                                    : std::min(0.0, before + (owed_ - paid_[j]));
    paid_[j] += after - before;
    weights_[j] = after / scale_;
  }
}

Vector PrimalPlane::weights() const {
  Vector weights = weights_;
  for (double& weight : weights) weight *= scale_;
  return weights;
}

void DualPlane::add(Index position, const Row& /*x*/, double step) {
  const double* row = kernel_.row(position);
  square_ += step * (2 * products_[position] + step * row[position]);
  ops_.add_scaled(step, row, products_.data(), products_.size());
}

void DualPlane::scale(double factor) {
  for (double& product : products_) product *= factor;
  square_ *= factor * factor;
}

}  // namespace margent
