#include "handles.hpp"

using namespace windrow;
using namespace windrow::c;

static_assert(WINDROW_HERMITIAN == static_cast<int>(Symmetry::hermitian));

void windrow_matrix_destroy(windrow_matrix* A) { delete A; }

windrow_status windrow_matrix_create(windrow_device* device, const windrow_matrix* view,
                                     const windrow_matrix_options* options,
                                     windrow_matrix** created) {
  return create(__func__, created, [&] {
    const windrow_matrix_options given = options_from(options);
    const MatrixOptions chosen{given.values_change_often != 0,
                               constant(given.symmetry, Symmetry::hermitian, "symmetry")};
    return OneOf<CsrView, CooView, BsrView>::visit(view, "view", [&](const auto& source) {
      return to_handle(Matrix(device_from(device), source, chosen));
    });
  });
}

windrow_status windrow_matrix_copy(windrow_device* device, const windrow_matrix* A,
                                   windrow_matrix** created) {
  return create(__func__, created, [&] {
    return OneOf<Matrix>::visit(A, "A", [&]<class T>(const Matrix<T>& matrix) {
      return to_handle(Matrix<T>(device_from(device), matrix));
    });
  });
}

windrow_status windrow_matrix_get_statistics(const windrow_matrix* A,
                                             windrow_matrix_statistics* statistics) {
  return guarded(__func__, [&] {
    const Result result(statistics, "statistics");
    OneOf<Matrix>::visit(A, "A", [&](const auto& matrix) {
      const MatrixStatistics all = matrix.statistics();
      windrow_matrix_statistics found{.size = 0,
                                      .rows = matrix.rows(),
                                      .cols = matrix.cols(),
                                      .entries = all.entries,
                                      .longest_row = all.longest_row,
                                      .fill = all.fill,
                                      .bytes_per_entry = all.bytes_per_entry,
                                      .layout_bytes = all.layout_bytes,
                                      .input_map_bytes = all.input_map_bytes,
                                      .transposed_bytes = all.transposed_bytes,
                                      .kernels = {}};
      copy_text(all.kernels, found.kernels);
      result.set(found);
    });
  });
}

windrow_status windrow_transposed(const windrow_matrix* A, int conjugate,
                                  windrow_matrix** created) {
  return create(__func__, created, [&] {
    return OneOf<Matrix>::visit(A, "A", [&](const auto& matrix) {
      return to_handle(conjugate != 0 ? conjugate_transposed(matrix) : transposed(matrix),
                       A->shared);
    });
  });
}

windrow_status windrow_update_values(windrow_device* device, windrow_matrix* A,
                                     windrow_vector values) {
  return guarded(__func__, [&] {
    OneOf<Matrix>::visit(A, "A", [&]<class T>(Matrix<T>& matrix) {
      update_values(device_from(device), matrix, view_from<T>(values, "values"));
    });
  });
}

windrow_status windrow_zero_values(windrow_device* device, windrow_matrix* A) {
  return guarded(__func__, [&] {
    OneOf<Matrix>::visit(A, "A", [&](auto& matrix) { zero_values(device_from(device), matrix); });
  });
}

windrow_status windrow_diagonal(windrow_device* device, const windrow_matrix* A, windrow_vector d) {
  return guarded(__func__, [&] {
    OneOf<Matrix>::visit(A, "A", [&]<class T>(const Matrix<T>& matrix) {
      diagonal(device_from(device), matrix, view_from<T>(d, "d"));
    });
  });
}

windrow_status windrow_renumbering(windrow_device* device, windrow_type type,
                                   const windrow_matrix* A, windrow_vector order,
                                   double* expected_gain) {
  return guarded(__func__, [&] {
    double& gain = required(expected_gain, "expected_gain");
    const auto target = view_from<std::int32_t>(order, "order");
    with_value_type(type, "the values", [&]<class T>(T) {
      const Renumbering found = renumbering(device_from(device), operator_from<T>(A, "A"));
      if (target.size() != found.order.size())
        refuse("order has ", target.size(), " elements, but must have ", found.order.size());
      found.order.copy_to(target);
      device_from(device).synchronize();
      gain = found.expected_gain;
    });
  });
}

windrow_status windrow_prepare(windrow_device* device, const windrow_matrix* A) {
  return guarded(__func__, [&] {
    OneOf<Matrix, Transposed>::visit(
        A, "A", [&](const auto& matrix) { prepare(device_from(device), matrix); });
  });
}
