#pragma once

#include <cstdint>

#include "core/portable.hpp"
#include "windrow/array.hpp"

namespace windrow {

/// Element i is the sum of `term` before i; there are `count` + 1.
template <class Executor, class Term>
Array<std::int64_t> running_sums(const Executor& exec, std::int64_t count, const Term& term) {
  Array<std::int64_t> sums(exec.device(), count + 1, uninitialized);
  exec.for_each(count + 1, [=, out = sums.data()] WINDROW_LAMBDA(std::int64_t i) {
    out[i] = i < count ? term(i) : 0;
  });
  exec.exclusive_scan(sums);
  return sums;
}

}  // namespace windrow
