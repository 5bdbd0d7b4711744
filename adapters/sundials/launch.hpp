#pragma once

// What the library does around its own kernels, for those of kernels.hpp.

#include <cmath>
#include <cstdint>
#include <initializer_list>

#include "device/call.hpp"
#include "device/numerics.hpp"
#include "kernels.hpp"
#include "operands.hpp"
#include "vector/passes.hpp"
#include "vector/results.hpp"

namespace windrow::nvector {

/// A vector, under the name that SUNDIALS's manual gives it.
struct Named {
  const char* name = nullptr;
  VectorView<Real> vector = {};
};

/// The scope of one kernel, which reads `inputs` and may write `output`. All are equally long.
class Launch {
 public:
  Launch(const Device& device, const char* name, std::initializer_list<Named> inputs,
         const Named& output = {})
      : device_(device), call_(device, name), name_(name), output_(output) {
    work_.length = inputs.begin()->vector.size();
    work_.vectors_per_item = static_cast<int>(inputs.size()) + (output.name != nullptr ? 1 : 0);
    for (const Named& input : inputs) {
      work_.in_place |= input.vector.data() == output.vector.data();
      require_same_or_apart(input.vector, output.vector);
      check_numerics(input);
    }
    call_.flops = work_.length;
    call_.bytes_moved = work_.length * work_.vectors_per_item * std::int64_t{sizeof(Real)};
  }

  template <class Operation>
  void map(const Operation& operation) const {
    vector::map(device_, work_, operation);
    check_numerics(output_);
  }

  template <class Operation>
  void reduce(Operation operation, VectorView<Real> result) const {
    vector::deliver(device_, result, [&](Real* target) {
      operation.result = target;
      vector::reduce(device_, work_, operation);
    });
    check_numerics(output_);
    if (checks_numerics(device_) && !std::isfinite(*result.data())) {
      fail_not_finite(name_, "the result", *result.data());
    }
  }

 private:
  void check_numerics(const Named& operand) const {
    if (operand.name == nullptr || !checks_numerics(device_)) return;
    require_finite(device_, name_, operand.name, operand.vector.data(), work_.length);
  }

  const Device& device_;
  Call call_;
  const char* name_;
  Named output_;
  vector::Work work_;
};

}  // namespace windrow::nvector
