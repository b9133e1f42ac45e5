#include "io/online_state.hpp"

#include "io/container.hpp"

namespace margent {
namespace {

using Core = OnlineLearner::Core;

void transfer(Archive& archive, StateHeader& header) {
  std::uint64_t tag = StateHeader::tag;
  archive(tag, header.version);
  if (archive.require(tag == StateHeader::tag) && header.version <= StateHeader::newest_version) {
    transfer(archive, header.options, header.shape);
  }
}

void transfer_header(Archive& archive, const Core& core) {
  StateHeader header{.options = core.options(), .shape = core.shape()};
  transfer(archive, header);
}

}  // namespace

std::size_t saved_size(Core& core, std::string_view description) {
  Archive counter;
  transfer_header(counter, core);
  core.transfer(counter);
  return container_size(description, counter.position());
}

void write_saved(Core& core, std::string_view description, std::span<char> out) {
  Archive archive = Archive::writing_to(begin_container(out, description));
  transfer_header(archive, core);
  core.transfer(archive);
  seal_container(out);
}

std::optional<StateHeader> read_state_header(std::string_view arrays) {
  Archive archive = Archive::reading(arrays);
  StateHeader header;
  transfer(archive, header);
  return archive.ok() ? std::optional(header) : std::nullopt;
}

Restored read_state(Core& core, std::string_view arrays) {
  const std::optional<StateHeader> header = read_state_header(arrays);
  if (!header) return Restored::other_options;
  if (header->version > StateHeader::newest_version) return Restored::newer;
  std::array<char, 512> own{};
  Archive writer = Archive::writing_to(own.data());
  transfer_header(writer, core);
  if (!arrays.starts_with({own.data(), writer.position()})) return Restored::other_options;

  Archive archive = Archive::reading(arrays.substr(writer.position()));
  core.transfer(archive);
  return archive.ok() && archive.unread() == 0 ? Restored::whole : Restored::damaged;
}

Restored read_saved(Core& core, std::string_view bytes) {
  const Contents contents = open_container(bytes);
  if (contents.damage != nullptr) return Restored::damaged;
  return contents.newer_version != 0 ? Restored::newer : read_state(core, contents.arrays);
}

void roll_back(Core& core, std::string_view bytes) {
  Archive archive = Archive::reading(open_container(bytes).arrays, true);
  transfer_header(archive, core);
  core.transfer(archive);
}

}  // namespace margent
