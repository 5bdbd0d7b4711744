#include "gpu/primitives.hpp"

#include <algorithm>
#include <utility>

#include "gpu/vendor.hpp"

#if WINDROW_HIP
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_scan.hpp>
#else
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#endif

namespace windrow::gpu {
namespace {

/// Both libraries are called twice: to learn how much workspace they need, and to work.
template <class Call>
void run_with_workspace(const Device& device, const char* action, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  Array<std::byte> workspace(device, std::max<std::int64_t>(bytes, 1), uninitialized);
  check(call(workspace.data(), bytes), action);
}

}  // namespace

void exclusive_scan(const Device& device, Array<std::int64_t>& values) {
  if (values.size() == 0) return;
  const NativeStream stream = native(device.stream());
  run_with_workspace(device, "scan", [&](void* workspace, std::size_t& bytes) {
#if WINDROW_HIP
    return rocprim::exclusive_scan(workspace, bytes, values.data(), values.data(), std::int64_t{0},
                                   values.size(), rocprim::plus<std::int64_t>(), stream);
#else
    return cub::DeviceScan::ExclusiveSum(workspace, bytes, values.data(), values.size(), stream);
#endif
  });
}

void sort_by_key(const Device& device, Array<std::uint64_t>& keys, Array<std::int64_t>& payload,
                 int bits) {
  const std::int64_t count = keys.size();
  if (count < 2 || bits == 0) return;
  const NativeStream stream = native(device.stream());
  Array<std::uint64_t> other_keys(device, count, uninitialized);
  Array<std::int64_t> other_payload(device, count, uninitialized);
  bool moved = false;
  run_with_workspace(device, "sort", [&](void* workspace, std::size_t& bytes) {
#if WINDROW_HIP
    rocprim::double_buffer<std::uint64_t> key_pair(keys.data(), other_keys.data());
    rocprim::double_buffer<std::int64_t> payload_pair(payload.data(), other_payload.data());
    const Status status =
        rocprim::radix_sort_pairs(workspace, bytes, key_pair, payload_pair, count, 0, bits, stream);
    moved = key_pair.current() != keys.data();
#else
    cub::DoubleBuffer<std::uint64_t> key_pair(keys.data(), other_keys.data());
    cub::DoubleBuffer<std::int64_t> payload_pair(payload.data(), other_payload.data());
    const Status status = cub::DeviceRadixSort::SortPairs(workspace, bytes, key_pair, payload_pair,
                                                          count, 0, bits, stream);
    moved = key_pair.Current() != keys.data();
#endif
    return status;
  });
  if (moved) {
    std::swap(keys, other_keys);
    std::swap(payload, other_payload);
  }
}

}  // namespace windrow::gpu
