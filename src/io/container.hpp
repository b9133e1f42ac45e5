// The envelope of a model file: a JSON description, the arrays that it points to, and a checksum.
// docs/model-file.md gives the layout.
#pragma once

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.hpp"
#include "margent/files.hpp"

namespace margent {

static_assert(std::endian::native == std::endian::little,
              "arrays are stored as they are in memory");

template <class T, class = void>
struct JsonConversion : nlohmann::adl_serializer<T> {};

/// nlohmann-json would cast any number to an integer, which is undefined for a large one.
template <std::integral T>
  requires(!std::same_as<T, bool>)
struct JsonConversion<T> : nlohmann::adl_serializer<T> {
  template <class Value>
  static void from_json(const Value& json, T& value) {
    if (json.is_number_float()) {
      throw DataError("the model has another number in place of a whole one");
    }
    nlohmann::adl_serializer<T>::from_json(json, value);
  }
};

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, double, std::allocator, JsonConversion>;

template <class T>
std::string element_name() {
  const char whole = std::is_signed_v<T> ? 'i' : 'u';
  return message(std::is_floating_point_v<T> ? 'f' : whole, 8 * sizeof(T));
}

inline std::string text_of(const Json& description) {
  return description.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// These four neither allocate nor throw.

std::size_t container_size(std::string_view description, std::size_t arrays_size);
/// `out` has the container's whole size. Returns where the arrays go.
char* begin_container(std::span<char> out, std::string_view description);
void seal_container(std::span<char> out);

struct Contents {
  const char* damage = nullptr;
  std::uint64_t newer_version = 0;
  std::string_view description = {};  ///< Empty after either of those.
  std::string_view arrays = {};
};
Contents open_container(std::string_view bytes);

class ContainerWriter {
 public:
  /// Returns what the description should hold in the array's place. The array must stay alive
  /// until `finish`.
  template <class Array>
  Json add(const Array& array) {
    const auto bytes = std::as_bytes(std::span(array));
    arrays_.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    size_ += bytes.size();
    return {{"type", element_name<typename Array::value_type>()},
            {"at", size_ - bytes.size()},
            {"count", array.size()}};
  }

  [[nodiscard]] std::string finish(const Json& description) const;

 private:
  std::vector<std::string_view> arrays_;
  std::size_t size_ = 0;
};

class ContainerReader {
 public:
  /// Throws `DataError` unless the envelope is whole and of a known version.
  explicit ContainerReader(std::string_view bytes);

  [[nodiscard]] const Json& description() const { return description_; }
  [[nodiscard]] std::string_view arrays() const { return arrays_; }

  template <class T>
  std::vector<T> array(const Json& reference) {
    const auto at = reference.at("at").get<std::size_t>();
    const auto count = reference.at("count").get<std::size_t>();
    // Counting the bytes taken also stops many references to one array from multiplying it.
    if (reference.at("type") != element_name<T>() || at > arrays_.size() ||
        count > std::min(arrays_.size() - at, arrays_.size() - taken_) / sizeof(T)) {
      throw DataError("the model is not valid: an array has the wrong type or place");
    }
    std::vector<T> array(count);
    if (count > 0) std::memcpy(array.data(), arrays_.data() + at, count * sizeof(T));
    taken_ += count * sizeof(T);
    return array;
  }

 private:
  Json description_;
  std::string_view arrays_;
  std::size_t taken_ = 0;
};

/// Runs `read`, and turns what it finds wrong with a description into a `DataError`.
template <class Read>
auto read_description(Read read) {
  try {
    return read();
  } catch (const Json::exception& error) {
    throw DataError(message("the model is not valid: ", error.what()));
  } catch (const OptionError& error) {
    throw DataError(message("the model is not valid: ", error.what()));
  }
}

/// Runs `parse` on the file's bytes, and names the file in any `DataError`.
template <class Parse>
auto parse_file(const std::filesystem::path& path, Parse parse) {
  try {
    return parse(read_file(path));
  } catch (const DataError& error) {
    throw DataError(message(path.string(), ": ", error.what()));
  }
}

}  // namespace margent
