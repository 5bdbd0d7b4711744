#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace windrow {

/// The GPU kernels of a SellView, named for what takes a row or a slice.
enum class SellFamily { row, team, slice, block, chunks };

std::string_view name_of(SellFamily family);

/// What a Matrix may do to move fewer bytes.
enum class Encoding { offsets, lists, diagonals, ranked, single, dictionary, uniform, mirrored };

inline constexpr int most_chunks_per_block = 64;

/// A parsed tuning string, whose keys docs/tuning.md describes. What it leaves empty is chosen
/// automatically.
struct Tuning {
  // The CPU.
  std::optional<std::string> isa;
  std::optional<int> grain;
  // A Matrix; `narrow` also serves a SellView.
  std::optional<int> window;
  std::optional<int> long_row;
  std::optional<int> narrow;
  std::optional<int> batch;
  std::optional<int> stretches;
  std::optional<int> systems;
  std::optional<unsigned> encodings;  ///< A bit for each Encoding.
  // A SellView on a GPU.
  std::optional<SellFamily> family;
  std::optional<int> block;
  std::optional<int> team;
  std::optional<int> chunks;
  // A BsrView on a GPU, which also takes `block` and `long_row`.
  std::optional<int> layer;
  std::optional<int> depth;
  std::optional<int> rounds;
  // Packed products on a GPU.
  std::optional<int> staged;
  std::optional<int> row_wise;
  std::optional<int> band;
  std::optional<int> scratch;
  // Vector operations: `cached` on the CPU, and the rest on a GPU.
  std::optional<int> cached;
  std::optional<int> items;
  std::optional<int> tiles;
  std::optional<int> fan_in;
  // Solvers.
  std::optional<bool> fuses_dots;
  std::optional<int> look;
  std::optional<int> replay;

  /// Encodings that are named are used wherever they can be, and the others nowhere.
  bool uses(Encoding encoding, bool pays) const {
    return encodings ? (*encodings >> static_cast<int>(encoding) & 1) != 0 : pays;
  }

  /// Takes "key=value,key=value", and refuses a key or a value that it does not know.
  static Tuning parse(std::string_view text);
};

}  // namespace windrow
