! What the example leaves out: sizes, errors, lists, complex numbers and a batch.
program module_test
  use windrow
  implicit none

  type(c_ptr) :: device, view, batch
  type(windrow_device_info) :: info
  type(windrow_solve_options) :: options
  type(windrow_solve_report) :: report
  type(windrow_preconditioner_statistics) :: statistics
  type(windrow_system_report) :: reports(2)
  complex(c_double_complex), target :: z(2) = [(1, 2), (3, 4)], dots(2)
  integer(c_int32_t), target :: diagonal(2) = [1, 2]
  real(c_float), target :: values(2, 2) = reshape([1, 2, 4, 8], [2, 2]), b(2, 2) = 8, x(2, 2) = 0
  integer(c_int64_t) :: failures

  if (options%size /= c_sizeof(options) .or. report%size /= c_sizeof(report)) error stop 1
  if (info%size /= c_sizeof(info) .or. statistics%size /= c_sizeof(statistics)) error stop 2
  if (windrow_device_create('tpu'//c_null_char, created=device) == windrow_ok) error stop 3
  if (index(windrow_error_message(), "'tpu'") == 0) error stop 4
  call check(windrow_device_create('cpu'//c_null_char, windrow_device_options(threads=3), device))
  call check(windrow_device_get_info(device, info))
  if (info%kind /= windrow_device_cpu .or. any(info%description(:3) /= ['C', 'P', 'U'])) error stop 5

  call check(windrow_scale(device, windrow_scalar(imag=1), windrow_view(z), windrow_view(z)))
  call check(windrow_dot_multi(device, 2_c_int64_t, windrow_view(z), &
                               [windrow_view(z), windrow_view(z)], windrow_view(dots)))
  if (abs(z(1) - (-2, 1)) > 0 .or. any(abs(dots - 30) > 0)) error stop 6

  call check(windrow_coo_view(2_c_int64_t, 2_c_int64_t, windrow_view(diagonal), &
                              windrow_view(diagonal), windrow_view(values), 1, view))
  call check(windrow_batch_matrix_create(device, 2_c_int64_t, view, batch))
  call check(windrow_batch_solve(batch, windrow_view(b), windrow_view(x), failures=failures, &
                                 reports=reports))
  if (failures /= 0 .or. reports(2)%method /= windrow_batch_lu) error stop 7
  if (any(abs(x*values - b) > 0)) error stop 8

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status

    if (status /= windrow_ok) error stop windrow_error_message()
  end subroutine
end program
