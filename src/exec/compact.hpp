#pragma once

#include <cstdint>

#include "device/fetch_index.hpp"
#include "exec/running_sums.hpp"

namespace windrow {

/// The i in [0, count) for which `keeps(i)`, in ascending order.
template <class Index, class Executor, class Predicate>
Array<Index> compact(const Executor& exec, std::int64_t count, const Predicate& keeps) {
  const Array<std::int64_t> kept_before = running_sums(exec, count, keeps);
  Array<Index> kept(exec.device(), fetch(exec.device(), kept_before, count), uninitialized);
  exec.for_each(count,
                [before = kept_before.data(), out = kept.data()] WINDROW_LAMBDA(std::int64_t i) {
                  if (before[i + 1] > before[i]) out[before[i]] = static_cast<Index>(i);
                });
  return kept;
}

}  // namespace windrow
