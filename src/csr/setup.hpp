#pragma once

#include "csr/given_pattern.hpp"
#include "exec/executor.hpp"

namespace windrow::sparse {

/// Throws at the first offset or index that is wrong. The device can read them.
template <class Executor>
void check_indices(const Executor& exec, const GivenPattern& given);

/// The same for any Device.
void require_valid(const Device& device, const GivenPattern& given);

}  // namespace windrow::sparse
