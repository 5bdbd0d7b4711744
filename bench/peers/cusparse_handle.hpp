#pragma once

// The older BSR call is timed too, in case it is the faster, and csrilu02 has no successor.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>
#include <fmt/format.h>

#include <memory>
#include <stdexcept>

namespace windrow::bench {

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw std::runtime_error(fmt::format("cuSPARSE failed: {}", cusparseGetErrorString(status)));
  }
}

/// Calls `create(&handle, arguments...)`, and ties the handle to its destroyer.
template <class Handle, class Destroy, class... Parameters, class... Arguments>
std::shared_ptr<Handle> make(cusparseStatus_t (*create)(Handle**, Parameters...), Destroy destroy,
                             Arguments... arguments) {
  Handle* handle = nullptr;
  check(create(&handle, arguments...));
  return {handle, destroy};
}

}  // namespace windrow::bench
