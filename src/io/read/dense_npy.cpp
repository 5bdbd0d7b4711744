#include "io/read/dense_npy.hpp"

#include "io/host_memory.hpp"
#include "io/read/header.hpp"
#include "io/read/npy_array.hpp"
#include "io/read/read_failure.hpp"

namespace windrow::io {
namespace {

void read_dense_elements(NpyArray& array, InputFile& file, const ReadOptions& options) {
  const Header header{.field = array.is_complex() ? Field::complex : Field::real,
                      .rows = array.extent(0),
                      .cols = array.extent(1),
                      .entries = array.size()};
  if (array.dimensions() != 1 && array.dimensions() != 2) {
    array.fail_for_shape("a vector or a matrix");
  }
  if (header.rows > max_dimension || header.cols > max_dimension) {
    array.fail_for_shape("within the limit of " + std::to_string(max_dimension) +
                         " rows and columns");
  }
  if (const auto shortage = shortage_for(header, options.memory_need, array.bytes())) {
    throw ReadFailure("a " + shape_of(header) + " array " + *shortage);
  }
  array.read_elements(file, options);
  file.finish();
}

template <class T>
std::vector<T> values_by_columns(const NpyArray& array) {
  std::vector<T> values = zeros<T>(array.size());
  for (std::int64_t k = 0, rows = array.extent(0); k < array.size(); ++k) {
    values[k] = array.value<T>(array.position(k % rows, k / rows));
  }
  return values;
}

template <class T>
HostCoo<T> dense_coordinates(const NpyArray& array) {
  HostCoo<T> A{array.extent(0), array.extent(1), zeros<std::int32_t>(array.size()),
               zeros<std::int32_t>(array.size()), values_by_columns<T>(array)};
  for (std::int64_t k = 0; k < array.size(); ++k) {
    A.row_indices[k] = static_cast<std::int32_t>(k % A.rows);
    A.columns[k] = static_cast<std::int32_t>(k / A.rows);
  }
  return A;
}

}  // namespace

AnyCoo read_npy_matrix(InputFile& file, const ReadOptions& options) {
  NpyArray array(file, "the NumPy array");
  read_dense_elements(array, file, options);
  if (array.is_complex()) return dense_coordinates<std::complex<double>>(array);
  return dense_coordinates<double>(array);
}

AnyVectors read_npy_vectors(InputFile& file, const ReadOptions& options, bool takes_several) {
  NpyArray array(file, "the NumPy array");
  const std::int64_t count = array.extent(0) == 1 ? 1 : array.extent(1);
  if (count != 1 && !takes_several) array.fail_for_shape("a vector, with one column or one row");
  read_dense_elements(array, file, options);
  if (array.is_complex()) return {count, values_by_columns<std::complex<double>>(array)};
  return {count, values_by_columns<double>(array)};
}

}  // namespace windrow::io
