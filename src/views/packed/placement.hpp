#pragma once

// Checks of where the caller has put an operand of a batch.

#include <cstdint>

#include "device/checks.hpp"
#include "windrow/packed_view.hpp"

namespace windrow::packed {

/// `count` problems of `length` elements each.
class Placement {
 public:
  template <class T>
  Placement(const char* operation, const char* name, const BatchView<T>& view, std::int64_t count,
            std::int64_t length)
      : array_(argument(operation, name, view.array)),
        pointers_(argument(operation, name, view.pointers)),
        count_(count),
        length_(length),
        stride_(view.stride),
        offset_(view.offset),
        increment_(view.increment) {}

  /// From where a problem starts to its element 0.
  std::int64_t offset_of_first() const;

  /// Holds even for an operand that is never read.
  void require_valid_spacing() const;
  /// It has room for every problem, where `device` can read it. The checks below come after this.
  void require_on(const Device& device) const;

  // The host cannot follow a GPU's pointers, and follows a CPU's only within each problem.
  void require_distinct_elements() const;
  void require_apart_from(const Argument& other) const;
  void require_apart_from(const Placement& other, const Device& device) const;

 private:
  struct Lattice;

  bool has_pointers() const { return pointers_.data != nullptr || pointers_.size != 0; }
  Lattice all_problems() const;
  Lattice one_problem(std::int64_t problem) const;
  void require_apart(const Lattice& own, const Lattice& other, const char* other_name) const;

  Argument array_;
  Argument pointers_;
  std::int64_t count_;
  std::int64_t length_;
  std::int64_t stride_;
  std::int64_t offset_;
  std::int64_t increment_;
};

}  // namespace windrow::packed
