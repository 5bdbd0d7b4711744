#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/read/line_reader.hpp"
#include "windrow/io.hpp"

namespace windrow::io {

enum class Layout { coordinate, array };
enum class Field { real, complex, pattern };  ///< Integers are read as reals.
enum class Symmetry { general, symmetric, skew, hermitian };

/// What the banner and the size line of a Matrix Market file declare.
struct Header {
  Layout layout = Layout::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;  ///< How many the file lists, so one triangle's if it has a symmetry.
};

/// As in "3 x 4".
std::string shape_of(const Header& header);

/// What `memory_shortage` says of such a matrix, if reading it holds `held_bytes` besides.
std::optional<std::string> shortage_for(const Header& header, const MemoryNeed& memory_need,
                                        double held_bytes = 0);

/// Moves past comments to the banner or the first data, and returns whether it is the banner.
bool find_banner(LineReader& lines);

/// Reads from the banner to the size line. It refuses sizes past the limits or the memory.
Header read_header(LineReader& lines, const MemoryNeed& memory_need);

}  // namespace windrow::io
