// The layouts that programs built with a released header rely on. A field may only be appended.

#include <cstddef>

#include "windrow/windrow.h"

#if __SIZEOF_POINTER__ == 8

// A new field in padding at the end would leave the size as it was, and so go unnoticed.
#define GROWS_AFTER(Struct, last, released_bytes)                                    \
  static_assert(offsetof(Struct, size) == 0 &&                                       \
                offsetof(Struct, last) + sizeof(Struct::last) == (released_bytes) && \
                (released_bytes) % alignof(Struct) == 0)

GROWS_AFTER(windrow_device_options, check_numerics, 64);
GROWS_AFTER(windrow_device_info, description, 312);
GROWS_AFTER(windrow_counters, seconds, 56);
GROWS_AFTER(windrow_view_arrays, row_lengths, 104);
GROWS_AFTER(windrow_matrix_options, values_change_often, 16);
GROWS_AFTER(windrow_matrix_statistics, kernels, 336);
GROWS_AFTER(windrow_preconditioner_options, full_precision, 48);
GROWS_AFTER(windrow_preconditioner_statistics, summary, 2088);
GROWS_AFTER(windrow_gmres_options, flexible, 16);
GROWS_AFTER(windrow_solve_options, monitor_interval, 64);
GROWS_AFTER(windrow_solve_report, history_size, 64);

// These are passed by value, so they never grow.
static_assert(sizeof(windrow_vector) == 24 && sizeof(windrow_scalar) == 24 &&
              sizeof(windrow_batch) == 56);

#endif
