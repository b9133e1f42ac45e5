// Work is counted in operations and not in time, so that a limited update is reproducible.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace margent {

/// One operation is a multiply-add in a vector loop. These weigh everything else against that.
namespace cost {
inline constexpr std::uint64_t call = 200;       ///< Starting any small task.
inline constexpr std::uint64_t scattered = 8;    ///< An element that is reached through an index.
inline constexpr std::uint64_t activation = 10;  ///< The kernel's function of one value.

constexpr std::uint64_t pair_step(std::size_t variables) { return 5 * (variables + 64); }
/// With a triangular factor and its transpose.
constexpr std::uint64_t solve(std::size_t size) { return size * (2 * size + call); }
}  // namespace cost

/// An allowance. A task begins only while some is left, so the last one may overdraw it.
class Work {
 public:
  static constexpr std::uint64_t unlimited = UINT64_MAX;

  explicit Work(std::uint64_t allowance) : allowance_(allowance) {}

  void spend(std::uint64_t operations) { spent_ += operations; }
  [[nodiscard]] std::uint64_t spent() const { return spent_; }
  [[nodiscard]] std::uint64_t left() const {
    return is_limited() ? allowance_ - std::min(allowance_, spent_) : unlimited;
  }
  [[nodiscard]] std::uint64_t all_but_a_third() const {
    return is_limited() ? left() - left() / 3 : unlimited;
  }
  [[nodiscard]] bool remains() const { return spent_ < allowance_; }
  [[nodiscard]] bool is_limited() const { return allowance_ != unlimited; }

  /// Runs `task` on an allowance of at most `operations`, and pays for what it spends.
  template <class Task>
  void lend(std::uint64_t operations, Task task) {
    Work part(std::min(operations, left()));
    task(part);
    spend(part.spent());
  }

 private:
  std::uint64_t allowance_;
  std::uint64_t spent_ = 0;
};

}  // namespace margent
