#pragma once

#include <cstdint>

#include "core/arithmetic.hpp"

namespace windrow {

/// The first i in [0, count) for which `is_wrong(i)`, or `count`.
template <class Executor, class Predicate>
std::int64_t find_first(const Executor& exec, std::int64_t count, const Predicate& is_wrong,
                        std::int64_t cost = 1) {
  return count - exec.maximum(
                     count,
                     [=] WINDROW_LAMBDA(std::int64_t i) { return is_wrong(i) ? count - i : 0; },
                     cost);
}

}  // namespace windrow
