#pragma once

// Reads what numpy.save writes. Failures are thrown as ReadFailure.

#include "io/read/input_file.hpp"
#include "windrow/io.hpp"

namespace windrow::io {

/// An array of one dimension is a column.
AnyCoo read_npy_matrix(InputFile& file, const ReadOptions& options);
AnyVectors read_npy_vectors(InputFile& file, const ReadOptions& options, bool takes_several);

}  // namespace windrow::io
