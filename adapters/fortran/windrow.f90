! Windrow's interface for C, as a Fortran 2018 module. generate.py writes it from windrow.h, which
! describes each name.
module windrow
  use, intrinsic :: iso_c_binding
  implicit none
  private :: view_float, view_double, view_complex_float, view_complex_double, view_int32, view_int64

  integer(c_int), parameter :: windrow_ok = 0
  integer(c_int), parameter :: windrow_invalid_argument = 1
  integer(c_int), parameter :: windrow_invalid_matrix = 2
  integer(c_int), parameter :: windrow_wrong_memory = 3
  integer(c_int), parameter :: windrow_out_of_memory = 4
  integer(c_int), parameter :: windrow_device_unavailable = 5
  integer(c_int), parameter :: windrow_device_failure = 6
  integer(c_int), parameter :: windrow_not_prepared = 7
  integer(c_int), parameter :: windrow_not_finite = 8
  integer(c_int), parameter :: windrow_callback_failed = 9
  integer(c_int), parameter :: windrow_unexpected = -1
  integer(c_int), parameter :: windrow_float = 1
  integer(c_int), parameter :: windrow_double = 2
  integer(c_int), parameter :: windrow_complex_float = 3
  integer(c_int), parameter :: windrow_complex_double = 4
  integer(c_int), parameter :: windrow_int32 = 5
  integer(c_int), parameter :: windrow_int64 = 6
  integer(c_int), parameter :: windrow_memory_host = 0
  integer(c_int), parameter :: windrow_memory_device = 1
  integer(c_int), parameter :: windrow_memory_both = 2
  integer(c_int), parameter :: windrow_device_cpu = 0
  integer(c_int), parameter :: windrow_device_cuda = 1
  integer(c_int), parameter :: windrow_device_hip = 2
  integer(c_int), parameter :: windrow_by_rows = 0
  integer(c_int), parameter :: windrow_by_columns = 1
  integer(c_int), parameter :: windrow_upper = 0
  integer(c_int), parameter :: windrow_lower = 1
  integer(c_int), parameter :: windrow_pad_minus_one = 0
  integer(c_int), parameter :: windrow_pad_repeat_column = 1
  integer(c_int), parameter :: windrow_general = 0
  integer(c_int), parameter :: windrow_symmetric = 1
  integer(c_int), parameter :: windrow_hermitian = 2
  integer(c_int), parameter :: windrow_cg = 0
  integer(c_int), parameter :: windrow_bicgstab = 1
  integer(c_int), parameter :: windrow_gmres = 2
  integer(c_int), parameter :: windrow_minres = 3
  integer(c_int), parameter :: windrow_stop_converged = 0
  integer(c_int), parameter :: windrow_stop_zero_rhs = 1
  integer(c_int), parameter :: windrow_stop_iteration_limit = 2
  integer(c_int), parameter :: windrow_stop_stagnated = 3
  integer(c_int), parameter :: windrow_stop_breakdown = 4
  integer(c_int), parameter :: windrow_stop_indefinite = 5
  integer(c_int), parameter :: windrow_stop_not_finite = 6
  integer(c_int), parameter :: windrow_stop_zero_diagonal = 7
  integer(c_int), parameter :: windrow_stop_cancelled = 8
  integer(c_int), parameter :: windrow_stop_callback_failed = 9
  integer(c_int), parameter :: windrow_stop_not_symmetric = 10
  integer(c_int), parameter :: windrow_stop_too_slow = 11
  integer(c_int), parameter :: windrow_stop_singular = 12
  integer(c_int), parameter :: windrow_batch_auto = 0
  integer(c_int), parameter :: windrow_batch_lu = 1
  integer(c_int), parameter :: windrow_batch_cg = 2
  integer(c_int), parameter :: windrow_batch_bicgstab = 3
  integer(c_int), parameter :: windrow_batch_gmres = 4

  type, bind(c) :: windrow_vector
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: size = 0
    integer(c_int) :: type = 0
    integer(c_int) :: memory = 0
  end type

  type, bind(c) :: windrow_scalar
    real(c_double) :: real = 0
    real(c_double) :: imag = 0
    type(c_ptr) :: device_address = c_null_ptr
  end type

  type, bind(c) :: windrow_device_options
    integer(c_size_t) :: size = 64
    integer(c_int) :: threads = 0
    integer(c_int) :: use_stream = 0
    type(c_ptr) :: stream = c_null_ptr
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: deallocate = c_null_funptr
    type(c_ptr) :: allocator_context = c_null_ptr
    type(c_ptr) :: tuning = c_null_ptr
    integer(c_int) :: counters = 0
    integer(c_int) :: check_numerics = 0
  end type

  type, bind(c) :: windrow_device_info
    integer(c_size_t) :: size = 312
    integer(c_int) :: kind = 0
    integer(c_int) :: index = 0
    integer(c_int) :: threads = 0
    integer(c_int) :: memory = 0
    type(c_ptr) :: stream = c_null_ptr
    integer(c_int64_t) :: held_bytes = 0
    integer(c_int64_t) :: scratch_bytes = 0
    integer(c_int64_t) :: peak_bytes = 0
    character(kind=c_char) :: description(256) = c_null_char
  end type

  type, bind(c) :: windrow_counters
    integer(c_size_t) :: size = 56
    integer(c_int64_t) :: calls = 0
    integer(c_int64_t) :: flops = 0
    integer(c_int64_t) :: bytes_moved = 0
    integer(c_int64_t) :: bytes_to_device = 0
    integer(c_int64_t) :: bytes_to_host = 0
    real(c_double) :: seconds = 0
  end type

  type, bind(c) :: windrow_view_arrays
    integer(c_size_t) :: size = 104
    type(windrow_vector) :: offsets = windrow_vector()
    type(windrow_vector) :: columns = windrow_vector()
    type(windrow_vector) :: values = windrow_vector()
    type(windrow_vector) :: row_lengths = windrow_vector()
  end type

  type, bind(c) :: windrow_matrix_options
    integer(c_size_t) :: size = 24
    integer(c_int64_t) :: values_change_often = 0
    integer(c_int64_t) :: symmetry = 0
  end type

  type, bind(c) :: windrow_matrix_statistics
    integer(c_size_t) :: size = 336
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: entries = 0
    integer(c_int64_t) :: longest_row = 0
    real(c_double) :: fill = 0
    real(c_double) :: bytes_per_entry = 0
    integer(c_int64_t) :: layout_bytes = 0
    integer(c_int64_t) :: input_map_bytes = 0
    integer(c_int64_t) :: transposed_bytes = 0
    character(kind=c_char) :: kernels(256) = c_null_char
  end type

  type, bind(c) :: windrow_dense
    type(windrow_vector) :: values = windrow_vector()
    integer(c_int64_t) :: rows = 0
    integer(c_int64_t) :: cols = 0
    integer(c_int64_t) :: leading = 0
    integer(c_int) :: order = 0
  end type

  type, bind(c) :: windrow_batch
    type(windrow_vector) :: array = windrow_vector()
    integer(c_int64_t) :: stride = 0
    integer(c_int64_t) :: offset = 0
    integer(c_int64_t) :: increment = 0
    integer(c_int) :: holds_pointers = 0
  end type

  type, bind(c) :: windrow_preconditioner_options
    integer(c_size_t) :: size = 80
    integer(c_int64_t) :: block_size = 0
    type(windrow_vector) :: near_null_space = windrow_vector()
    integer(c_int64_t) :: full_precision = 0
    real(c_double) :: drop_tolerance = 0
    integer(c_int64_t) :: complete = 0
    real(c_double) :: max_fill = 0
    integer(c_int64_t) :: forbid_cholesky = 0
  end type

  type, bind(c) :: windrow_preconditioner_statistics
    integer(c_size_t) :: size = 2128
    integer(c_int64_t) :: levels = 0
    integer(c_int64_t) :: block_size = 0
    integer(c_int64_t) :: bytes = 0
    real(c_double) :: operator_complexity = 0
    character(kind=c_char) :: summary(2048) = c_null_char
    integer(c_int64_t) :: is_cholesky = 0
    integer(c_int64_t) :: factor_entries = 0
    integer(c_int64_t) :: mended_pivots = 0
    real(c_double) :: shift = 0
    real(c_double) :: drop_tolerance = 0
  end type

  type, bind(c) :: windrow_gmres_options
    integer(c_size_t) :: size = 16
    integer(c_int) :: restart = 0
    integer(c_int) :: flexible = 0
  end type

  type, bind(c) :: windrow_solve_options
    integer(c_size_t) :: size = 104
    real(c_double) :: rtol = 0
    real(c_double) :: atol = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int) :: ignore_rtol = 0
    integer(c_int) :: start_from_zero = 0
    type(c_funptr) :: monitor = c_null_funptr
    type(c_ptr) :: monitor_context = c_null_ptr
    integer(c_int64_t) :: monitor_interval = 0
    type(windrow_vector) :: null_space = windrow_vector()
    integer(c_int64_t) :: renumbers = 0
    type(c_ptr) :: monitor_column = c_null_ptr
  end type

  type, bind(c) :: windrow_attempt
    integer(c_int) :: method = 0
    integer(c_int) :: reason = 0
    type(c_ptr) :: preconditioner = c_null_ptr
    type(c_ptr) :: why = c_null_ptr
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: relative_residual = 0
  end type

  type, bind(c) :: windrow_solve_report
    integer(c_size_t) :: size = 96
    integer(c_int) :: reason = 0
    integer(c_int) :: converged = 0
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
    real(c_double) :: relative_residual = 0
    type(c_ptr) :: description = c_null_ptr
    type(c_ptr) :: history = c_null_ptr
    integer(c_int64_t) :: history_size = 0
    type(c_ptr) :: hint = c_null_ptr
    type(c_ptr) :: attempts = c_null_ptr
    integer(c_int64_t) :: attempt_count = 0
    integer(c_int64_t) :: renumbered_iterations = 0
  end type

  type, bind(c) :: windrow_batch_options
    integer(c_size_t) :: size = 48
    integer(c_int) :: method = 0
    integer(c_int) :: start_from_zero = 0
    real(c_double) :: rtol = 0
    real(c_double) :: atol = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int) :: restart = 0
    integer(c_int) :: ignore_rtol = 0
  end type

  type, bind(c) :: windrow_system_report
    integer(c_int) :: reason = 0
    integer(c_int) :: method = 0
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0
    real(c_double) :: relative_residual = 0
  end type

  ! The windrow_vector of a contiguous array on the host, which must be a target.
  interface windrow_view
    module procedure view_float, view_double, view_complex_float, view_complex_double, view_int32, view_int64
  end interface

  interface
    type(c_ptr) function windrow_last_error() bind(c)
      import
    end function

    type(c_ptr) function windrow_version() bind(c)
      import
    end function

    type(windrow_vector) function windrow_host_vector(data, size, type) bind(c)
      import
      type(c_ptr), value :: data
      integer(c_int64_t), value :: size
      integer(c_int), value :: type
    end function

    type(windrow_vector) function windrow_device_vector(data, size, type) bind(c)
      import
      type(c_ptr), value :: data
      integer(c_int64_t), value :: size
      integer(c_int), value :: type
    end function

    integer(c_int) function windrow_device_count(kind, count) bind(c)
      import
      integer(c_int), value :: kind
      integer(c_int), intent(inout), optional :: count
    end function

    integer(c_int) function windrow_device_create(name, options, created) bind(c)
      import
      character(kind=c_char), intent(in), optional :: name(*)
      type(windrow_device_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    subroutine windrow_device_destroy(device) bind(c)
      import
      type(c_ptr), value :: device
    end subroutine

    integer(c_int) function windrow_device_get_info(device, info) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_device_info), intent(inout), optional :: info
    end function

    integer(c_int) function windrow_device_get_counters(device, counters) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_counters), intent(inout), optional :: counters
    end function

    integer(c_int) function windrow_device_reset_counters(device) bind(c)
      import
      type(c_ptr), value :: device
    end function

    integer(c_int) function windrow_device_synchronize(device) bind(c)
      import
      type(c_ptr), value :: device
    end function

    integer(c_int) function windrow_device_release_scratch(device) bind(c)
      import
      type(c_ptr), value :: device
    end function

    integer(c_int) function windrow_array_create(device, size, type, created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: size
      integer(c_int), value :: type
      type(c_ptr), intent(inout), optional :: created
    end function

    subroutine windrow_array_destroy(array) bind(c)
      import
      type(c_ptr), value :: array
    end subroutine

    type(windrow_vector) function windrow_array_vector(array) bind(c)
      import
      type(c_ptr), value :: array
    end function

    integer(c_int) function windrow_array_copy_from(array, source) bind(c)
      import
      type(c_ptr), value :: array
      type(windrow_vector), value :: source
    end function

    integer(c_int) function windrow_array_copy_to(array, target) bind(c)
      import
      type(c_ptr), value :: array
      type(windrow_vector), value :: target
    end function

    subroutine windrow_matrix_destroy(A) bind(c)
      import
      type(c_ptr), value :: A
    end subroutine

    integer(c_int) function windrow_csr_view(rows, cols, offsets, columns, values, base, &
        created) bind(c)
      import
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      type(windrow_vector), value :: offsets
      type(windrow_vector), value :: columns
      type(windrow_vector), value :: values
      integer(c_int), value :: base
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_coo_view(rows, cols, row_indices, columns, values, base, &
        created) bind(c)
      import
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      type(windrow_vector), value :: row_indices
      type(windrow_vector), value :: columns
      type(windrow_vector), value :: values
      integer(c_int), value :: base
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_sell_view(rows, cols, slice_height, slice_offsets, &
        columns, values, base, row_lengths, created) bind(c)
      import
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      integer(c_int64_t), value :: slice_height
      type(windrow_vector), value :: slice_offsets
      type(windrow_vector), value :: columns
      type(windrow_vector), value :: values
      integer(c_int), value :: base
      type(windrow_vector), value :: row_lengths
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_bsr_view(rows, cols, block_rows, block_cols, order, &
        offsets, columns, values, base, created) bind(c)
      import
      integer(c_int64_t), value :: rows
      integer(c_int64_t), value :: cols
      integer(c_int64_t), value :: block_rows
      integer(c_int64_t), value :: block_cols
      integer(c_int), value :: order
      type(windrow_vector), value :: offsets
      type(windrow_vector), value :: columns
      type(windrow_vector), value :: values
      integer(c_int), value :: base
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_packed_view(n, triangle, values, order, created) bind(c)
      import
      integer(c_int64_t), value :: n
      integer(c_int), value :: triangle
      type(windrow_vector), value :: values
      integer(c_int), value :: order
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_validate(device, A) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
    end function

    integer(c_int) function windrow_inspect(device, A) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
    end function

    integer(c_int) function windrow_to_csr(device, A, offset_type, created) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      integer(c_int), value :: offset_type
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_to_sell(device, A, slice_height, padding, offset_type, &
        created) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      integer(c_int64_t), value :: slice_height
      integer(c_int), value :: padding
      integer(c_int), value :: offset_type
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_to_bsr(device, A, block_rows, block_cols, order, &
        offset_type, created) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      integer(c_int64_t), value :: block_rows
      integer(c_int64_t), value :: block_cols
      integer(c_int), value :: order
      integer(c_int), value :: offset_type
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_view_get_arrays(A, arrays) bind(c)
      import
      type(c_ptr), value :: A
      type(windrow_view_arrays), intent(inout), optional :: arrays
    end function

    integer(c_int) function windrow_matrix_create(device, view, options, created) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: view
      type(windrow_matrix_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_matrix_copy(device, A, created) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_matrix_get_statistics(A, statistics) bind(c)
      import
      type(c_ptr), value :: A
      type(windrow_matrix_statistics), intent(inout), optional :: statistics
    end function

    integer(c_int) function windrow_transposed(A, conjugate, created) bind(c)
      import
      type(c_ptr), value :: A
      integer(c_int), value :: conjugate
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_update_values(device, A, values) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      type(windrow_vector), value :: values
    end function

    integer(c_int) function windrow_zero_values(device, A) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
    end function

    integer(c_int) function windrow_diagonal(device, A, d) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      type(windrow_vector), value :: d
    end function

    integer(c_int) function windrow_renumbering(device, type, A, order, expected_gain) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(windrow_vector), value :: order
      real(c_double), intent(inout), optional :: expected_gain
    end function

    integer(c_int) function windrow_prepare(device, A) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
    end function

    integer(c_int) function windrow_multiply(device, alpha, A, x, beta, y) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_scalar), value :: alpha
      type(c_ptr), value :: A
      type(windrow_vector), value :: x
      type(windrow_scalar), value :: beta
      type(windrow_vector), value :: y
    end function

    integer(c_int) function windrow_multiply_add(device, A, x, y, z) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: A
      type(windrow_vector), value :: x
      type(windrow_vector), value :: y
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_multiply_spaced(device, alpha, A, x, x_increment, beta, y, &
        y_increment) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_scalar), value :: alpha
      type(c_ptr), value :: A
      type(windrow_vector), value :: x
      integer(c_int64_t), value :: x_increment
      type(windrow_scalar), value :: beta
      type(windrow_vector), value :: y
      integer(c_int64_t), value :: y_increment
    end function

    integer(c_int) function windrow_multiply_dense(device, alpha, A, X, beta, Y) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_scalar), value :: alpha
      type(c_ptr), value :: A
      type(windrow_dense), value :: X
      type(windrow_scalar), value :: beta
      type(windrow_dense), value :: Y
    end function

    integer(c_int) function windrow_multiply_batch(device, count, n, triangle, order, alpha, &
        A, x, beta, y) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      integer(c_int64_t), value :: n
      integer(c_int), value :: triangle
      integer(c_int), value :: order
      type(windrow_scalar), value :: alpha
      type(windrow_batch), value :: A
      type(windrow_batch), value :: x
      type(windrow_scalar), value :: beta
      type(windrow_batch), value :: y
    end function

    integer(c_int) function windrow_fill(device, c, z) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_scalar), value :: c
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_copy(device, x, z) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_vector), value :: x
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_scale(device, c, x, z) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_scalar), value :: c
      type(windrow_vector), value :: x
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_linear_sum(device, a, x, b, y, z) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_scalar), value :: a
      type(windrow_vector), value :: x
      type(windrow_scalar), value :: b
      type(windrow_vector), value :: y
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_multiply_elements(device, x, y, z) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_vector), value :: x
      type(windrow_vector), value :: y
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_dot(device, x, y, result) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_vector), value :: x
      type(windrow_vector), value :: y
      type(windrow_vector), value :: result
    end function

    integer(c_int) function windrow_norm(device, x, result) bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_vector), value :: x
      type(windrow_vector), value :: result
    end function

    integer(c_int) function windrow_linear_combination(device, count, c, X, z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), value :: c
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_scale_add_multi(device, count, c, x, Y, Z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), value :: c
      type(windrow_vector), value :: x
      type(windrow_vector), intent(in), optional :: Y(*)
      type(windrow_vector), intent(in), optional :: Z(*)
    end function

    integer(c_int) function windrow_dot_multi(device, count, x, Y, results) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), value :: x
      type(windrow_vector), intent(in), optional :: Y(*)
      type(windrow_vector), value :: results
    end function

    integer(c_int) function windrow_fill_each(device, count, c, Z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_scalar), value :: c
      type(windrow_vector), intent(in), optional :: Z(*)
    end function

    integer(c_int) function windrow_scale_each(device, count, c, X, Z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), value :: c
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_vector), intent(in), optional :: Z(*)
    end function

    integer(c_int) function windrow_linear_sum_each(device, count, a, X, b, Y, Z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_scalar), value :: a
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_scalar), value :: b
      type(windrow_vector), intent(in), optional :: Y(*)
      type(windrow_vector), intent(in), optional :: Z(*)
    end function

    integer(c_int) function windrow_linear_combination_each(device, count, c, X, Z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), value :: c
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_vector), intent(in), optional :: Z(*)
    end function

    integer(c_int) function windrow_scale_add_multi_each(device, count, c, X, Y, Z) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), value :: c
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_vector), intent(in), optional :: Y(*)
      type(windrow_vector), intent(in), optional :: Z(*)
    end function

    integer(c_int) function windrow_weighted_squares(device, count, X, W, mask, results) &
        bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_vector), intent(in), optional :: W(*)
      type(windrow_vector), intent(in), optional :: mask(*)
      type(windrow_vector), value :: results
    end function

    integer(c_int) function windrow_wrms_norms(device, count, X, W, mask, results) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(windrow_vector), intent(in), optional :: X(*)
      type(windrow_vector), intent(in), optional :: W(*)
      type(windrow_vector), intent(in), optional :: mask(*)
      type(windrow_vector), value :: results
    end function

    integer(c_int) function windrow_callback_matrix(n, type, apply, context, capturable, &
        created) bind(c)
      import
      integer(c_int64_t), value :: n
      integer(c_int), value :: type
      type(c_funptr), value :: apply
      type(c_ptr), value :: context
      integer(c_int), value :: capturable
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_preconditioner_named(device, name, type, A, options, &
        created) bind(c)
      import
      type(c_ptr), value :: device
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(windrow_preconditioner_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_jacobi(device, type, A, created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_block_jacobi(device, type, A, block_size, created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      integer(c_int64_t), value :: block_size
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_amg(device, type, A, options, created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(windrow_preconditioner_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_ilu(device, type, A, options, created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(windrow_preconditioner_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_triangular(device, type, A, triangle, unit_diagonal, &
        created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      integer(c_int), value :: triangle
      integer(c_int), value :: unit_diagonal
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_block_diagonal(count, parts, created) bind(c)
      import
      integer(c_int64_t), value :: count
      type(c_ptr), intent(in), optional :: parts(*)
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_rigid_body_modes(device, coordinates, dimensions, modes) &
        bind(c)
      import
      type(c_ptr), value :: device
      type(windrow_vector), value :: coordinates
      integer(c_int64_t), value :: dimensions
      type(windrow_vector), value :: modes
    end function

    integer(c_int) function windrow_preconditioner_create(type, inverse, created) bind(c)
      import
      integer(c_int), value :: type
      type(c_ptr), value :: inverse
      type(c_ptr), intent(inout), optional :: created
    end function

    subroutine windrow_preconditioner_destroy(M) bind(c)
      import
      type(c_ptr), value :: M
    end subroutine

    integer(c_int) function windrow_preconditioner_apply(device, M, r, z) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: M
      type(windrow_vector), value :: r
      type(windrow_vector), value :: z
    end function

    integer(c_int) function windrow_preconditioner_apply_dense(device, M, R, Z) bind(c)
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: M
      type(windrow_dense), value :: R
      type(windrow_dense), value :: Z
    end function

    integer(c_int) function windrow_preconditioner_refresh(M, A) bind(c)
      import
      type(c_ptr), value :: M
      type(c_ptr), value :: A
    end function

    integer(c_int) function windrow_preconditioner_singular_row(M, row) bind(c)
      import
      type(c_ptr), value :: M
      integer(c_int64_t), intent(inout), optional :: row
    end function

    integer(c_int) function windrow_preconditioner_get_statistics(M, statistics) bind(c)
      import
      type(c_ptr), value :: M
      type(windrow_preconditioner_statistics), intent(inout), optional :: statistics
    end function

    integer(c_int) function windrow_method_named(name, method) bind(c)
      import
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int), intent(inout), optional :: method
    end function

    integer(c_int) function windrow_solver_create(device, method, type, A, M, options, &
        created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: method
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(c_ptr), value :: M
      type(windrow_gmres_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_solver_create_auto(device, type, A, options, created) &
        bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: type
      type(c_ptr), value :: A
      type(windrow_preconditioner_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: created
    end function

    integer(c_int) function windrow_solver_refresh(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end function

    subroutine windrow_solver_destroy(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function windrow_solve(solver, b, x, options, report) bind(c)
      import
      type(c_ptr), value :: solver
      type(windrow_vector), value :: b
      type(windrow_vector), value :: x
      type(windrow_solve_options), intent(in), optional :: options
      type(windrow_solve_report), intent(inout), optional :: report
    end function

    integer(c_int) function windrow_solve_dense(solver, B, X, options, failures) bind(c)
      import
      type(c_ptr), value :: solver
      type(windrow_dense), value :: B
      type(windrow_dense), value :: X
      type(windrow_solve_options), intent(in), optional :: options
      integer(c_int64_t), intent(inout), optional :: failures
    end function

    integer(c_int) function windrow_solver_get_report(solver, column, report) bind(c)
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), value :: column
      type(windrow_solve_report), intent(inout), optional :: report
    end function

    integer(c_int) function windrow_batch_matrix_create(device, count, view, created) bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int64_t), value :: count
      type(c_ptr), value :: view
      type(c_ptr), intent(inout), optional :: created
    end function

    subroutine windrow_batch_matrix_destroy(A) bind(c)
      import
      type(c_ptr), value :: A
    end subroutine

    integer(c_int) function windrow_batch_update_values(A, values) bind(c)
      import
      type(c_ptr), value :: A
      type(windrow_vector), value :: values
    end function

    integer(c_int) function windrow_batch_multiply(alpha, A, x, beta, y) bind(c)
      import
      type(windrow_scalar), value :: alpha
      type(c_ptr), value :: A
      type(windrow_vector), value :: x
      type(windrow_scalar), value :: beta
      type(windrow_vector), value :: y
    end function

    integer(c_int) function windrow_batch_solve(A, b, x, options, failures, reports) bind(c)
      import
      type(c_ptr), value :: A
      type(windrow_vector), value :: b
      type(windrow_vector), value :: x
      type(windrow_batch_options), intent(in), optional :: options
      integer(c_int64_t), intent(inout), optional :: failures
      type(windrow_system_report), intent(inout), optional :: reports(*)
    end function
  end interface

contains

  ! What windrow_last_error points to.
  function windrow_error_message() result(text)
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    integer :: length

    call c_f_pointer(windrow_last_error(), letters, [huge(length)])
    length = 0
    do while (letters(length + 1) /= c_null_char)
      length = length + 1
    end do
    text = transfer(letters(:length), repeat(' ', length))
  end function

  type(windrow_vector) function view_float(array) result(view)
    real(c_float), target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_float)
    if (view%size > 0) view%data = c_loc(array)
  end function

  type(windrow_vector) function view_double(array) result(view)
    real(c_double), target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_double)
    if (view%size > 0) view%data = c_loc(array)
  end function

  type(windrow_vector) function view_complex_float(array) result(view)
    complex(c_float_complex), target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_complex_float)
    if (view%size > 0) view%data = c_loc(array)
  end function

  type(windrow_vector) function view_complex_double(array) result(view)
    complex(c_double_complex), target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_complex_double)
    if (view%size > 0) view%data = c_loc(array)
  end function

  type(windrow_vector) function view_int32(array) result(view)
    integer(c_int32_t), target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_int32)
    if (view%size > 0) view%data = c_loc(array)
  end function

  type(windrow_vector) function view_int64(array) result(view)
    integer(c_int64_t), target, intent(in) :: array(..)

    if (.not. is_contiguous(array)) error stop 'windrow_view: the array has gaps'
    view = windrow_vector(c_null_ptr, size(array, kind=c_int64_t), windrow_int64)
    if (view%size > 0) view%data = c_loc(array)
  end function
end module
