#pragma once

// What a device does for a Matrix. Arguments are checked, and on the device, before they come here.

#include <complex>
#include <cstdint>

#include "core/dispatch.hpp"
#include "core/epilogue.hpp"
#include "sparse/given_pattern.hpp"
#include "sparse/given_values.hpp"
#include "sparse/input_map.hpp"
#include "sparse/layout.hpp"
#include "sparse/stored_values.hpp"
#include "vector/product_dots.hpp"

/// Expands `each(T, V)` for every type of vectors, and every type of matrix that can multiply them.
#define WINDROW_FOR_MATRIX_PRODUCTS(each)                                                        \
  each(float, float) each(double, double) each(double, float)                                    \
      each(std::complex<float>, std::complex<float>) each(std::complex<float>, float)            \
          each(std::complex<double>, std::complex<double>)                                       \
              each(std::complex<double>, std::complex<float>) each(std::complex<double>, double) \
                  each(std::complex<double>, float)

namespace windrow::sparse {

struct TransposedLayout {
  Layout layout;
  IndexArray places;  ///< Of each entry's value, in the order of the first layout.

  ValueOrder order() const {
    return {.offsets = layout.row_offsets.reader(), .moved = places.reader()};
  }
};

enum class Symmetry { unknown, none, symmetric, hermitian };

enum class ColumnLabel : std::uint8_t { diagonals, blocks, bits_8, bits_16, bits_32 };
enum class ValueLabel : std::uint8_t {
  constant,
  partly_constant,
  mirrored,
  dictionary,
  single,
  plain
};

struct RowLabel {
  ColumnLabel columns;
  ValueLabel values;
};

class PatternBackend {
 public:
  virtual void check(const Device& device, const GivenPattern& given) const = 0;
  virtual Layout analyse(const Device& device, const GivenPattern& given, InputMap& map) const = 0;
  virtual TransposedLayout transpose(const Device& device, const Layout& layout,
                                     const ValueOrder& order) const = 0;
  virtual void extract(const Device& device, const Layout& layout, IndexWriter offsets,
                       std::int32_t* columns) const = 0;
  virtual Array<RowLabel> label(const Device& device, const Layout& layout,
                                const StoredValues& values) const = 0;

 protected:
  ~PatternBackend() = default;
};

template <class V>
class ValueBackend {
 public:
  /// Chooses an encoding to follow `old`, which it leaves alone. Unless it `fits` the given values,
  /// that encoding holds any.
  virtual ValuePlan plan(const Device& device, const Layout& layout, const GivenValues<V>& given,
                         bool fits, const StoredValues& old) const = 0;
  /// Neither allocates nor waits.
  virtual void store(const Device& device, const Layout& layout, const GivenValues<V>& given,
                     StoredValues& values) const = 0;
  /// Nor does this, since every encoding can hold zeros.
  virtual void zero(const Device& device, StoredValues& values) const = 0;
  virtual void extract(const Device& device, const Layout& layout, const StoredValues& values,
                       const ValueOrder& order, V* out) const = 0;
  /// For a square layout, and what `extract` makes of it as CSR.
  virtual Symmetry symmetry(const Device& device, const Layout& layout, const std::int32_t* columns,
                            const V* values) const = 0;

 protected:
  ~ValueBackend() = default;
};

template <class N>
struct ProductScratch {
  N* ranked_x;  ///< x in the order of the ranked columns.
  /// Where the pieces of long rows meet: a sum for each, and on a GPU a counter for each.
  N* sums;
  unsigned* arrivals;

  ProductScratch(const Device& device, const Layout& layout)
      : ranked_x(state_of(device).scratch<N>(layout.ranked_columns.size() + layout.pieces.size())),
        sums(ranked_x + layout.ranked_columns.size()),
        arrivals(state_of(device).is_gpu() ? state_of(device).arrival_counters(layout.pieces.size())
                                           : nullptr) {}
};

/// The CPU's entry points. The GPU's have the same names, so callers are written once. A product
/// has vectors of N and values of V. Only y = A x may take `dots`, if those are one type, every row
/// is in the diagonals, and x is Windrow's own.
struct OnCpu {
  static const PatternBackend& patterns();
  template <class V>
  static const ValueBackend<V>& values();
  template <class N, class V>
  static void multiply(const Device& device, const Layout& layout, const StoredValues& values,
                       const Operands<N>& operands, const vector::TileDots<N>& dots);
};

struct OnGpu {
  static const PatternBackend& patterns();
  template <class V>
  static const ValueBackend<V>& values();
  template <class N, class V>
  static void multiply(const Device& device, const Layout& layout, const StoredValues& values,
                       const Operands<N>& operands, const vector::TileDots<N>& dots);
};

inline const PatternBackend& pattern_backend(const Device& device) {
  return *dispatch<OnCpu, OnGpu>(device, [](auto on) { return &on.patterns(); });
}

template <class T>
const ValueBackend<Number<T>>& value_backend(const Device& device) {
  return *dispatch<OnCpu, OnGpu>(device, [](auto on) { return &on.template values<Number<T>>(); });
}

}  // namespace windrow::sparse
