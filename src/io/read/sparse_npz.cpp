#include "io/read/sparse_npz.hpp"

#include <algorithm>
#include <utility>

#include "io/host_memory.hpp"
#include "io/read/npz_members.hpp"
#include "io/read/text.hpp"

namespace windrow::io {
namespace {

void require_list(const NpyArray& array, std::int64_t length) {
  if (array.dimensions() != 1 || array.size() != length) {
    array.fail_for_shape("a list of length " + std::to_string(length));
  }
}

const NpyArray& data_of(const NpzMembers& members, std::size_t dimensions) {
  const NpyArray& data = members["data"];
  if (data.dimensions() != dimensions) {
    data.fail_for_shape(std::to_string(dimensions) + "-dimensional in this format");
  }
  return data;
}

// Each of these calls `add(row, column, position in the data)` for every entry.

template <class Add>
void walk_coo(const NpzMembers& members, const Add& add) {
  const std::int64_t last_row = members.header().rows - 1, last_col = members.header().cols - 1;
  const std::int64_t entries = data_of(members, 1).size();
  if (members.has("coords")) {
    const NpyArray& coords = members["coords"];
    const std::int64_t axes = members["shape"].size();
    if (coords.dimensions() != 2 || coords.extent(0) != axes || coords.extent(1) != entries) {
      coords.fail_for_shape(std::to_string(axes) + " x " + std::to_string(entries));
    }
    for (std::int64_t k = 0; k < entries; ++k) {
      add(coords.integer(coords.position(0, k), 0, last_row),
          axes == 2 ? coords.integer(coords.position(1, k), 0, last_col) : 0, k);
    }
    return;
  }
  const NpyArray &rows = members["row"], &columns = members["col"];
  require_list(rows, entries);
  require_list(columns, entries);
  for (std::int64_t k = 0; k < entries; ++k) {
    add(rows.integer(k, 0, last_row), columns.integer(k, 0, last_col), k);
  }
}

/// CSR is BSR with blocks of 1 x 1, and CSC is the CSR of the transpose.
template <class Add>
void walk_block_rows(const NpzMembers& members, const NpyArray& data, std::int64_t rows,
                     std::int64_t cols, const Add& add) {
  const std::int64_t blocks = data.extent(0), height = data.extent(1), width = data.extent(2);
  if (height == 0 || width == 0 || rows % height != 0 || cols % width != 0) {
    data.fail_for_shape("blocks that tile a " + shape_of(members.header()) + " matrix");
  }
  const NpyArray &offsets = members["indptr"], &indices = members["indices"];
  require_list(offsets, rows / height + 1);
  require_list(indices, blocks);
  std::int64_t block = offsets.integer(0, 0, 0);
  for (std::int64_t top = 0; top < rows; top += height) {
    const std::int64_t end = offsets.integer(top / height + 1, block, blocks);
    for (; block < end; ++block) {
      const std::int64_t left = width * indices.integer(block, 0, cols / width - 1);
      for (std::int64_t i = 0; i < height; ++i) {
        for (std::int64_t j = 0; j < width; ++j) add(top + i, left + j, data.position(block, i, j));
      }
    }
  }
}

template <class Add>
void walk_diagonals(const NpzMembers& members, const Add& add) {
  const NpyArray &data = data_of(members, 2), &offsets = members["offsets"];
  require_list(offsets, data.extent(0));
  for (std::int64_t diagonal = 0; diagonal < offsets.size(); ++diagonal) {
    const std::int64_t offset = offsets.integer(diagonal, -max_dimension, max_dimension);
    const std::int64_t end =
        std::min({data.extent(1), members.header().cols, members.header().rows + offset});
    for (std::int64_t column = std::max<std::int64_t>(offset, 0); column < end; ++column) {
      add(column - offset, column, data.position(diagonal, column));
    }
  }
}

template <class T>
HostCoo<T> sparse_coordinates(const NpzMembers& members) {
  const std::string format = members["format"].text();
  const bool is_column = members["shape"].size() == 1;
  const NpyArray& data = members["data"];
  HostCoo<T> A{members.header().rows, members.header().cols, {}, {}, {}};
  reserve(A.row_indices, data.size());
  reserve(A.columns, data.size());
  reserve(A.values, data.size());
  // Diagonals are padded with zeros, which SciPy's conversions drop too.
  const bool keeps_zeros = format != "dia";
  const auto add = [&](std::int64_t row, std::int64_t column, std::int64_t position) {
    const T value = data.value<T>(position);
    if (!keeps_zeros && value == T{}) return;
    A.row_indices.push_back(static_cast<std::int32_t>(row));
    A.columns.push_back(static_cast<std::int32_t>(column));
    A.values.push_back(value);
  };

  if (format == "csc" || (format == "csr" && is_column)) {
    walk_block_rows(members, data_of(members, 1), A.cols, A.rows, add);
    std::swap(A.row_indices, A.columns);
  } else if (format == "csr" || format == "bsr") {
    walk_block_rows(members, data_of(members, format == "bsr" ? 3 : 1), A.rows, A.cols, add);
  } else if (format == "coo") {
    walk_coo(members, add);
  } else if (format == "dia") {
    walk_diagonals(members, add);
  } else {
    members["format"].fail("is " + quote(format) + ", and not one of: csr, csc, coo, bsr, dia");
  }
  return A;
}

}  // namespace

AnyCoo read_npz_matrix(InputFile& file, const ReadOptions& options) {
  const NpzMembers members(file, options);
  if (members.header().field == Field::complex) {
    return sparse_coordinates<std::complex<double>>(members);
  }
  return sparse_coordinates<double>(members);
}

}  // namespace windrow::io
