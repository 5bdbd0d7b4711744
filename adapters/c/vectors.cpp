#include <cstdint>
#include <initializer_list>

#include "handles.hpp"

namespace windrow::c {
namespace {

/// The caller's vectors, as the function that a VectorList or a VectorGrid borrows.
template <class T>
struct Vectors {
  VectorView<T> operator()(std::int64_t j) const {
    return view_from<T>((&required(first, name))[j], name);
  }
  VectorView<T> operator()(std::int64_t k, std::int64_t j) const { return (*this)(k * count + j); }

  VectorList<const T> inputs() const { return {count, *this}; }
  VectorList<T> outputs() const { return {count, *this}; }
  VectorGrid<const T> input_grid(std::int64_t rows) const { return {rows, count, *this}; }
  VectorGrid<T> output_grid(std::int64_t rows) const { return {rows, count, *this}; }

  std::int64_t count;
  const windrow_vector* first;
  const char* name;
};

/// The first that has a type.
windrow_vector first_of(std::int64_t count, const windrow_vector* list) {
  for (std::int64_t j = 0; list != nullptr && j < count; ++j) {
    if (!is_absent(list[j])) return list[j];
  }
  return {};
}

/// Calls `operation(device, T{})`, for the type of `operands`.
template <class Operation>
windrow_status operate(const char* function, const windrow_device* device,
                       std::initializer_list<windrow_vector> operands, const Operation& operation) {
  return guarded(function, [&] {
    with_value_type(type_among(operands), "the vectors",
                    [&](auto zero) { operation(device_from(device), zero); });
  });
}

/// `weigh` takes the arguments of weighted_squares, with or without a mask.
template <class Weigh>
windrow_status operate_with_weights(const char* function, const windrow_device* device,
                                    std::int64_t count, const windrow_vector* X,
                                    const windrow_vector* W, const windrow_vector* mask,
                                    const windrow_vector& results, const Weigh& weigh) {
  return operate(
      function, device, {first_of(count, X), results}, [&]<class T>(const Device& on, T) {
        using Real = RealPart<T>;
        const Vectors<T> vectors{count, X, "X"};
        const Vectors<Real> weights{count, W, "W"};
        const VectorView<Real> sums = view_from<Real>(results, "results");
        if (mask == nullptr) return weigh(on, vectors.inputs(), weights.inputs(), sums);
        weigh(on, vectors.inputs(), weights.inputs(), view_from<Real>(*mask, "mask"), sums);
      });
}

}  // namespace
}  // namespace windrow::c

using namespace windrow;
using namespace windrow::c;

windrow_status windrow_fill(windrow_device* device, windrow_scalar c, windrow_vector z) {
  return operate(__func__, device, {z}, [&]<class T>(const Device& on, T) {
    fill(on, scalar_from<T>(c, "c"), view_from<T>(z, "z"));
  });
}

windrow_status windrow_copy(windrow_device* device, windrow_vector x, windrow_vector z) {
  return operate(__func__, device, {z, x}, [&]<class T>(const Device& on, T) {
    copy(on, view_from<T>(x, "x"), view_from<T>(z, "z"));
  });
}

windrow_status windrow_scale(windrow_device* device, windrow_scalar c, windrow_vector x,
                             windrow_vector z) {
  return operate(__func__, device, {z, x}, [&]<class T>(const Device& on, T) {
    scale(on, scalar_from<T>(c, "c"), view_from<T>(x, "x"), view_from<T>(z, "z"));
  });
}

windrow_status windrow_linear_sum(windrow_device* device, windrow_scalar a, windrow_vector x,
                                  windrow_scalar b, windrow_vector y, windrow_vector z) {
  return operate(__func__, device, {z, x, y}, [&]<class T>(const Device& on, T) {
    linear_sum(on, scalar_from<T>(a, "a"), view_from<T>(x, "x"), scalar_from<T>(b, "b"),
               view_from<T>(y, "y"), view_from<T>(z, "z"));
  });
}

windrow_status windrow_multiply_elements(windrow_device* device, windrow_vector x, windrow_vector y,
                                         windrow_vector z) {
  return operate(__func__, device, {z, x, y}, [&]<class T>(const Device& on, T) {
    multiply_elements(on, view_from<T>(x, "x"), view_from<T>(y, "y"), view_from<T>(z, "z"));
  });
}

windrow_status windrow_dot(windrow_device* device, windrow_vector x, windrow_vector y,
                           windrow_vector result) {
  return operate(__func__, device, {x, result}, [&]<class T>(const Device& on, T) {
    dot(on, view_from<T>(x, "x"), view_from<T>(y, "y"), view_from<T>(result, "result"));
  });
}

