#pragma once

#include <cstdint>
#include <new>
#include <vector>

#include "csr/sorted_csr.hpp"
#include "device/numerics.hpp"

namespace windrow::factor {

/// A device's array where the host can read it, or the other way round. A CPU copies nothing.
template <class V>
class Shuttled {
 public:
  Shuttled(const Device& device, const std::vector<V>& host) : data_(host.data()) {
    if (!state_of(device).is_gpu()) return;
    on_device_ = {device, host};
    data_ = on_device_.data();
  }

  Shuttled(const Device& device, const V* own, std::int64_t count) : data_(own) {
    if (!state_of(device).is_gpu()) return;
    on_host_ = fetch_numbers(device, own, count);
    data_ = on_host_.data();
  }

  const V* data() const { return data_; }

 private:
  const V* data_;
  Array<V> on_device_;
  std::vector<V> on_host_;
};

/// Returns `job(A)`, for A on the host. A lack of memory there becomes an Error.
template <class W, class Job>
auto on_host(const Device& device, const sparse::CsrRows<W>& A, const Job& job) try {
  const Shuttled offsets(device, A.offsets, A.rows + 1);
  const Shuttled columns(device, A.columns, A.entries);
  const Shuttled<W> values(device, A.values, A.entries);
  return job(
      sparse::CsrRows<const W>{{A.rows, A.entries, offsets.data(), columns.data()}, values.data()});
} catch (const std::bad_alloc&) {
  fail(ErrorCode::out_of_memory,
       "ilu: out of host memory for the factors; raise drop_tolerance or lower max_fill");
}

}  // namespace windrow::factor
