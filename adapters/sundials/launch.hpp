#pragma once

// What the library does around its own kernels, for those of kernels.hpp.

#include <cstdint>
#include <functional>
#include <initializer_list>

#include "core/call.hpp"
#include "core/numerics.hpp"
#include "kernels.hpp"
#include "vector/backend.hpp"
#include "vector/results.hpp"

namespace windrow::nvector {

/// The scope of one kernel, which reads `inputs` and may write `output`. All are equally long.
class Launch {
 public:
  Launch(const Device& device, const char* name, std::initializer_list<VectorView<Real>> inputs,
         const Real* output = nullptr)
      : device_(device), call_(device, name) {
    work_.length = inputs.begin()->size();
    work_.vectors_per_item = static_cast<int>(inputs.size()) + (output != nullptr ? 1 : 0);
    for (const VectorView<Real>& input : inputs) {
      work_.in_place |= input.data() == output;
      if (output != nullptr) require_same_or_apart(input.data(), output);
      if (checks_numerics(device))
        require_finite(device, name, "input", input.data(), work_.length);
    }
    call_.flops = work_.length;
    call_.bytes_moved = work_.length * work_.vectors_per_item * std::int64_t{sizeof(Real)};
  }

  template <class Operation>
  void map(const Operation& operation) const {
    vector::map(device_, work_, operation);
  }

  template <class Operation>
  void reduce(Operation operation, VectorView<Real> result) const {
    vector::deliver(device_, result, [&](Real* target) {
      operation.result = target;
      vector::reduce(device_, work_, operation);
    });
  }

 private:
  void require_same_or_apart(const Real* a, const Real* b) const {
    const std::less<> before;
    if (a != b && before(a, b + work_.length) && before(b, a + work_.length)) {
      fail(ErrorCode::invalid_argument, "the output partly overlaps an input");
    }
  }

  const Device& device_;
  Call call_;
  vector::Work work_;
};

}  // namespace windrow::nvector
