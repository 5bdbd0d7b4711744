#pragma once

// The vectors of one call, and how they may overlap.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/append.hpp"
#include "device/checks.hpp"
#include "device/device_state.hpp"

namespace windrow::vector {

/// An argument, or its entry [k][j]. An index below 0 is left out.
struct Name {
  const char* list;
  int k = -1;
  int j = -1;

  /// With no index at all, the name is in lower case.
  std::string text() const;
};

/// What an operation does with a vector.
struct Role {
  static constexpr int none = -1;
  static constexpr int all = -2;

  int item = 0;            ///< The first item to operand it.
  int coefficient = none;  ///< Which of the call's coefficients scales it.
  bool written = false;
  bool shared = false;  ///< Later items operand it too.
};

struct Operand {
  Name name;
  Role role;
  const void* data;
  std::size_t element_bytes;
};

/// Which outputs may also be inputs.
enum class Aliasing { any, first_term_only };

struct Overlaps {
  bool chained = false;
  bool in_place = false;
};

class OperandList {
 public:
  OperandList(const Device& device, const char* operation);

  /// Checks that the device can use the vector, and that it is as long as the first.
  void add(const Operand& operand, std::int64_t size, Memory memory) {
    if (operands_.empty()) length_ = size;
    append(operands_, operand);
    const bool usable = size > 0 && operand.data != nullptr && state_of(device_).can_read(memory);
    if (size != length_ || !usable) check_closely(operand, size, memory);
  }

  std::int64_t length() const { return length_; }
  std::span<const Operand> all() const { return operands_; }

  /// Refuses outputs that partly overlap another vector, and what `allowed` rules out.
  Overlaps find_overlaps(Aliasing allowed) const;
  void require_apart_from(const Argument& array, bool outputs_only) const;
  /// Whether an earlier item has replaced this input by the time it is read.
  bool is_overwritten_first(const Operand& input) const;

 private:
  void check_closely(const Operand& operand, std::int64_t size, Memory memory) const;
  Argument describe(const Operand& operand, const char* name, std::int64_t size,
                    Memory memory) const;
  bool overlaps(const Operand& operand, const void* data, std::size_t bytes) const;
  void require_same_or_apart(const Operand& a, const Operand& b) const;
  void require_first_term_only(std::span<const Operand* const> same) const;

  const Device& device_;
  const char* operation_;
  std::int64_t length_ = 0;
  std::vector<Operand>& operands_;  ///< The thread's own, so that a warm call allocates nothing.
};

}  // namespace windrow::vector
