#pragma once

// The one map and the one reduction. A file that is compiled for each device includes
// vector/passes_here.hpp, and then calls them with its Executor. Other files call them with a
// Device, for operations that such a file has compiled.

#include "exec/executor.hpp"
#include "vector/work.hpp"

namespace windrow::vector {

// The Device's GPU must be current.

template <class Operation>
void map(const OnCpu& exec, const Work& work, const Operation& operation);
template <class Operation>
void map(const OnGpu& exec, const Work& work, const Operation& operation);

template <class Operation>
void reduce(const OnCpu& exec, const Work& work, const Operation& operation);
template <class Operation>
void reduce(const OnGpu& exec, const Work& work, const Operation& operation);

template <class Operation>
void map(const Device& device, const Work& work, const Operation& operation) {
  if (work.length == 0 || work.items == 0) return;
  dispatch(device, [&](const auto& exec) { vector::map(exec, work, operation); });
}

template <class Operation>
void reduce(const Device& device, const Work& work, const Operation& operation) {
  if (work.items == 0) return;
  dispatch(device, [&](const auto& exec) { vector::reduce(exec, work, operation); });
}

}  // namespace windrow::vector
