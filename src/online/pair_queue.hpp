// The machines of an online SVM, each named by its two classes, and a queue of them.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "base/index.hpp"
#include "online/archive.hpp"
#include "svm/pairs.hpp"

namespace margent {

/// Two class numbers. The machine is positive for the second, which is the higher. Regression has
/// the one machine (0, 1), with all of its samples in class 0.
struct Pair {
  Index first = 0;
  Index second = 1;

  static Pair of(Index a, Index b) { return {std::min(a, b), std::max(a, b)}; }

  /// A new class adds its machines at the end.
  [[nodiscard]] std::size_t number() const { return pair_count(second) + first; }
  /// Machines with the same plane have no class in common.
  [[nodiscard]] std::size_t plane() const { return (first ^ second) - 1; }
  [[nodiscard]] bool has(Index group) const { return group == first || group == second; }
};

/// First in, first out, with each machine in it at most once.
class PairQueue {
 public:
  void reserve(std::size_t classes) {
    straighten();
    ring_.resize(pair_count(classes));
    waiting_.resize(ring_.size());
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Pair front() const { return ring_[head_]; }
  [[nodiscard]] bool has(Pair pair) const { return waiting_[pair.number()] != 0; }

  void push(Pair pair) {
    if (has(pair)) return;
    waiting_[pair.number()] = 1;
    const std::size_t place = head_ + size_++;
    ring_[place < ring_.size() ? place : place - ring_.size()] = pair;
  }

  Pair pop() {
    const Pair pair = std::exchange(ring_[head_], {});
    waiting_[pair.number()] = 0;
    head_ = head_ + 1 < ring_.size() ? head_ + 1 : 0;
    --size_;
    return pair;
  }

  void clear() {
    while (!empty()) pop();
  }

  void transfer(Archive& archive, std::size_t classes) {
    straighten();
    archive.bounded(size_, ring_.size());
    std::ranges::fill(waiting_, 0);
    for (std::size_t place = 0; place < ring_.size(); ++place) {
      Pair& pair = ring_[place];
      archive(pair.first, pair.second);
      if (place < size_ &&
          archive.require(pair.first < pair.second && pair.second < classes && !has(pair))) {
        waiting_[pair.number()] = 1;
      }
    }
  }

 private:
  void straighten() {
    std::rotate(ring_.begin(), ring_.begin() + std::exchange(head_, 0), ring_.end());
  }

  std::vector<Pair> ring_;
  std::vector<std::uint8_t> waiting_;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace margent
