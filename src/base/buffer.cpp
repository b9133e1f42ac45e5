#include "base/buffer.hpp"

#include <sys/mman.h>

#include <new>

#include "base/index.hpp"

namespace margent {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20U;

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  // From a quarter of a huge page on, clearing a whole one is cheaper than the small faults.
  const std::size_t alignment = bytes >= huge_page / 4 ? huge_page : cache_line;
  const std::size_t size = round_up(std::max(bytes, cache_line), alignment);
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  prefer_huge_pages(memory, size);
  return memory;
}

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE) && !defined(__EMSCRIPTEN__)
  if (std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace margent
