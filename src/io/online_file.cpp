#include "margent/online_file.hpp"

#include "io/container.hpp"
#include "io/online_state.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

void check_names(const OnlineLearner& learner, const StreamNames& names) {
  if (!names.features.empty() && names.features.size() != learner.features()) {
    throw DataError("the model is not valid: it must name all of its features or none");
  }
}

/// An SVM saves five numbers for each slot and each class but one, and more for each pair of
/// classes.
std::size_t least_state_bytes(const StateHeader& header) {
  const OnlineOptions& options = header.options;
  const Shape& shape = header.shape;
  const std::size_t samples = options.window * (shape.dense + 1);
  if (options.type == OnlineType::knn) return samples;
  const std::size_t slots = options.type == OnlineType::adaptive ? 1 : options.window;
  return samples + sizeof(double) * (5 * slots * (std::max<std::size_t>(shape.classes, 1) - 1) +
                                     pair_count(shape.classes));
}

OnlineLearner learner_from(std::string_view arrays, const PortableOps& ops) {
  constexpr const char* broken = "the model is not valid: its state does not fit together";
  const std::optional<StateHeader> header = read_state_header(arrays);
  if (!header) throw DataError(broken);
  if (header->version > StateHeader::newest_version) {
    throw DataError(message("the learner's state has version ", header->version,
                            ", and this margent reads up to ", StateHeader::newest_version,
                            "; upgrade margent"));
  }
  // A short file must not be able to ask for much memory.
  if (least_state_bytes(*header) > arrays.size()) throw DataError(broken);
  auto core = std::make_unique<OnlineLearner::Core>(header->options, header->shape, ops);
  if (read_state(*core, arrays) != Restored::whole) throw DataError(broken);
  return OnlineLearner(std::move(core));
}

}  // namespace

std::string to_bytes(const OnlineLearner& learner, const StreamNames& names) {
  check_names(learner, names);
  Json json = Json::parse(plain_description);
  json["class_names"] = names.classes;
  json["feature_names"] = names.features;
  json["notes"] = names.notes;
  const std::string description = text_of(json);
  std::string bytes(saved_size(learner.core(), description), '\0');
  write_saved(learner.core(), description, bytes);
  return bytes;
}

SavedLearner learner_from_bytes(std::string_view bytes, const Execution& execution) {
  const PortableOps& ops = portable_ops_for(execution);
  return read_description([&] {
    const ContainerReader reader(bytes);
    const Json& json = reader.description();
    if (json.at("learner").at("kind") != "online") {
      throw DataError("this is a trained model, and not the saved state of an online learner");
    }
    SavedLearner saved{learner_from(reader.arrays(), ops), {}};
    json.at("class_names").get_to(saved.names.classes);
    json.at("feature_names").get_to(saved.names.features);
    json.at("notes").get_to(saved.names.notes);
    check_names(saved.learner, saved.names);
    return saved;
  });
}

bool is_online_learner(std::string_view bytes) {
  return read_state_header(open_container(bytes).arrays).has_value();
}

void save_learner(const OnlineLearner& learner, const std::filesystem::path& path,
                  const StreamNames& names) {
  replace_file(path, to_bytes(learner, names));
}

SavedLearner load_learner(const std::filesystem::path& path) {
  return parse_file(path, [](std::string_view bytes) { return learner_from_bytes(bytes); });
}

std::variant<Model, SavedLearner> load_any(const std::filesystem::path& path) {
  return parse_file(path, [](std::string_view bytes) -> std::variant<Model, SavedLearner> {
    if (is_online_learner(bytes)) return learner_from_bytes(bytes);
    return model_from_bytes(bytes);
  });
}

}  // namespace margent
