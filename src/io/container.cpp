#include "io/container.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/message.hpp"
#include "margent/model.hpp"

namespace margent {
namespace {

/// The numbers after the signature.
struct Header {
  std::uint64_t version;
  std::uint64_t description_size;
  std::uint64_t arrays_size;
};

using Checksum = std::uint64_t;
constexpr std::size_t envelope_size = model_signature.size() + sizeof(Header) + sizeof(Checksum);

Checksum checksum_of(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

template <class T>
char* put(char* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

template <class T>
T get(std::string_view bytes, std::size_t at) {
  T value;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

}  // namespace

std::size_t container_size(std::string_view description, std::size_t arrays_size) {
  return envelope_size + description.size() + arrays_size;
}

char* begin_container(std::span<char> out, std::string_view description) {
  char* next = std::ranges::copy(model_signature, out.data()).out;
  next = put(next, Header{model_format_version, description.size(),
                          out.size() - container_size(description, 0)});
  return std::ranges::copy(description, next).out;
}

void seal_container(std::span<char> out) {
  const std::size_t checked = out.size() - sizeof(Checksum);
  put(out.data() + checked, checksum_of({out.data(), checked}));
}

Contents open_container(std::string_view bytes) {
  if (bytes.empty()) return {"the model file is empty"};
  if (!model_signature.starts_with(bytes.substr(0, model_signature.size()))) {
    return {"this is not a margent model file"};
  }
  if (bytes.size() < envelope_size) return {"the model file is cut off"};
  const auto header = get<Header>(bytes, model_signature.size());
  const std::size_t content_size = bytes.size() - envelope_size;
  const std::string_view checked = bytes.substr(0, bytes.size() - sizeof(Checksum));

  if (checksum_of(checked) != get<Checksum>(bytes, checked.size())) {
    const bool short_file = header.description_size + header.arrays_size > content_size;
    return {short_file ? "the model file is cut off or damaged"
                       : "the model file is damaged: its checksum does not match"};
  }
  if (header.version > model_format_version) return {.newer_version = header.version};
  if (header.description_size > content_size ||
      header.arrays_size != content_size - header.description_size) {
    return {"the model is not valid: its parts do not add up to its size"};
  }
  const std::string_view content = checked.substr(model_signature.size() + sizeof(Header));
  return {.description = content.substr(0, header.description_size),
          .arrays = content.substr(header.description_size)};
}

std::string ContainerWriter::finish(const Json& description) const {
  const std::string text = text_of(description);
  std::string bytes(container_size(text, size_), '\0');
  char* next = begin_container(bytes, text);
  for (const std::string_view array : arrays_) next = std::ranges::copy(array, next).out;
  seal_container(bytes);
  return bytes;
}

ContainerReader::ContainerReader(std::string_view bytes) {
  const Contents contents = open_container(bytes);
  if (contents.damage != nullptr) throw DataError(contents.damage);
  if (contents.newer_version != 0) {
    throw DataError(message("the model file has format ", contents.newer_version,
                            ", and this margent reads up to ", model_format_version,
                            "; upgrade margent"));
  }
  description_ = Json::parse(contents.description);
  arrays_ = contents.arrays;
}

}  // namespace margent
