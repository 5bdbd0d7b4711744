#pragma once

// Calls of the set-up primitives on plain arrays. Their source is compiled for each device.

#include <cstdint>

#include "exec/executor.hpp"

namespace windrow::test {

template <class Executor>
Array<std::int32_t> positive_places(const Executor& exec, const Array<double>& numbers);

template <class Executor>
double total_of(const Executor& exec, const Array<double>& numbers);

struct BySegment {
  Array<std::int64_t> owners;
  Array<double> sums;
  Array<std::int64_t> order;  ///< With the negative numbers of each segment first.
};

template <class Executor>
BySegment by_segment(const Executor& exec, const Array<int>& offsets, const Array<double>& numbers);

}  // namespace windrow::test
