#include "suites/block_problem.hpp"

#include <cmath>

namespace windrow::bench {
namespace {

/// Of magnitude 0.5 to 1.5, from the index alone, so that threads can share the work.
template <class T>
T number_at(std::uint64_t index) {
  const auto real = [](std::uint64_t bits) {
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31) * 0x9E37'79B9'7F4A'7C15;
    const double fraction = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
    return static_cast<RealPart<T>>(fraction + std::copysign(0.5, fraction));
  };
  if constexpr (std::is_floating_point_v<T>) {
    return real(index);
  } else {
    return {real(index), real(~index)};
  }
}

template <class T>
Problem<T> expand(const io::HostCsr<double>& pattern, BlockShape block) {
  const std::int64_t entries = std::ssize(pattern.columns) * block.rows * block.cols;
  Problem<T> A;
  A.rows = static_cast<std::int32_t>(pattern.rows * block.rows);
  A.cols = static_cast<std::int32_t>(pattern.cols * block.cols);
  A.offsets.assign(A.rows + 1, static_cast<std::int32_t>(entries));
  A.columns.resize(entries);
  A.values.resize(entries);
#pragma omp parallel for
  for (std::int32_t row = 0; row < A.rows; ++row) {
    const std::int64_t first = pattern.offsets[row / block.rows];
    const std::int64_t count = pattern.offsets[row / block.rows + 1] - first;
    std::int64_t entry = (first * block.rows + count * (row % block.rows)) * block.cols;
    A.offsets[row] = static_cast<std::int32_t>(entry);
    for (std::int64_t b = first; b < first + count; ++b) {
      for (int col = 0; col < block.cols; ++col, ++entry) {
        A.columns[entry] = static_cast<std::int32_t>(pattern.columns[b] * block.cols + col);
        A.values[entry] = number_at<T>(entry);
      }
    }
  }
  for (std::int32_t col = 0; col < A.cols; ++col) A.x.push_back(number_at<T>(entries + col));
  return A;
}

}  // namespace

template <class T>
ResidentBlocks<T>::ResidentBlocks(const Device& on, const io::HostCsr<double>& pattern,
                                  BlockShape shape)
    : device(on),
      block(shape),
      as_csr(expand<T>(pattern, shape)),
      offsets(on, std::vector<std::int32_t>(pattern.offsets.begin(), pattern.offsets.end())),
      columns(on, pattern.columns),
      values(on, as_csr.entries(), uninitialized),
      x(on, as_csr.x),
      y(on, as_csr.rows) {
  reorder(shape.order);
}

template <class T>
void ResidentBlocks<T>::reorder(StorageOrder order) {
  block.order = order;
  const bool by_rows = order == StorageOrder::by_rows;
  Array<T> stored(Device::cpu(), values.size(), uninitialized);
#pragma omp parallel for
  for (std::int32_t row = 0; row < as_csr.rows; ++row) {
    const std::int64_t i = row % block.rows;
    T* target = stored.data() + as_csr.offsets[row - i];
    for (std::int64_t e = as_csr.offsets[row]; e < as_csr.offsets[row + 1];
         target += block.rows * block.cols) {
      for (int j = 0; j < block.cols; ++j) {
        target[by_rows ? i * block.cols + j : j * block.rows + i] = as_csr.values[e++];
      }
    }
  }
  values.copy_from(stored);
}

#define WINDROW_INSTANTIATE(T) template struct ResidentBlocks<T>;
WINDROW_BENCH_FOR_TYPES(WINDROW_INSTANTIATE)

}  // namespace windrow::bench
