#include "allocations.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<std::size_t> count = 0;
std::atomic<std::size_t> bytes = 0;

// posix_memalign is the one way to the heap that the library does not use. A sanitizer still sees
// it, and `free` takes what it returns.
void* allocate(std::size_t alignment, std::size_t size) noexcept {
  ++count;
  bytes += size;
  void* memory = nullptr;
  const int error = posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)),
                                   std::max<std::size_t>(size, 1));
  return error == 0 ? memory : nullptr;
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

std::size_t margent::test::allocations() { return count; }
std::size_t margent::test::allocated_bytes() { return bytes; }

extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocate(alignment, size);
}

// The standard library's other forms call these. A sanitizer's do not, and pair up by themselves.
void* operator new(std::size_t size) { return or_throw(allocate(1, size)); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(1, size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return or_throw(allocate(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
