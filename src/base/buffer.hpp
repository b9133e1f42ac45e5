// Working memory for the hot loops: aligned, uninitialised, and kept between uses.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace margent {

/// Memory that starts on a cache line. Release it with `std::free`.
void* allocate_aligned(std::size_t bytes);

/// Asks the system to back this memory with huge pages. Touching fresh memory in 4 KiB pages
/// costs more than filling it with kernel values.
void prefer_huge_pages(void* start, std::size_t bytes);

/// An empty vector with room for `count` elements, in huge pages.
template <class T>
std::vector<T> roomy_vector(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(T));
  return values;
}

/// That many zeros, in huge pages.
inline std::vector<double> large_vector(std::size_t count) {
  std::vector<double> values = roomy_vector<double>(count);
  values.resize(count);
  return values;
}

template <class T>
class Buffer {
 public:
  /// Makes room for `count` elements. What the buffer held is lost if it has to grow.
  T* reserve(std::size_t count) {
    if (count > capacity_ || !data_) {
      const std::size_t capacity = std::max(count, capacity_ + capacity_ / 2);
      data_.reset();
      data_.reset(static_cast<T*>(allocate_aligned(capacity * sizeof(T))));
      capacity_ = capacity;
    }
    return data_.get();
  }

  [[nodiscard]] T* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };
  std::unique_ptr<T, Free> data_;
  std::size_t capacity_ = 0;
};

}  // namespace margent
