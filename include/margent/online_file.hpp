// Saves an online learner, so that it resumes with the same bits in any interface.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "margent/model.hpp"
#include "margent/online.hpp"

namespace margent {

/// What the front ends keep beside a learner.
struct StreamNames {
  /// The name of each label that does not stand for itself.
  std::map<double, std::string> classes = {};
  /// Empty, or one for each feature.
  std::vector<std::string> features = {};
  std::map<std::string, std::string> notes = {};
};

struct SavedLearner {
  OnlineLearner learner;
  StreamNames names;
};

std::string to_bytes(const OnlineLearner& learner, const StreamNames& names = {});
/// Throws `DataError` if the bytes are not a whole, undamaged online learner.
SavedLearner learner_from_bytes(std::string_view bytes, const Execution& execution = {});
/// Whether they are that, and not a trained model or something else.
bool is_online_learner(std::string_view bytes);

/// Replaces `path` in one step: after any failure or crash it holds the old file or the new one.
/// Throws `FileError`.
void save_learner(const OnlineLearner& learner, const std::filesystem::path& path,
                  const StreamNames& names = {});
/// Throws `FileError`, or a `DataError` that names the file.
SavedLearner load_learner(const std::filesystem::path& path);
/// The same for a file that may hold a trained model instead.
std::variant<Model, SavedLearner> load_any(const std::filesystem::path& path);

}  // namespace margent
