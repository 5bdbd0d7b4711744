#pragma once

#include "io/read/input_file.hpp"
#include "windrow/io.hpp"

namespace windrow::io {

/// Reads what scipy.sparse.save_npz writes. An array of one dimension is a column. Failures are
/// thrown as ReadFailure.
AnyCoo read_npz_matrix(InputFile& file, const ReadOptions& options);

}  // namespace windrow::io
