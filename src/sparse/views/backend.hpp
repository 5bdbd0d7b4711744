#pragma once

// What a device does for views. Shapes and pointers are checked before they come here.

#include <cstdint>
#include <string>

#include "core/dispatch.hpp"
#include "core/epilogue.hpp"
#include "sparse/views/slices.hpp"
#include "windrow/sparse_views.hpp"

namespace windrow::sparse {

/// The indices of a SellView, as the caller gave them.
struct SellPattern {
  const char* operation;
  Slices slices;
  std::int64_t cols;
  IndexView offsets;
  IndexView columns;
  IndexView row_lengths;
};

struct SellCounts {
  std::int64_t entries;
  std::int64_t widest_slice;
};

class ViewPatternBackend {
 public:
  virtual void check(const Device& device, const SellPattern& pattern) const = 0;
  virtual SellCounts count(const Device& device, const Slices& slices) const = 0;
  /// The offsets of the slices, `height` rows high, that would hold these rows.
  virtual Array<std::int64_t> place_slices(const Device& device, const Slices& csr,
                                           int height) const = 0;
  /// For each slot, taken row by row, how many before it are entries; and then the total.
  virtual Array<std::int64_t> number_entries(const Device& device, const Slices& slices) const = 0;

 protected:
  ~ViewPatternBackend() = default;
};

/// Arrays to fill, counted from 0.
template <class N>
struct Converted {
  IndexWriter offsets;
  std::int32_t* columns;
  N* values;
};

template <class N>
class ViewValueBackend {
 public:
  /// The product where there is no sum: z = beta y.
  virtual void scale(const Device& device, std::int64_t rows,
                     const PendingEpilogue<N>& epilogue) const = 0;
  /// The first slot that is an entry and is not finite, or the number of slots.
  virtual std::int64_t first_not_finite(const Device& device, const Slices& slices,
                                        const N* values) const = 0;
  virtual void fill_sell(const Device& device, const Slices& csr, const N* values,
                         const SellOptions& options, const Array<std::int64_t>& offsets,
                         std::int64_t slots, const Converted<N>& out,
                         std::int32_t* row_lengths) const = 0;
  virtual void fill_csr(const Device& device, const Slices& slices, const N* values,
                        const Array<std::int64_t>& numbers, const Converted<N>& out) const = 0;

 protected:
  ~ViewValueBackend() = default;
};

/// The products need at least one slot; on the CPU, also an alpha that is not 0.
struct ViewsOnCpu {
  static const ViewPatternBackend& patterns();
  template <class N>
  static const ViewValueBackend<N>& values();
  template <class N>
  static void multiply_sell(const Device& device, const Slices& slices, std::int64_t widest_slice,
                            const N* values, const Operands<N>& operands);
  template <class N>
  static void multiply_csr(const Device& device, const Slices& csr, const N* values,
                           const Operands<N>& operands) {
    multiply_sell(device, csr, -1, values, operands);
  }
  static std::string describe_sell(const Device& /*device*/, const Slices& /*slices*/,
                                   std::int64_t /*widest_slice*/) {
    return "tiles of equal cost";
  }
};

struct ViewsOnGpu {
  static const ViewPatternBackend& patterns();
  template <class N>
  static const ViewValueBackend<N>& values();
  template <class N>
  static void multiply_sell(const Device& device, const Slices& slices, std::int64_t widest_slice,
                            const N* values, const Operands<N>& operands);
  template <class N>
  static void multiply_csr(const Device& device, const Slices& csr, const N* values,
                           const Operands<N>& operands);
  static std::string describe_sell(const Device& device, const Slices& slices,
                                   std::int64_t widest_slice);
};

template <class Job>
decltype(auto) dispatch_view(const Device& device, const Job& job) {
  return dispatch<ViewsOnCpu, ViewsOnGpu>(device, job);
}

inline const ViewPatternBackend& view_pattern_backend(const Device& device) {
  return *dispatch_view(device, [](auto on) { return &on.patterns(); });
}

template <class T>
const ViewValueBackend<Number<T>>& view_value_backend(const Device& device) {
  return *dispatch_view(device, [](auto on) { return &on.template values<Number<T>>(); });
}

}  // namespace windrow::sparse
