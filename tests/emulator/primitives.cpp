// Stands in for the vendors' scans and sorts with the CPU's, since emulated memory is host memory.

#include "gpu/primitives.hpp"

#include "exec/cpu_executor.hpp"

namespace windrow::gpu {

void exclusive_scan(const Device& /*device*/, Array<std::int64_t>& values) {
  const Device host = Device::cpu(1);
  OnCpu(host).exclusive_scan(values);
}

void sort_by_key(const Device& /*device*/, Array<std::uint64_t>& keys, Array<std::int64_t>& payload,
                 int bits) {
  const Device host = Device::cpu(1);
  Array<std::uint64_t> host_keys(host, host_view(keys.data(), keys.size()));
  Array<std::int64_t> host_payload(host, host_view(payload.data(), payload.size()));
  OnCpu(host).sort_by_key(host_keys, host_payload, bits);
  keys.copy_from(host_keys);
  payload.copy_from(host_payload);
}

}  // namespace windrow::gpu
