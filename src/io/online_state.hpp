// An online learner's state in a model file's envelope. Nothing here throws, and for a learner with
// only dense features nothing allocates.
#pragma once

#include <span>
#include <string_view>

#include "online/core.hpp"

namespace margent {

/// The description of a learner that has no names.
inline constexpr std::string_view plain_description =
    R"({"class_names":[],"feature_names":[],"learner":{"kind":"online"},"notes":{}})";

std::size_t saved_size(OnlineLearner::Core& core, std::string_view description);
/// `out` must have exactly that size.
void write_saved(OnlineLearner::Core& core, std::string_view description, std::span<char> out);

/// What the arrays of a file start with.
struct StateHeader {
  static constexpr std::uint64_t tag = 0x0000656E696C6E6F;  // "online"
  static constexpr std::uint64_t newest_version = 1;

  std::uint64_t version = newest_version;
  OnlineOptions options;
  Shape shape;
};

/// Nothing if the arrays are not an online learner's. Of a newer version, only that is read.
std::optional<StateHeader> read_state_header(std::string_view arrays);

enum class Restored { whole, damaged, newer, other_options };

/// Replaces the learner's state by the one in these arrays. Only `damaged` can leave the learner
/// changed, and it must then be restored again or destroyed.
Restored read_state(OnlineLearner::Core& core, std::string_view arrays);
/// The same for a whole file.
Restored read_saved(OnlineLearner::Core& core, std::string_view bytes);
/// Returns the learner to a file that `write_saved` has just made of it, whatever that holds.
void roll_back(OnlineLearner::Core& core, std::string_view bytes);

}  // namespace margent
