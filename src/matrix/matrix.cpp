#include "windrow/matrix.hpp"

#include "core/fail.hpp"
#include "csr/allocate_csr.hpp"
#include "device/call.hpp"
#include "matrix/state.hpp"
#include "matrix/statistics.hpp"

namespace windrow {
namespace {

using detail::MatrixState;

template <class T, class View>
std::unique_ptr<MatrixState<T>> build(const Device& device, const View& A,
                                      const MatrixOptions& options) {
  return std::make_unique<MatrixState<T>>(device, sparse::checked_pattern("Matrix", device, A),
                                          A.values, options);
}

template <class Element>
Array<Element> on_host(const Device& host, const Array<Element>& array) {
  Array<Element> copy(host, array.size(), uninitialized);
  array.copy_to(copy);
  return copy;
}

/// Devices lay a matrix out differently, so a copy is rebuilt from CSR, and keeps the input map.
template <class T>
std::unique_ptr<MatrixState<T>> build_copy(const Device& device, const Matrix<T>& other) {
  const Device& source = other.device();
  const Device host = Device::cpu();
  const bool same_place = source.kind() == device.kind() && source.index() == device.index();
  const bool through_host = !same_place && state_of(source).is_gpu();

  source.synchronize();
  auto csr = to_csr<std::int64_t>(same_place ? device : source, other);
  if (through_host) {
    csr = {csr.rows, csr.cols, on_host(host, csr.offsets), on_host(host, csr.columns),
           on_host(host, csr.values)};
  }
  sparse::GivenPattern pattern = sparse::pattern_of("Matrix", csr.view());
  pattern.block = {state_of(other).layout.block.rows, state_of(other).layout.block.cols};
  auto state =
      std::make_unique<MatrixState<T>>(device, pattern, csr.values, state_of(other).options);

  const auto copy_of = [&](const IndexArray& indices) {
    return through_host ? IndexArray(device, indices.copy_to_host(host).view())
                        : IndexArray(device, indices.view());
  };
  const sparse::InputMap& map = state_of(other).map;
  state->map = {map.given, copy_of(map.source),   copy_of(map.first),    copy_of(map.block_offsets),
                map.order, copy_of(map.mirrored), map.has_both_triangles};
  device.synchronize();
  return state;
}

}  // namespace

template <Value T>
Matrix<T>::Matrix(const Device& device, const CsrView<T>& A, const MatrixOptions& options)
    : state_(build<T>(device, A, options)) {}
template <Value T>
Matrix<T>::Matrix(const Device& device, const CooView<T>& A, const MatrixOptions& options)
    : state_(build<T>(device, A, options)) {}
template <Value T>
Matrix<T>::Matrix(const Device& device, const BsrView<T>& A, const MatrixOptions& options)
    : state_(build<T>(device, A, options)) {}
template <Value T>
Matrix<T>::Matrix(const Device& device, const Matrix& other) : state_(build_copy(device, other)) {}
template <Value T>
Matrix<T>::Matrix(std::unique_ptr<MatrixState<T>> state) : state_(std::move(state)) {}
template <Value T>
Matrix<T>::Matrix(const Matrix& other) : Matrix(other.device(), other) {}
template <Value T>
Matrix<T>::Matrix(Matrix&& other) noexcept = default;
template <Value T>
Matrix<T>::~Matrix() = default;

template <Value T>
Matrix<T>& Matrix<T>::operator=(const Matrix& other) {
  if (this != &other) *this = Matrix(other);
  return *this;
}
template <Value T>
Matrix<T>& Matrix<T>::operator=(Matrix&& other) noexcept = default;

template <Value T>
std::int64_t Matrix<T>::rows() const {
  return state_of(*this).layout.rows;
}
template <Value T>
std::int64_t Matrix<T>::cols() const {
  return state_of(*this).layout.cols;
}
template <Value T>
std::int64_t Matrix<T>::entries() const {
  return state_of(*this).layout.entries;
}
template <Value T>
const Device& Matrix<T>::device() const {
  return state_of(*this).device;
}

template <Value T>
MatrixStatistics Matrix<T>::statistics() const {
  const MatrixState<T>& state = state_of(*this);
  MatrixStatistics statistics =
      sparse::statistics_of(state.device, state.layout, state.values, sizeof(T));
  statistics.input_map_bytes = state.map.bytes();
  if (const auto* transpose = state.transposed_if_built()) {
    statistics.transposed_bytes = transpose->pattern.layout.bytes() +
                                  transpose->pattern.places.bytes() + transpose->values.bytes();
  }
  return statistics;
}

template <Value T>
void update_values(const Device& device, Matrix<T>& A, In<T> values) {
  MatrixState<T>& state = state_of(A);
  state.require_usable_by(device, "update_values");
  const Argument given = argument("update_values", "values", values);
  given.require_size(state.map.given, "as many as were first given");
  given.require_on_host_or(device);

  Call call(device, "update_values");
  call.bytes_moved = values.size() * static_cast<std::int64_t>(sizeof(T)) +
                     state.values.bytes_read_by_product(sizeof(T));
  const T* readable = values.data();
  if (values.size() > 0 && !state_of(device).can_read(values.memory())) {
    state_of(device).require_not_capturing("copy values from the host");
    T* copy = state_of(device).scratch<T>(values.size());
    state_of(device).copy(copy, Memory::device, readable, Memory::host, values.size() * sizeof(T));
    readable = copy;
  }
  state.update(device, "update_values", readable);
  if (state_of(device).capturing()) state.update_was_captured = true;
}

template <Value T>
void zero_values(const Device& device, Matrix<T>& A) {
  MatrixState<T>& state = state_of(A);
  state.require_usable_by(device, "zero_values");
  Call call(device, "zero_values");
  call.bytes_moved = state.values.bytes_read_by_product(sizeof(T));
  if (state_of(device).capturing()) state.update_was_captured = true;
  state.zero(device);
}

template <Value T>
MatrixEncodings encodings(const Device& device, const Matrix<T>& A) {
  state_of(A).require_usable_by(device, "encodings");
  const Call call(device, "encodings");
  state_of(device).require_not_capturing("list the encodings");
  return sparse::encodings_of(device, state_of(A).layout, state_of(A).values);
}

template <OffsetType Offset, Value T>
CsrArrays<T, Offset> to_csr(const Device& device, const Matrix<T>& A) {
  const MatrixState<T>& state = state_of(A);
  state.require_usable_by(device, "to_csr");
  const Call call(device, "to_csr");
  auto csr = sparse::allocate_csr<T, Offset>(device, A.rows(), A.cols(), A.entries());
  state.extract(device, writer_of(csr.offsets), csr.columns.data(), csr.values.data());
  return csr;
}

#define WINDROW_INSTANTIATE(T)                                                               \
  template class Matrix<T>;                                                                  \
  template void update_values(const Device&, Matrix<T>&, In<T>);                             \
  template void zero_values(const Device&, Matrix<T>&);                                      \
  template MatrixEncodings encodings(const Device&, const Matrix<T>&);                       \
  template CsrArrays<T, std::int32_t> to_csr<std::int32_t>(const Device&, const Matrix<T>&); \
  template CsrArrays<T, std::int64_t> to_csr<std::int64_t>(const Device&, const Matrix<T>&);
WINDROW_FOR_VALUE_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow
