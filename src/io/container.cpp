#include "io/container.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/message.hpp"
#include "margent/model.hpp"

namespace margent {
namespace {

// The first byte is not ASCII, so that a transfer as text shows at once.
constexpr std::string_view signature = "\x89margent";

/// The numbers after the signature.
struct Header {
  std::uint64_t version;
  std::uint64_t description_size;
  std::uint64_t arrays_size;
};

using Checksum = std::uint64_t;
constexpr std::size_t envelope_size = signature.size() + sizeof(Header) + sizeof(Checksum);

Checksum checksum_of(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

template <class T>
void put(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
T get(std::string_view bytes, std::size_t at) {
  T value;
  std::memcpy(&value, bytes.data() + at, sizeof value);
  return value;
}

}  // namespace

std::string ContainerWriter::finish(const Json& description) const {
  const std::string text = description.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string bytes(signature);
  bytes.reserve(envelope_size + text.size() + size_);
  put(bytes, Header{model_format_version, text.size(), size_});
  bytes += text;
  for (const std::string_view array : arrays_) bytes += array;
  put(bytes, checksum_of(bytes));
  return bytes;
}

ContainerReader::ContainerReader(std::string_view bytes) {
  if (bytes.empty()) throw DataError("the model file is empty");
  if (!signature.starts_with(bytes.substr(0, signature.size()))) {
    throw DataError("this is not a margent model file");
  }
  if (bytes.size() < envelope_size) throw DataError("the model file is cut off");
  const auto header = get<Header>(bytes, signature.size());
  const std::size_t content_size = bytes.size() - envelope_size;
  const std::string_view checked = bytes.substr(0, bytes.size() - sizeof(Checksum));

  if (checksum_of(checked) != get<Checksum>(bytes, checked.size())) {
    const bool short_file = header.description_size + header.arrays_size > content_size;
    throw DataError(short_file ? "the model file is cut off or damaged"
                               : "the model file is damaged: its checksum does not match");
  }
  if (header.version > model_format_version) {
    throw DataError(message("the model file has format ", header.version,
                            ", and this margent reads up to ", model_format_version,
                            "; upgrade margent"));
  }
  if (header.description_size > content_size ||
      header.arrays_size != content_size - header.description_size) {
    throw DataError("the model is not valid: its parts do not add up to its size");
  }
  const std::string_view content = checked.substr(signature.size() + sizeof(Header));
  description_ = Json::parse(content.substr(0, header.description_size));
  arrays_ = content.substr(header.description_size);
}

}  // namespace margent
