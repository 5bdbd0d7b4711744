#pragma once

// Vectors and coefficients, from their C form to their C++ form and back.

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "arguments.hpp"
#include "types.hpp"
#include "windrow/view.hpp"

namespace windrow::c {

static_assert(WINDROW_MEMORY_DEVICE == static_cast<int>(Memory::device) &&
              WINDROW_MEMORY_BOTH == static_cast<int>(Memory::both));

inline bool is_absent(const windrow_vector& vector) { return vector.type == 0 && vector.size == 0; }

template <class T>
VectorView<T> view_from(const windrow_vector& vector, const char* name) {
  if (is_absent(vector)) return {};
  if (vector.type != type_of<T>) {
    refuse("the type of ", name, " is ", name_of(vector.type), ", but must be ",
           name_of(type_of<T>));
  }
  if (vector.memory < WINDROW_MEMORY_HOST || vector.memory > WINDROW_MEMORY_BOTH) {
    refuse("the memory of ", name, " is ", vector.memory, ", which is none of its constants");
  }
  return {static_cast<T*>(vector.data), vector.size, static_cast<Memory>(vector.memory)};
}

inline AnyVectorView values_from(const windrow_vector& vector, const char* name) {
  if (is_absent(vector)) return {};
  return with_value_type(vector.type, name,
                         [&]<class T>(T) -> AnyVectorView { return view_from<T>(vector, name); });
}

inline IndexView indices_from(const windrow_vector& vector, const char* name) {
  if (is_absent(vector)) return {};
  return with_index_type(vector.type, name, [&]<class Index>(Index) -> IndexView {
    return view_from<Index>(vector, name);
  });
}

template <class T>
Scalar<T> scalar_from(const windrow_scalar& scalar, const char* name) {
  if (scalar.device_address != nullptr) {
    return device_scalar(static_cast<const T*>(scalar.device_address));
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (scalar.imag != 0) refuse(name, " is complex, but the vectors are real");
    return scalar.real;
  } else {
    return T(std::complex<double>(scalar.real, scalar.imag));
  }
}

/// The first of them that has a type gives it. If all are absent, the default takes any
/// coefficient.
inline windrow_type type_among(std::initializer_list<windrow_vector> vectors,
                               windrow_type otherwise = WINDROW_COMPLEX_DOUBLE) {
  for (const windrow_vector& vector : vectors) {
    if (!is_absent(vector)) return vector.type;
  }
  return otherwise;
}

template <class Vector>
windrow_vector to_vector(const Vector& vector, windrow_type type) {
  const void* data = vector.data();
  return {const_cast<void*>(data), vector.size(), type, static_cast<int>(vector.memory())};
}

template <class Vector>
windrow_vector to_vector(const Vector& vector) {
  return to_vector(vector, type_of<typename Vector::value_type>);
}

inline windrow_vector to_vector(const IndexView& indices) {
  return to_vector(indices, indices.index_bytes() == 4 ? WINDROW_INT32 : WINDROW_INT64);
}

}  // namespace windrow::c
