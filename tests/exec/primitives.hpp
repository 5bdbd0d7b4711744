#pragma once

// Calls of the set-up primitives on plain arrays. Their source is compiled for each device.

#include <cstdint>

#include "exec/executor.hpp"

namespace windrow::test {

template <class Executor>
Array<std::int32_t> positive_places(const Executor& exec, const Array<double>& numbers);

template <class Executor>
double total_of(const Executor& exec, const Array<double>& numbers);

template <class Executor>
Array<std::int64_t> owners_of(const Executor& exec, const Array<int>& offsets, std::int64_t count);

}  // namespace windrow::test
