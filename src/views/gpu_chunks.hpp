#pragma once

#include <cstdint>

#include "core/several.hpp"
#include "gpu/kernel.hpp"

namespace windrow {

/// The way to read X for one of its chunks, as WholeX is for one vector.
template <class N, int size>
class ChunksOfX {
  using Load = Chunk<N, 16 / sizeof(N)>;

 public:
  using Number = Chunk<N, size>;
  static constexpr bool is_aligned = true;

  WINDROW_ON_GPU ChunksOfX(const Dense<const N>& X, unsigned chunk)
      : first_(reinterpret_cast<const Load*>(X.first + chunk * size)),
        stride_(X.down / Load::size) {}

  WINDROW_ON_GPU Number at(std::uint32_t row) const {
    struct {
      Load part[size / Load::size];
    } loads;
    const Load* next = first_ + row * stride_;
    WINDROW_UNROLL
    for (Load& part : loads.part) part = gpu::load_cached(next++);
    return same_bits<Number>(loads);
  }

 private:
  const Load* first_;
  std::int64_t stride_;
};

}  // namespace windrow
