// The working set of an online SVM. Most of its samples stay from one round to the next, so it
// keeps their kernel values, and fetches only those of the samples that enter.
#pragma once

#include <vector>

#include "online/row_store.hpp"
#include "optimize/block.hpp"

namespace margent {

class LiveBlock {
 public:
  LiveBlock(std::size_t slots, std::size_t capacity, RowStore& rows);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// The sample at each place of the block.
  [[nodiscard]] Indices slots() const { return slots_; }
  /// The caller fills in all but the kernel values.
  [[nodiscard]] Block<double>& block() { return block_; }

  /// Becomes the samples in `wanted`, which may repeat. The first two are always taken, and other
  /// new ones only while a third of the work pays for them.
  void assign(Indices wanted, Work& work);
  /// Whether the last `assign` left out a sample for lack of work.
  [[nodiscard]] bool is_cut_short() const { return cut_short_; }

  void remove(Index slot);
  void clear();

  /// `scratch` has room for a kernel row.
  void transfer(Archive& archive, double* scratch);

 private:
  void choose_entrants(Indices wanted, const Work& work);
  void move_last_to(std::size_t place);
  void gather(std::size_t place, const double* row);

  RowStore& rows_;
  std::size_t capacity_;
  Buffer<double> gram_;
  Block<double> block_;
  std::vector<Index> slots_;   ///< `no_slot` where a sample was removed.
  std::vector<Index> places_;  ///< Of each slot, or `no_slot`.
  std::vector<Index> entrants_;
  std::vector<Index> stayers_;
  std::vector<std::uint8_t> is_wanted_;
  bool cut_short_ = false;
};

}  // namespace margent
