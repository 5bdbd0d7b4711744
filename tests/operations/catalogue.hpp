#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "operations/workbench.hpp"

namespace windrow::test {

using Invocation = std::function<void()>;

/// A public operation. One that makes or changes a matrix ends with a product, which shows it.
struct Operation {
  enum class Kind {
    queued,   ///< Once warm, it neither waits nor allocates, and so can be captured in a graph.
    waiting,  ///< It hands something to the host. Once warm, it takes no memory from its Device.
    making,   ///< It makes an object.
  };

  std::string name;
  Kind kind;
  /// Makes the operands.
  std::function<Invocation(Workbench&)> set_up;
  std::string tuning = {};
};

/// A new operation that is listed here inherits the tests of this folder.
std::vector<Operation> all_operations();

inline void PrintTo(const Operation& operation, std::ostream* out) {  // NOLINT: GoogleTest's name
  *out << operation.name;
}

/// An operation with its operands, on a Device of its own.
struct Trial {
  explicit Trial(const Operation& operation, const Setting& setting = {},
                 DeviceOptions options = {})
      : bench(test_device(with_tuning(std::move(options), operation.tuning)), setting),
        call(operation.set_up(bench)) {}

  Workbench::Numbers result() {
    call();
    return bench.contents();
  }

  Workbench bench;
  Invocation call;

 private:
  static DeviceOptions with_tuning(DeviceOptions options, const std::string& tuning) {
    options.tuning += "," + tuning;
    return options;
  }
};

}  // namespace windrow::test
