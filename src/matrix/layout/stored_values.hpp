#pragma once

// The values of a Matrix, beside its Layout.
//
// A part stores one for each slot: as it is, in single precision, or as a byte that names one in
// the dictionary. Padding is zero.
//
// A step of a tile stores a strip, with a value for each row; or one value for all rows; or
// nothing, where its values can be read from the strips of the opposite diagonal. For that, the
// strips that all tiles have at one step follow each other. If no step is mirrored, they may follow
// each other tile by tile instead.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "core/arithmetic.hpp"
#include "matrix/layout/layout.hpp"

namespace windrow::sparse {

enum class Coding { plain, single, dictionary };

/// The same kind of number in single precision.
template <class V>
using Single = std::conditional_t<is_complex<V>, Complex<float>, float>;
template <class V>
inline constexpr bool has_single = sizeof(Single<V>) < sizeof(V);

/// Code 0 is always zero.
inline constexpr int dictionary_size = 256;

template <class V>
WINDROW_INLINE int bytes_of_coded(Coding coding) {
  if (coding == Coding::dictionary) return 1;
  return coding == Coding::single ? sizeof(Single<V>) : sizeof(V);
}

/// Where a part's values start, and their coding, in one word.
struct PartValues {
  static constexpr int alignment = 16;

  std::int64_t word;

  WINDROW_INLINE static PartValues at(std::int64_t first, Coding coding) {
    return {first | static_cast<int>(coding)};
  }
  /// For a part that is where its slots say.
  template <class V>
  WINDROW_INLINE static PartValues plain(std::int64_t first_slot) {
    return at(first_slot * static_cast<int>(sizeof(V)), Coding::plain);
  }
  WINDROW_INLINE std::int64_t first() const { return word & -alignment; }
  WINDROW_INLINE Coding coding() const { return static_cast<Coding>(word & (alignment - 1)); }
};

/// Masks of a tile's steps.
struct alignas(16) TileValues {
  std::uint32_t used;
  std::uint32_t uniform;
  std::uint32_t mirrored;
  std::uint32_t conjugated;  ///< Of the mirrored ones.

  WINDROW_INLINE std::uint32_t with_strips() const { return used & ~uniform & ~mirrored; }
};

/// Row r of the tile has its value at `first` + r, or if the step is uniform at `first`. That is
/// inside the array even for a row that lacks the step, though it may then be any number.
struct alignas(8) TileDiagonal {
  std::int32_t offset;
  std::uint32_t first;
};

/// Zeros before and after each sequence of strips. They also keep the steps of a tile from falling
/// into the same sets of a cache.
inline constexpr int strip_gap = tile_rows + 32;

template <class V>
struct ValuesView {
  const std::byte* slots;
  const PartValues* parts;  ///< Null if all are plain, and so where their slots say.
  const V* dictionary;
  const V* strips;
  const TileValues* tiles;
  const TileDiagonal* steps;  ///< As the offsets of the diagonals.

  WINDROW_INLINE PartValues of_part(std::int64_t part, std::int64_t first_slot) const {
    return parts != nullptr ? parts[part] : PartValues::plain<V>(first_slot);
  }

  /// The value `slot` slots into a part.
  WINDROW_INLINE V at(PartValues part, std::int64_t slot) const {
    const std::byte* first = slots + part.first();
    if (part.coding() == Coding::plain) return reinterpret_cast<const V*>(first)[slot];
    if (part.coding() == Coding::single)
      return convert<V>(reinterpret_cast<const Single<V>*>(first)[slot]);
    return dictionary[static_cast<std::uint8_t>(first[slot])];
  }
};

struct StoredValues {
  Array<std::byte> slots;
  Array<PartValues> parts;
  Array<std::byte> dictionary;
  Array<std::uint8_t> codes;  ///< By the hash of a value; for storing alone.
  std::uint64_t hash_factor = 0;

  Array<std::byte>
      strips;  ///< First a value for each step of each tile, for those that are uniform.
  Array<TileValues> tiles;
  Array<TileDiagonal> steps;
  Array<std::uint32_t> gaps;  ///< Where each starts; for storing alone.

  std::int64_t strip_count = 0;
  bool strips_by_tiles = false;
  /// The encoding suits these values, and may not suit others.
  bool fitted = false;

  template <class V>
  ValuesView<V> view() const {
    return {slots.data(),
            parts.data(),
            reinterpret_cast<const V*>(dictionary.data()),
            reinterpret_cast<const V*>(strips.data()),
            tiles.data(),
            steps.data()};
  }

  std::int64_t bytes_read_by_product(int value_bytes) const {
    const std::int64_t in_tiles = strip_count * tile_rows + (fitted ? steps.size() : 0);
    return in_tiles * value_bytes + bytes_always_read();
  }
  std::int64_t bytes() const {
    return bytes_always_read() + bytes_of(strips) + bytes_of(codes) + bytes_of(gaps);
  }

 private:
  std::int64_t bytes_always_read() const {
    return bytes_of(slots) + bytes_of(parts) + bytes_of(dictionary) + bytes_of(tiles) +
           bytes_of(steps);
  }
};

/// An encoding that has been chosen, with all the memory it needs. Its two large arrays are left
/// empty where those of the values before it have the right size.
struct ValuePlan {
  StoredValues values;
  std::int64_t slot_bytes = 0;
  std::int64_t strip_bytes = 0;

  void replace(StoredValues& old) noexcept {
    if (slot_bytes == old.slots.size()) values.slots = std::move(old.slots);
    if (strip_bytes == old.strips.size()) values.strips = std::move(old.strips);
    old = std::move(values);
  }
};

}  // namespace windrow::sparse
