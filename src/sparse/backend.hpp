#pragma once

// What a device does for a Matrix. Arguments are checked, and on the device, before they come here.

#include <cstdint>

#include "core/dispatch.hpp"
#include "core/epilogue.hpp"
#include "sparse/given_pattern.hpp"
#include "sparse/input_map.hpp"
#include "sparse/layout.hpp"

namespace windrow::sparse {

struct TransposedLayout {
  Layout layout;
  IndexArray source_slots;  ///< Where each slot's value is in the first layout.
};

class PatternBackend {
 public:
  virtual void check(const Device& device, const GivenPattern& given) const = 0;
  virtual Layout analyse(const Device& device, const GivenPattern& given, InputMap& map) const = 0;
  virtual TransposedLayout transpose(const Device& device, const Layout& layout) const = 0;
  virtual void extract(const Device& device, const Layout& layout, IndexWriter offsets,
                       std::int32_t* columns) const = 0;

 protected:
  ~PatternBackend() = default;
};

template <class N>
class ValueBackend {
 public:
  virtual void store(const Device& device, const Layout& layout, const InputMap& map,
                     const N* given, N* slots) const = 0;
  virtual void transpose(const Device& device, const TransposedLayout& transposed, const N* slots,
                         N* transposed_slots) const = 0;
  virtual void extract(const Device& device, const Layout& layout, const N* slots,
                       N* values) const = 0;

 protected:
  ~ValueBackend() = default;
};

/// Where the pieces of long rows meet: a sum for each, and on a GPU a counter for each.
template <class N>
struct PieceScratch {
  N* sums;
  unsigned* arrivals;

  PieceScratch(const Device& device, const Layout& layout)
      : sums(device.state().scratch<N>(layout.pieces.size())),
        arrivals(device.state().is_gpu() ? device.state().arrival_counters(layout.pieces.size())
                                         : nullptr) {}
};

/// The CPU's entry points. The GPU's have the same names, so callers are written once.
struct OnCpu {
  static const PatternBackend& patterns();
  template <class N>
  static const ValueBackend<N>& values();
  template <class N>
  static void multiply(const Device& device, const Layout& layout, const N* slots,
                       const Operands<N>& operands);
};

struct OnGpu {
  static const PatternBackend& patterns();
  template <class N>
  static const ValueBackend<N>& values();
  template <class N>
  static void multiply(const Device& device, const Layout& layout, const N* slots,
                       const Operands<N>& operands);
};

inline const PatternBackend& pattern_backend(const Device& device) {
  return *dispatch<OnCpu, OnGpu>(device, [](auto on) { return &on.patterns(); });
}

template <class T>
const ValueBackend<Number<T>>& value_backend(const Device& device) {
  return *dispatch<OnCpu, OnGpu>(device, [](auto on) { return &on.template values<Number<T>>(); });
}

}  // namespace windrow::sparse
