#pragma once

#include <cstdint>

#include "core/fail.hpp"
#include "core/portable.hpp"
#include "device/device_state.hpp"
#include "windrow/array.hpp"

namespace windrow::krylov {

/// The workspace of a method: vectors of zeros, in one allocation.
template <class N>
class Vectors {
 public:
  Vectors(const Device& device, std::int64_t length, std::int64_t count)
      : stride_(stride_for(length)), numbers_(device, total(device, count), uninitialized) {
    // One by one, so that each thread first touches the share that it will work on.
    for (int i = 0; i < count; ++i) state_of(device).zero((*this)[i], stride_ * sizeof(N));
  }

  N* operator[](int i) { return numbers_.data() + i * stride_; }
  int count() const { return static_cast<int>(numbers_.size() / stride_); }
  std::int64_t stride() const { return stride_; }

 private:
  /// An odd number of 256 bytes, so that the vectors fall into different sets of a cache.
  static std::int64_t stride_for(std::int64_t length) {
    constexpr std::int64_t unit = 256 / sizeof(N);
    return (divide_up(length, unit) | 1) * unit;
  }

  std::int64_t total(const Device& device, std::int64_t count) const {
    std::int64_t numbers = 0;
    if (__builtin_mul_overflow(stride_, count, &numbers)) {
      fail(ErrorCode::out_of_memory, "out of memory on ", device.name(), ": asked for ", count,
           " vectors of ", stride_, " elements");
    }
    return numbers;
  }

  std::int64_t stride_;
  Array<N> numbers_;
};

}  // namespace windrow::krylov
