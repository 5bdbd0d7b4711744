! Solves -u'' = 1 on 99 points between two zeros, on the CPU and in Fortran's own arrays.

module reporting
  use windrow
  implicit none

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status

    if (status /= windrow_ok) error stop windrow_error_message()
  end subroutine

  integer(c_int) function print_progress(context, iterations, residual, relative_residual) bind(c)
    type(c_ptr), value :: context
    integer(c_int64_t), value :: iterations
    real(c_double), value :: residual, relative_residual

    print '(a, i0, a, f0.3)', 'After ', iterations, ' the relative residual is ', relative_residual
    print_progress = 0
  end function
end module

program poisson
  use windrow
  use reporting
  implicit none

  integer(c_int64_t), parameter :: n = 99, entries = 3*n - 2
  integer(c_int32_t), target :: offsets(n + 1), columns(entries)
  real(c_double), target :: values(entries), b(n) = 1, u(n) = 0
  integer(c_int32_t) :: row, column, next
  type(c_ptr) :: device, view, A, solver
  type(windrow_solve_report) :: report

  next = 1
  do row = 1, int(n)
    offsets(row) = next
    do column = max(row - 1, 1), min(row + 1, int(n))
      columns(next) = column
      values(next) = merge(2, -1, column == row)
      next = next + 1
    end do
  end do
  offsets(n + 1) = next

  call check(windrow_device_create('cpu'//c_null_char, created=device))
  call check(windrow_csr_view(n, n, windrow_view(offsets), windrow_view(columns), &
                              windrow_view(values), 1, view))
  call check(windrow_matrix_create(device, view, created=A))
  call check(windrow_solver_create(device, windrow_cg, windrow_double, A, c_null_ptr, created=solver))
  call check(windrow_solve(solver, windrow_view(b), windrow_view(u), &
                           windrow_solve_options(rtol=1d-10, monitor=c_funloc(print_progress), &
                                                 monitor_interval=20), report))
  print '(i0, a, f0.3)', report%iterations, ' iterations, and the middle is ', u((n + 1)/2)

  call windrow_solver_destroy(solver)
  call windrow_matrix_destroy(A)
  call windrow_matrix_destroy(view)
  call windrow_device_destroy(device)
  if (report%converged == 0) error stop 'It did not converge'
end program
