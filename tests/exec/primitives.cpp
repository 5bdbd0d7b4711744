#include "primitives.hpp"

#include "exec/compact.hpp"
#include "exec/here.hpp"
#include "exec/ordered_sum.hpp"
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
Array<std::int64_t> owners_of(const Executor& exec, const Array<int>& offsets, std::int64_t count) {
  Array<std::int64_t> owners(exec.device(), count, uninitialized);
  for_each_in_segments(exec, Segments{Indices(offsets), offsets.size() - 1, count},
                       [out = owners.data()] WINDROW_LAMBDA(std::int64_t segment, std::int64_t i) {
                         out[i] = segment;
                       });
  return owners;
}

WINDROW_COMPILE(positive_places<Here>)
WINDROW_COMPILE(total_of<Here>)
WINDROW_COMPILE(owners_of<Here>)

}  // namespace windrow::test
