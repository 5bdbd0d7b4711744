#pragma once

#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "support/test_matrix.hpp"

namespace windrow::test {

/// What may be wrong with an operand.
enum class Fault { null, too_short, wrong_memory, nan };

/// The faults that are none for an operand.
struct Leeway {
  bool any_size = false;
  bool may_be_on_host = false;
  bool is_unread = false;
};

struct Setting {
  int rows = 150;
  /// Operands have no more alignment than their elements need.
  bool shifted = false;
  /// The operand with the fault, counted in the order of their making.
  int faulty = -1;
  Fault fault = Fault::null;
};

/// Makes and keeps the operands of one operation, with the same numbers on every device.
class Workbench {
 public:
  using Numbers = std::vector<double>;

  Workbench(const Device& on, const Setting& setting)
      : device(on), rows(setting.rows), setting_(setting) {}

  const Device device;
  const int rows;
  Random random{1};

  Out<double> numbers(const Numbers& values, Leeway leeway = {});
  /// Random ones, as many as `rows` by default.
  Out<double> input(Leeway leeway = {}) { return input(rows, leeway); }
  Out<double> input(int size, Leeway leeway = {}) {
    return numbers(random.vector<double>(size), leeway);
  }
  Out<double> output(Leeway leeway = {}) { return output(rows, leeway); }
  Out<double> output(int size, Leeway leeway = {});
  std::vector<Out<double>> inputs(int count);
  std::vector<Out<double>> outputs(int count);
  IndexView indices(const std::vector<int>& values, Leeway leeway = {});

  template <class Object>
  Object& keep(Object object) {  // NOLINT(performance-unnecessary-value-param): most move.
    const auto kept = std::make_shared<Object>(std::move(object));
    kept_.push_back(kept);
    return *kept;
  }

  int operands() const { return operands_; }
  /// False if the operand with the fault has leeway for it.
  bool has_fault() const { return has_fault_; }

  /// Those of all inputs and outputs, one after another.
  Numbers contents() const;
  void set_contents(const Numbers& contents);

 private:
  bool is_next_faulty(Leeway leeway);
  template <class T>
  VectorView<T> with_fault(VectorView<T> view) const;

  Setting setting_;
  int operands_ = 0;
  bool has_fault_ = false;
  std::deque<Placed<double>> numbers_;
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace windrow::test
