#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <mutex>

#include "content.hpp"
#include "failure.hpp"

namespace windrow::nvector {

/// The vectors of one call. One of them, the leader, gives it its length and its Device, which the
/// call has to itself.
class Operands {
 public:
  explicit Operands(N_Vector leader);

  const Device& device() const { return *device_; }

  /// The array of a vector on the leader's processor. If it has another stream, this waits for
  /// that. It may be longer than the leader: IDAS lends a state vector to its quadratures.
  VectorView<Real> operator()(N_Vector v) {
    const SerialContent& content = content_of(v);
    const BoundContent* const bound = bound_content_of(v);
    const bool on_gpu = bound != nullptr && bound->on_gpu;
    if (on_gpu || on_gpu_) join_gpu_of(v);
    Real* const data = on_gpu ? bound->gpu_data : content.data;
    if (content.length < length_ || (data == nullptr && length_ > 0)) refuse(content.length);
    return {data, length_, on_gpu ? Memory::device : Memory::host};
  }

  /// The same for a vector of any length.
  void join(N_Vector v) {
    if (gpu_content_of(v) != nullptr || on_gpu_) join_gpu_of(v);
  }

  /// Keeps later work on those other streams from overtaking this call.
  void finish() const {
    if (crosses_streams_) device_->synchronize();
  }

 private:
  void join_gpu_of(N_Vector v);
  [[noreturn]] void refuse(std::int64_t length) const;

  std::int64_t length_;
  const Device* device_;
  std::unique_lock<std::mutex> lock_;
  bool on_gpu_ = false;
  bool crosses_streams_ = false;
};

void require_same_or_apart(VectorView<Real> input, VectorView<Real> output);

/// Runs `job(operands)` as the C function `function`, and returns 0 or `failed`. Inlined, it
/// would slow the short cut that comes before it.
template <class Job>
[[gnu::noinline]] int run(const char* function, N_Vector leader, const Job& job) noexcept {
  return status_of(function, [&] {
    Operands operands(leader);
    job(operands);
    operands.finish();
  });
}

/// The same for `job(operands, results)`. A failure makes every result NaN.
template <class Job>
int run_into(const char* function, N_Vector leader, Real* results, int count,
             const Job& job) noexcept {
  const int status =
      run(function, leader, [&](Operands& operands) { job(operands, host_view(results, count)); });
  if (status != 0 && results != nullptr) {
    std::fill_n(results, count, std::numeric_limits<Real>::quiet_NaN());
  }
  return status;
}

template <class Job>
Real run_for_number(const char* function, N_Vector leader, const Job& job) noexcept {
  Real result = 0;
  run_into(function, leader, &result, 1, job);
  return result;
}

}  // namespace windrow::nvector
