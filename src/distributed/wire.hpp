// Turns messages into bytes and back. A message is a number, a struct without padding, a vector,
// or a struct whose `fields()` ties together more of these.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "margent/error.hpp"

namespace margent::wire {

template <class T>
concept Composite = requires(T value) { value.fields(); };
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !Composite<T>;

template <class T>
void write(std::string& bytes, const T& value) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
  } else if constexpr (Composite<T>) {
    std::apply([&](const auto&... field) { (write(bytes, field), ...); }, value.fields());
  } else {
    write(bytes, value.size());
    if constexpr (Plain<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(value[0]));
    } else {
      for (const auto& element : value) write(bytes, element);
    }
  }
}

inline void require_whole(bool holds) {
  if (!holds) {
    throw DataError("a message cannot be read; every process needs the same version of margent");
  }
}

inline void take(std::string_view& bytes, void* to, std::size_t size) {
  require_whole(size <= bytes.size());
  if (size > 0) std::memcpy(to, bytes.data(), size);
  bytes.remove_prefix(size);
}

template <class T>
void read(std::string_view& bytes, T& value) {
  if constexpr (Plain<T>) {
    take(bytes, &value, sizeof(T));
  } else if constexpr (Composite<T>) {
    std::apply([&](auto&... field) { (read(bytes, field), ...); }, value.fields());
  } else {
    std::size_t size = 0;
    read(bytes, size);
    require_whole(size <= bytes.size());
    value.resize(size);
    if constexpr (Plain<typename T::value_type>) {
      take(bytes, value.data(), size * sizeof(value[0]));
    } else {
      for (auto& element : value) read(bytes, element);
    }
  }
}

template <class Message>
std::string encode(const Message& message) {
  std::string bytes;
  write(bytes, std::string(MARGENT_VERSION));
  write(bytes, message);
  return bytes;
}

template <class Message>
Message decode(std::string_view bytes) {
  std::string version;
  read(bytes, version);
  require_whole(version == MARGENT_VERSION);
  Message message;
  read(bytes, message);
  require_whole(bytes.empty());
  return message;
}

}  // namespace margent::wire
