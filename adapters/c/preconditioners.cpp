#include <variant>

#include "handles.hpp"

namespace windrow::c {
namespace {

/// `make` takes A as an Operator for vectors of `type`.
template <class Make>
windrow_status create_preconditioner(const char* function, windrow_type type,
                                     const windrow_matrix* A, const char* name,
                                     windrow_preconditioner** created, const Make& make) {
  return create(function, created, [&] {
    return with_value_type(type, "the vectors",
                           [&]<class T>(T) { return make(operator_from<T>(A, name)); });
  });
}

}  // namespace
}  // namespace windrow::c

using namespace windrow;
using namespace windrow::c;

windrow_status windrow_preconditioner_named(windrow_device* device, const char* name,
                                            windrow_type type, const windrow_matrix* A,
                                            const windrow_preconditioner_options* options,
                                            windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{
            nullptr, Preconditioner<T>::named(device_from(device), &required(name, "name"), typed,
                                              {.block_size = options_from(options).block_size})};
      });
}

windrow_status windrow_jacobi(windrow_device* device, windrow_type type, const windrow_matrix* A,
                              windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{nullptr,
                                      Preconditioner<T>::jacobi(device_from(device), typed)};
      });
}

windrow_status windrow_block_jacobi(windrow_device* device, windrow_type type,
                                    const windrow_matrix* A, int64_t block_size,
                                    windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, A, "A", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{
            nullptr, Preconditioner<T>::block_jacobi(device_from(device), typed, block_size)};
      });
}

windrow_status windrow_preconditioner_create(windrow_type type, const windrow_matrix* inverse,
                                             windrow_preconditioner** created) {
  return create_preconditioner(
      __func__, type, inverse, "inverse", created, [&]<class T>(const Operator<T>& typed) {
        return windrow_preconditioner{inverse->shared, Preconditioner<T>(typed)};
      });
}

void windrow_preconditioner_destroy(windrow_preconditioner* M) { delete M; }

windrow_status windrow_preconditioner_apply(windrow_device* device, const windrow_preconditioner* M,
                                            windrow_vector r, windrow_vector z) {
  return guarded(__func__, [&] {
    const auto apply = [&]<class T>(const Preconditioner<T>& typed) {
      typed.apply(device_from(device), view_from<T>(r, "r"), view_from<T>(z, "z"));
    };
    std::visit(apply, required(M, "M").typed);
  });
}

windrow_status windrow_preconditioner_refresh(windrow_preconditioner* M, const windrow_matrix* A) {
  return guarded(__func__, [&] {
    std::visit([&]<class T>(Preconditioner<T>& typed) { typed.refresh(operator_from<T>(A, "A")); },
               required(M, "M").typed);
  });
}

windrow_status windrow_preconditioner_singular_row(const windrow_preconditioner* M, int64_t* row) {
  return guarded(__func__, [&] {
    required(row, "row") =
        std::visit([](const auto& typed) { return typed.singular_row().value_or(-1); },
                   required(M, "M").typed);
  });
}
