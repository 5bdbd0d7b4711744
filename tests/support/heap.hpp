#pragma once

// The books of the operator new that heap.cpp gives a program, which can be told to fail.

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace windrow::test {

inline std::atomic<std::int64_t> allocations = 0;
inline std::atomic<std::int64_t> live_blocks = 0;
inline std::atomic<std::int64_t> failing_allocation = -1;
inline std::atomic<std::size_t> refused_bytes = 0;

/// Refuses allocation `failing` of `call`, counted from 0. Returns whether it made that many.
template <class Call>
bool refuse_allocation(std::int64_t failing, const Call& call) {
  failing_allocation = allocations + failing;
  call();
  return failing_allocation.exchange(-1) < allocations;
}

}  // namespace windrow::test
