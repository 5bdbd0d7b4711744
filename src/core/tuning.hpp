#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace windrow {

/// A parsed tuning string. What it leaves empty is chosen automatically.
struct Tuning {
  std::optional<std::string> isa;  ///< The CPU's instruction set.
  std::optional<int> grain;        ///< The least work, in entries, that earns a CPU thread.
  std::optional<int> window;       ///< Matrix: the rows sorted together.
  std::optional<int> long_row;     ///< Matrix: rows longer than this are cut into pieces.
  std::optional<int> narrow;       ///< Matrix on a GPU: slices wider than this get a whole block.
  std::optional<int> batch;        ///< Matrix on a GPU: the entries that a lane keeps in flight.

  /// Takes "key=value,key=value", and refuses a key or a value that it does not know.
  static Tuning parse(std::string_view text);
};

}  // namespace windrow
