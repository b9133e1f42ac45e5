// Something that is made on its first use, by whichever thread comes first.
#pragma once

#include <mutex>
#include <optional>
#include <utility>

namespace margent {

template <class T>
class Lazy {
 public:
  template <class... Arguments>
  const T& get(Arguments&&... arguments) const {
    const std::lock_guard lock(mutex_);
    if (!value_) value_.emplace(std::forward<Arguments>(arguments)...);
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace margent
