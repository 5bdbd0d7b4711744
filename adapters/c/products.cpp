#include <type_traits>

#include "handles.hpp"

namespace windrow::c {
namespace {

using Multiplied = OneOf<Matrix, Transposed, CsrView, SellView, BsrView, PackedView>;

/// Calls `product(kind, typed_output)`, if A can multiply vectors of the type given.
template <class Product>
void with_product(const windrow_matrix* A, const windrow_vector& x, const windrow_vector& output,
                  const char* name, const Product& product) {
  Multiplied::visit(A, "A", [&]<class Kind>(const Kind& kind) {
    const windrow_type type = type_among({output, x}, type_of<typename Kind::value_type>);
    with_value_type(type, name, [&]<class T>(T) {
      if constexpr (std::is_convertible_v<const Kind&, Operator<T>>) {
        product(kind, view_from<T>(output, name));
      } else {
        refuse_types<T, Kind>("A");
      }
    });
  });
}

template <class T>
BatchView<T> batch_from(const windrow_batch& batch, const char* name) {
  const auto array = view_from<T>(batch.array, name);
  if (batch.holds_pointers == 0) return {array, {}, batch.stride, batch.offset, batch.increment};
  const VectorView<T* const> pointers(static_cast<T* const*>(batch.array.data), array.size(),
                                      array.memory());
  return pointer_batch(pointers, batch.offset, batch.increment);
}

}  // namespace
}  // namespace windrow::c

using namespace windrow;
using namespace windrow::c;

windrow_status windrow_multiply(windrow_device* device, windrow_scalar alpha,
                                const windrow_matrix* A, windrow_vector x, windrow_scalar beta,
                                windrow_vector y) {
  return guarded(__func__, [&] {
    with_product(A, x, y, "y", [&]<class T>(const auto& kind, VectorView<T> output) {
      multiply(device_from(device), scalar_from<T>(alpha, "alpha"), kind, view_from<T>(x, "x"),
               scalar_from<T>(beta, "beta"), output);
    });
  });
}

windrow_status windrow_multiply_add(windrow_device* device, const windrow_matrix* A,
                                    windrow_vector x, windrow_vector y, windrow_vector z) {
  return guarded(__func__, [&] {
    with_product(A, x, z, "z", [&]<class T>(const auto& kind, VectorView<T> output) {
      multiply_add(device_from(device), kind, view_from<T>(x, "x"), view_from<T>(y, "y"), output);
    });
  });
}

windrow_status windrow_multiply_dense(windrow_device* device, windrow_scalar alpha,
                                      const windrow_matrix* A, windrow_dense X, windrow_scalar beta,
                                      windrow_dense Y) {
  return guarded(__func__, [&] {
    Multiplied::visit(A, "A", [&]<class Kind>(const Kind& kind) {
      using T = typename Kind::value_type;
      multiply(device_from(device), scalar_from<T>(alpha, "alpha"), kind, dense_from<T>(X, "X"),
               scalar_from<T>(beta, "beta"), dense_from<T>(Y, "Y"));
    });
  });
}

windrow_status windrow_multiply_spaced(windrow_device* device, windrow_scalar alpha,
                                       const windrow_matrix* A, windrow_vector x,
                                       int64_t x_increment, windrow_scalar beta, windrow_vector y,
                                       int64_t y_increment) {
  return guarded(__func__, [&] {
    OneOf<PackedView>::visit(A, "A", [&]<class T>(const PackedView<T>& packed) {
      multiply(device_from(device), scalar_from<T>(alpha, "alpha"), packed,
               spaced(view_from<T>(x, "x"), x_increment), scalar_from<T>(beta, "beta"),
               spaced(view_from<T>(y, "y"), y_increment));
    });
  });
}

windrow_status windrow_multiply_batch(windrow_device* device, int64_t count, int64_t n,
                                      windrow_triangle triangle, windrow_order order,
                                      windrow_scalar alpha, windrow_batch A, windrow_batch x,
                                      windrow_scalar beta, windrow_batch y) {
  return guarded(__func__, [&] {
    with_value_type(type_among({y.array, x.array, A.array}), "y", [&]<class T>(T) {
      const PackedBatch<T> matrices{count, n, triangle_from(triangle), batch_from<T>(A, "A"),
                                    order_from(order)};
      multiply(device_from(device), scalar_from<T>(alpha, "alpha"), matrices, batch_from<T>(x, "x"),
               scalar_from<T>(beta, "beta"), batch_from<T>(y, "y"));
    });
  });
}
