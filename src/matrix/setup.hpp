#pragma once

// What a device does for a Matrix besides its product. Arguments are checked, and on the device,
// before they come here.

#include <cstdint>

#include "csr/given_pattern.hpp"
#include "csr/input_map.hpp"
#include "csr/sorted_csr.hpp"
#include "exec/executor.hpp"
#include "matrix/layout/given_values.hpp"
#include "matrix/layout/layout.hpp"
#include "matrix/layout/stored_values.hpp"
#include "windrow/matrix.hpp"

namespace windrow::sparse {

struct TransposedLayout {
  Layout layout;
  IndexArray places;  ///< Of each entry's value, in the order of the first layout.

  ValueOrder order() const {
    return {.offsets = layout.row_offsets.reader(), .moved = places.reader()};
  }
};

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

// The pattern, in matrix/analyse.

template <class Executor>
Layout analyse(const Executor& exec, const GivenPattern& given, Symmetry symmetry, InputMap& map);

template <class Executor>
TransposedLayout transpose(const Executor& exec, const Layout& layout, const ValueOrder& order);

/// As sorted CSR.
template <class Executor>
void extract_pattern(const Executor& exec, const Layout& layout, IndexWriter offsets,
                     std::int32_t* columns);

template <class Executor>
Array<RowLabel> label_rows(const Executor& exec, const Layout& layout, const StoredValues& values);

// The values, in matrix/values.

/// Chooses an encoding to follow `old`, which it leaves alone. Unless it `fits` the given values,
/// that encoding holds any.
template <class Executor, class V>
ValuePlan plan_values(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
                      bool fits, const StoredValues& old);

/// Neither allocates nor waits.
template <class Executor, class V>
void store_values(const Executor& exec, const Layout& layout, const GivenValues<V>& given,
                  StoredValues& values);

/// Nor does this, since every encoding can hold zeros.
template <class Executor>
void store_zeros(const Executor& exec, StoredValues& values, bool are_complex);

template <class Executor, class V>
void extract_values(const Executor& exec, const Layout& layout, const StoredValues& stored,
                    const ValueOrder& order, V* out);

/// For a declared symmetry, of which both triangles were given: the first row whose given values
/// are not those that are read for it, or else the count of rows.
template <class Executor, class V>
std::int64_t find_asymmetric_row(const Executor& exec, const Layout& layout,
                                 const GivenValues<V>& read, const GivenValues<V>& given);

/// For a square matrix.
template <class Executor, class V>
Symmetry find_symmetry(const Executor& exec, const CsrRows<V>& A);

}  // namespace windrow::sparse
