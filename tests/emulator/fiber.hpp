#pragma once

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstddef>
#include <memory>
#include <utility>

#include <sanitizer/common_interface_defs.h>

namespace windrow::emulator {

/// Calls one function over and over on a stack of its own, and tells AddressSanitizer of each
/// switch. It is never destroyed, since unwinding it would be a switch that the sanitizer is not
/// told of.
class Fiber {
 public:
  explicit Fiber(void (*function)()) : stack_(Stacks(stack_bytes).allocate()) {
    const boost::context::preallocated place(stack_.sp, stack_.size, stack_);
    self_ = {std::allocator_arg, place, Stacks(stack_bytes),
             [this, function](boost::context::fiber&& caller) -> boost::context::fiber {
               caller_ = std::move(caller);
               __sanitizer_finish_switch_fiber(nullptr, &caller_bottom_, &caller_bytes_);
               while (true) {
                 function();
                 yield();
               }
             }};
  }
  ~Fiber() = delete;

  /// Runs the fiber until it yields or its function returns.
  void resume() {
    void* saved = nullptr;
    __sanitizer_start_switch_fiber(&saved, static_cast<char*>(stack_.sp) - stack_.size,
                                   stack_.size);
    self_ = std::move(self_).resume();
    __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
  }

  void yield() {
    void* saved = nullptr;
    __sanitizer_start_switch_fiber(&saved, caller_bottom_, caller_bytes_);
    caller_ = std::move(caller_).resume();
    __sanitizer_finish_switch_fiber(saved, &caller_bottom_, &caller_bytes_);
  }

 private:
  using Stacks = boost::context::protected_fixedsize_stack;
  static constexpr std::size_t stack_bytes = 128 << 10;

  boost::context::stack_context stack_;
  boost::context::fiber self_;
  boost::context::fiber caller_;
  const void* caller_bottom_ = nullptr;
  std::size_t caller_bytes_ = 0;
};

}  // namespace windrow::emulator
