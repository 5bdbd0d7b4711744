// What the public headers throw.

#include "core/fail.hpp"
#include "windrow/array.hpp"

namespace windrow::detail {

void throw_out_of_host_memory(std::size_t bytes) {
  fail(ErrorCode::out_of_memory, "out of host memory: asked for ", bytes, " bytes");
}

void throw_outside(std::int64_t first, std::int64_t count, std::int64_t size) {
  fail(ErrorCode::invalid_argument, "a vector of ", size, " elements does not have ", count,
       " from index ", first);
}

}  // namespace windrow::detail
