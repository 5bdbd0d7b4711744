#pragma once

#include <concepts>
#include <cstdint>

#include "core/portable.hpp"

namespace windrow {

/// Several vectors, as kernels take them.
template <class N>
struct Dense {
  N* first;
  std::int64_t down;
  std::int64_t across;
  /// If not null, it says how far each column starts from `first`, and `across` is 0.
  const std::int64_t* starts = nullptr;

  WINDROW_INLINE std::int64_t place(std::int64_t row, std::int64_t column) const {
    return row * down + (starts != nullptr ? starts[column] : column * across);
  }
  WINDROW_INLINE N& operator()(std::int64_t row, std::int64_t column) const {
    return first[place(row, column)];
  }
  template <std::same_as<const N> Constant>
  operator Dense<Constant>() const {
    return {first, down, across, starts};
  }
};

}  // namespace windrow
