// Moves a learner's state to or from bytes, with no allocation. Each class lists its state once, in
// a method `transfer`, which serves both directions.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace margent {

class Archive {
 public:
  /// Only counts the bytes.
  Archive() = default;
  /// `out` must have room for all of them.
  static Archive writing_to(char* out) {
    Archive archive;
    archive.out_ = out;
    return archive;
  }
  /// NaN is refused, unless the bytes are the learner's `own`, which must always go back.
  static Archive reading(std::string_view bytes, bool own = false) {
    Archive archive;
    archive.in_ = bytes;
    archive.own_ = own;
    return archive;
  }

  [[nodiscard]] bool is_reading() const { return in_.has_value(); }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t unread() const { return in_ ? in_->size() - position_ : SIZE_MAX; }

  /// Once a reading has failed, nothing more is read.
  [[nodiscard]] bool ok() const { return ok_; }
  bool require(bool holds) { return ok_ = ok_ && (holds || !in_); }

  template <class T>
  void array(std::span<T> values) {
    static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>);
    if (values.empty() || !require(values.size_bytes() <= unread())) return;
    if (in_) std::memcpy(values.data(), in_->data() + position_, values.size_bytes());
    if (out_ != nullptr) std::memcpy(out_ + position_, values.data(), values.size_bytes());
    position_ += values.size_bytes();
    if constexpr (std::is_floating_point_v<T>) {
      require(!in_ || own_ || std::ranges::none_of(values, [](T v) { return std::isnan(v); }));
    }
  }

  template <class T>
  void array(std::vector<T>& values) {
    array(std::span(values));
  }

  template <class... Values>
  void operator()(Values&... values) {
    (one(values), ...);
  }

  /// A count, enumerator or flag from 0 to `most`.
  template <class T>
  void bounded(T& value, std::uint64_t most) {
    auto number = static_cast<std::uint64_t>(value);
    one(number);
    if (require(number <= most)) value = static_cast<T>(number);
  }

  /// A list takes the room of `capacity` elements, so that a learner's saves all have one size.
  template <class T>
  void list(std::vector<T>& values, std::size_t capacity) {
    std::size_t size = values.size();
    bounded(size, capacity);
    values.resize(size);
    array(values);
    pad((capacity - size) * sizeof(T));
  }

  /// A list of numbers below `limit`.
  template <class T>
  void list(std::vector<T>& values, std::size_t capacity, std::size_t limit) {
    list(values, capacity);
    require(std::ranges::all_of(values, [&](T value) { return value < limit; }));
    if (!ok_) values.clear();
  }

  void pad(std::size_t bytes) {
    if (!require(bytes <= unread())) return;
    if (out_ != nullptr) std::memset(out_ + position_, 0, bytes);
    position_ += bytes;
  }

 private:
  template <class T>
  void one(T& value) {
    array(std::span(&value, 1));
  }
  void one(bool& value) { bounded(value, 1); }
  template <class T>
  void one(std::optional<T>& value) {
    bool present = value.has_value();
    T content = value.value_or(T{});
    (*this)(present, content);
    value = present ? std::optional(content) : std::nullopt;
  }

  std::optional<std::string_view> in_;
  char* out_ = nullptr;
  std::size_t position_ = 0;
  bool own_ = false;
  bool ok_ = true;
};

}  // namespace margent