windrow_status windrow_norm(windrow_device* device, windrow_vector x, windrow_vector result) {
  return operate(__func__, device, {x, result}, [&]<class T>(const Device& on, T) {
    norm(on, view_from<T>(x, "x"), view_from<RealPart<T>>(result, "result"));
  });
}

windrow_status windrow_linear_combination(windrow_device* device, int64_t count, windrow_vector c,
                                          const windrow_vector* X, windrow_vector z) {
  return operate(__func__, device, {z, c}, [&]<class T>(const Device& on, T) {
    linear_combination(on, view_from<T>(c, "c"), Vectors<T>{count, X, "X"}.inputs(),
                       view_from<T>(z, "z"));
  });
}

windrow_status windrow_scale_add_multi(windrow_device* device, int64_t count, windrow_vector c,
                                       windrow_vector x, const windrow_vector* Y,
                                       const windrow_vector* Z) {
  return operate(__func__, device, {x, c}, [&]<class T>(const Device& on, T) {
    scale_add_multi(on, view_from<T>(c, "c"), view_from<T>(x, "x"),
                    Vectors<T>{count, Y, "Y"}.inputs(), Vectors<T>{count, Z, "Z"}.outputs());
  });
}

windrow_status windrow_dot_multi(windrow_device* device, int64_t count, windrow_vector x,
                                 const windrow_vector* Y, windrow_vector results) {
  return operate(__func__, device, {x, results}, [&]<class T>(const Device& on, T) {
    dot_multi(on, view_from<T>(x, "x"), Vectors<T>{count, Y, "Y"}.inputs(),
              view_from<T>(results, "results"));
  });
}

windrow_status windrow_fill_each(windrow_device* device, int64_t count, windrow_scalar c,
                                 const windrow_vector* Z) {
  return operate(__func__, device, {first_of(count, Z)}, [&]<class T>(const Device& on, T) {
    fill_each(on, scalar_from<T>(c, "c"), Vectors<T>{count, Z, "Z"}.outputs());
  });
}

windrow_status windrow_scale_each(windrow_device* device, int64_t count, windrow_vector c,
                                  const windrow_vector* X, const windrow_vector* Z) {
  return operate(__func__, device, {first_of(count, Z), c}, [&]<class T>(const Device& on, T) {
    scale_each(on, view_from<T>(c, "c"), Vectors<T>{count, X, "X"}.inputs(),
               Vectors<T>{count, Z, "Z"}.outputs());
  });
}

windrow_status windrow_linear_sum_each(windrow_device* device, int64_t count, windrow_scalar a,
                                       const windrow_vector* X, windrow_scalar b,
                                       const windrow_vector* Y, const windrow_vector* Z) {
  return operate(__func__, device, {first_of(count, Z), first_of(count, X), first_of(count, Y)},
                 [&]<class T>(const Device& on, T) {
                   linear_sum_each(on, scalar_from<T>(a, "a"), Vectors<T>{count, X, "X"}.inputs(),
                                   scalar_from<T>(b, "b"), Vectors<T>{count, Y, "Y"}.inputs(),
                                   Vectors<T>{count, Z, "Z"}.outputs());
                 });
}

windrow_status windrow_linear_combination_each(windrow_device* device, int64_t count,
                                               windrow_vector c, const windrow_vector* X,
                                               const windrow_vector* Z) {
  return operate(__func__, device, {first_of(count, Z), c}, [&]<class T>(const Device& on, T) {
    linear_combination_each(on, view_from<T>(c, "c"), Vectors<T>{count, X, "X"}.input_grid(c.size),
                            Vectors<T>{count, Z, "Z"}.outputs());
  });
}

windrow_status windrow_scale_add_multi_each(windrow_device* device, int64_t count, windrow_vector c,
                                            const windrow_vector* X, const windrow_vector* Y,
                                            const windrow_vector* Z) {
  return operate(__func__, device, {first_of(count, X), c}, [&]<class T>(const Device& on, T) {
    scale_add_multi_each(on, view_from<T>(c, "c"), Vectors<T>{count, X, "X"}.inputs(),
                         Vectors<T>{count, Y, "Y"}.input_grid(c.size),
                         Vectors<T>{count, Z, "Z"}.output_grid(c.size));
  });
}

windrow_status windrow_weighted_squares(windrow_device* device, int64_t count,
                                        const windrow_vector* X, const windrow_vector* W,
                                        const windrow_vector* mask, windrow_vector results) {
  return operate_with_weights(__func__, device, count, X, W, mask, results,
                              [](const auto&... arguments) { weighted_squares(arguments...); });
}

windrow_status windrow_wrms_norms(windrow_device* device, int64_t count, const windrow_vector* X,
                                  const windrow_vector* W, const windrow_vector* mask,
                                  windrow_vector results) {
  return operate_with_weights(__func__, device, count, X, W, mask, results,
                              [](const auto&... arguments) { wrms_norms(arguments...); });
}
