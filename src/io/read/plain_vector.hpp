#pragma once

#include "io/read/line_reader.hpp"
#include "windrow/io.hpp"

namespace windrow::io {

/// Reads one number a line, as people type them and as spreadsheets, pandas, R and NumPy save them.
/// It begins with the current line.
AnyVector read_plain_vector(LineReader& lines, const ReadOptions& options);

}  // namespace windrow::io
