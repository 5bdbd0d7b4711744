#include "csr/setup.hpp"
#include "csr/staged.hpp"
#include "device/call.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow {

void sparse::require_valid(const Device& device, const GivenPattern& given) {
  dispatch(device, [&](const auto& exec) { check_indices(exec, given); });
}

namespace {

void validate_pattern(const Device& device, const sparse::GivenPattern& given) {
  const Call call(device, "validate");
  state_of(device).require_not_capturing("validate a matrix");
  sparse::require_valid(device, *sparse::StagedPattern(device, given));
}

}  // namespace

template <Value T>
void validate(const Device& device, const CsrView<T>& A) {
  validate_pattern(device, sparse::checked_pattern("validate", device, A));
}

template <Value T>
void validate(const Device& device, const CooView<T>& A) {
  validate_pattern(device, sparse::checked_pattern("validate", device, A));
}

template <Value T>
void validate(const Device& device, const BsrView<T>& A) {
  validate_pattern(device, sparse::checked_pattern("validate", device, A));
}

#define WINDROW_INSTANTIATE(T)                              \
  template void validate(const Device&, const BsrView<T>&); \
  template void validate(const Device&, const CsrView<T>&); \
  template void validate(const Device&, const CooView<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
