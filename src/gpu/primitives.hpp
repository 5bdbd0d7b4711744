#pragma once

// Scans and sorts from the vendor's library.

#include <cstdint>

#include "windrow/array.hpp"

namespace windrow::gpu {

void exclusive_scan(const Device& device, Array<std::int64_t>& values);

/// Sorts stably by the low `bits` bits of the keys, and moves the payload along.
void sort_by_key(const Device& device, Array<std::uint64_t>& keys, Array<std::int64_t>& payload,
                 int bits);

}  // namespace windrow::gpu
