// Counts a program's allocations. Linking this replaces the global allocation functions.
#pragma once

#include <cstddef>

namespace margent::test {

/// How many there have been so far, on any thread.
std::size_t allocations();

/// The bytes that they have asked for.
std::size_t allocated_bytes();

template <class Work>
std::size_t allocations_in(Work work) {
  const std::size_t before = allocations();
  work();
  return allocations() - before;
}

}  // namespace margent::test
