#include "primitives.hpp"

#include "exec/compact.hpp"
#include "exec/here.hpp"
#include "exec/segments.hpp"

namespace windrow::test {

template <class Executor>
Array<std::int32_t> positive_places(const Executor& exec, const Array<double>& numbers) {
  return compact<std::int32_t>(
      exec, numbers.size(),
      [in = numbers.data()] WINDROW_LAMBDA(std::int64_t i) { return in[i] > 0; });
}

template <class Executor>
double total_of(const Executor& exec, const Array<double>& numbers) {
  return ordered_sum<double>(
      exec, numbers.size(), [in = numbers.data()] WINDROW_LAMBDA(std::int64_t i) { return in[i]; });
}

template <class Executor>
BySegment by_segment(const Executor& exec, const Array<int>& offsets,
                     const Array<double>& numbers) {
  const Segments segments{Indices(offsets), offsets.size() - 1, numbers.size()};
  const double* const in = numbers.data();
  BySegment found;
  found.owners = {exec.device(), numbers.size(), uninitialized};
  for_each_in_segments(exec, segments,
                       [out = found.owners.data()] WINDROW_LAMBDA(
                           std::int64_t segment, std::int64_t i) { out[i] = segment; });
  found.sums =
      sum_segments<double>(exec, segments, [=] WINDROW_LAMBDA(std::int64_t i) { return in[i]; });
  found.order =
      sort_segments(exec, segments, 2, [=] WINDROW_LAMBDA(std::int64_t i) { return in[i] >= 0; });
  return found;
}

WINDROW_COMPILE(positive_places<Here>)
WINDROW_COMPILE(total_of<Here>)
WINDROW_COMPILE(by_segment<Here>)

}  // namespace windrow::test
