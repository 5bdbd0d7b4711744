#pragma once

#include <cstdint>

#include "cpu/streaming.hpp"
#include "device/device_state.hpp"
#include "views/packed/problems.hpp"

namespace windrow::packed {

/// Vectors of n numbers in the Device's scratch memory: a copy of x, and then sums.
template <class N>
class Workspace {
 public:
  static int vectors_for(int sums) { return 1 + sums; }

  /// Panels count their rows from the shortest column, so that end of each vector is aligned.
  Workspace(const Device& device, const Problems<N>& problems, int vectors)
      : stride_(divide_up<std::int64_t>(problems.n, per_line) * per_line),
        first_(state_of(device).scratch<N>(vectors * stride_) +
               (problems.upper ? 0 : stride_ - problems.n)) {}

  N* x() const { return first_; }
  N* sums(int index) const { return first_ + (1 + index) * stride_; }

  /// What is left after some vectors, for another thread.
  Workspace after(int vectors) const {
    Workspace rest = *this;
    rest.first_ += vectors * stride_;
    return rest;
  }

 private:
  static constexpr int per_line = cpu::cache_line / sizeof(N);

  std::int64_t stride_;
  N* first_;
};

}  // namespace windrow::packed
