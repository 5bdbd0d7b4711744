#pragma once

// Indices whose width is known at run time, so that set-up code is compiled once for both widths.

#include <cstdint>
#include <limits>

#include "core/portable.hpp"
#include "windrow/array.hpp"
#include "windrow/view.hpp"

namespace windrow {

/// Reads indices as counted from 0.
struct Indices {
  const void* data = nullptr;
  bool wide = false;
  int base = 0;

  Indices() = default;
  Indices(IndexView view, int index_base = 0)
      : data(view.data()), wide(view.index_bytes() == 8), base(index_base) {}

  WINDROW_INLINE explicit operator bool() const { return data != nullptr; }
  WINDROW_INLINE std::int64_t operator[](std::int64_t i) const {
    const std::int64_t stored = wide ? static_cast<const std::int64_t*>(data)[i]
                                     : static_cast<const std::int32_t*>(data)[i];
    // Unsigned, since an index that is yet to be checked may be the lowest integer.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(stored) - base);
  }
};

struct IndexWriter {
  void* data;
  bool wide;

  WINDROW_INLINE void set(std::int64_t i, std::int64_t index) const {
    if (wide) {
      static_cast<std::int64_t*>(data)[i] = index;
    } else {
      static_cast<std::int32_t*>(data)[i] = static_cast<std::int32_t>(index);
    }
  }
};

template <class Index>
IndexWriter writer_of(Array<Index>& indices) {
  return {indices.data(), sizeof(Index) == 8};
}

/// Owns indices, in 32 bits where they fit.
class IndexArray {
 public:
  IndexArray() = default;
  IndexArray(const Device& device, std::int64_t size, std::int64_t largest)
      : IndexArray(device, size, largest > std::numeric_limits<std::int32_t>::max() ? 8 : 4, {}) {}
  /// A copy of indices that are on the host or on `device`.
  IndexArray(const Device& device, IndexView source)
      : IndexArray(device, source.size(), source.index_bytes(), {}) {
    buffer_.copy_from(source.data(), source.size(), index_bytes_, source.memory());
  }

  std::int64_t size() const { return bytes() / index_bytes_; }
  std::int64_t bytes() const { return static_cast<std::int64_t>(buffer_.bytes()); }
  IndexWriter writer() { return {buffer_.data(), index_bytes_ == 8}; }
  Indices reader() const { return view(); }
  IndexView view() const {
    return index_bytes_ == 8 ? IndexView(typed<std::int64_t>()) : IndexView(typed<std::int32_t>());
  }

  IndexArray copy_to_host(const Device& host) const {
    IndexArray copy(host, size(), index_bytes_, {});
    buffer_.copy_to(copy.buffer_.data(), size(), index_bytes_, Memory::host);
    return copy;
  }

 private:
  IndexArray(const Device& device, std::int64_t size, int index_bytes, Uninitialized)
      : buffer_(device, size, index_bytes), index_bytes_(index_bytes) {}

  template <class Index>
  VectorView<const Index> typed() const {
    return {static_cast<const Index*>(buffer_.data()), size(), buffer_.memory()};
  }

  detail::Buffer buffer_;
  int index_bytes_ = 4;
};

template <class T>
std::int64_t bytes_of(const Array<T>& array) {
  return array.size() * static_cast<std::int64_t>(sizeof(T));
}

inline std::int64_t bytes_of(IndexView view) { return view.size() * view.index_bytes(); }

}  // namespace windrow
