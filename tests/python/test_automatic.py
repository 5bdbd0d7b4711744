import numpy as np
import pytest
import scipy.sparse
import windrow
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("dtype", [float, complex])
def test_any_system_is_solved_with_the_same_bits_everywhere(lib, random, dtype):
    definite, b = random.definite(80, dtype), random.array(80, dtype)
    for S in definite, definite[::-1].sorted_indices(), random.matrix(80, 80, dtype):
        x, report = windrow.solve(lib.sparse(S), lib.array(b))
        assert report.converged and report.attempts[-1].why
        assert report.iterations == sum(attempt.iterations for attempt in report.attempts)
        assert_allclose(S @ lib.host(x), b, atol=1e-6)
        assert_array_equal(lib.host(x), windrow.solve(S, b)[0])


def test_rounding_errors_do_not_hide_symmetry(random):
    S = random.definite(50)
    S.data *= 1 + 1e-15 * random.array(S.nnz)
    assert (S != S.T).nnz > 0
    assert windrow.solve(S, np.ones(50))[1].attempts[0].method == "cg"


def test_a_solver_keeps_its_choice_for_new_values(random):
    S, b = random.matrix(60, 60), random.array(60)
    solver = windrow.Solver("auto", S)
    first, _ = solver.solve(b)
    solver.refresh(2 * S)
    second, report = solver.solve(b)
    assert [attempt.why for attempt in report.attempts] == ["it solved the last system"]
    assert_allclose(2 * second, first, rtol=1e-6)


def test_a_singular_system_is_named(random):
    S = random.matrix(60, 60).tolil()
    S[[7], :] = S[[3], :] + S[[4], :]
    x, report = windrow.solve(S, random.array(60))
    assert report.reason == "singular" and report.hint and np.isfinite(x).all()


def test_a_function_needs_no_entries(random):
    S, b = random.definite(30), random.array(30)
    x, report = windrow.solve(lambda v: S @ v, b)
    assert report.attempts[0].preconditioner == "none"
    assert_allclose(S @ x, b, atol=1e-6)
    with pytest.raises(TypeError, match="chooses M itself"):
        windrow.Solver("auto", S, "jacobi")


def test_dense_arrays_and_multiples_have_entries(lib, random):
    S, b = random.matrix(60, 60)[::-1].sorted_indices(), random.array(60)
    for A in lib.array(-S.toarray()), -windrow.Matrix(lib.sparse(S)):
        x, report = windrow.solve(A, lib.array(b))
        assert report.attempts[-1].preconditioner == "ilu"
        assert_allclose(S @ lib.host(x), -b, atol=1e-6)


def test_a_refused_refresh_changes_nothing(random):
    S, b = random.definite(30), random.array(30)
    M = windrow.block_diagonal([windrow.jacobi(S)])
    solver = windrow.Solver("cg", S, M)
    with pytest.raises(ValueError, match="refresh each"):
        solver.refresh(2 * S)
    assert_allclose(S @ solver.solve(b)[0], b, atol=1e-6)
    with pytest.raises(NotImplementedError, match="no transpose"):
        M.T @ b


def test_minres_solves_what_cg_cannot(lib, random):
    definite, b = random.definite(40, complex), random.array(80, complex)
    S = scipy.sparse.block_diag([definite, -definite], "csr")
    A = windrow.Matrix(lib.sparse(S))
    assert windrow.cg(A, lib.array(b))[1].reason == "indefinite"
    x, report = windrow.minres(A, lib.array(b))
    assert report.converged
    assert_allclose(S @ lib.host(x), b, atol=1e-6)


def test_choices_can_be_fixed_and_common_slips_are_understood(random):
    S, b = random.definite(30), random.array(30)
    x, report = windrow.solve(S, b, method="gmres", preconditioner="jacobi", max_iterations=1e3)
    assert [(one.method, one.preconditioner) for one in report.attempts] == [("gmres", "jacobi")]
    assert np.allclose(windrow.solve(S, scipy.sparse.csc_array(b[:, None]), atol=None)[0], x)
    assert np.allclose(scipy.sparse.triu(S) @ (windrow.triangular(S, "upper") @ b), b)
    for slip, advice in [
        (lambda: windrow.solve(S, b, M="amg"), "its name as preconditioner"),
        (lambda: windrow.gmres(S, b, restart=None), "restart is None"),
        (lambda: windrow.cg(S, b, M=1 / S.diagonal()), "M is a vector"),
        (lambda: windrow.Solver(S, "cg"), "a method first"),
        (lambda: windrow.scale(None, b), "a coefficient is None"),
    ]:
        with pytest.raises(TypeError, match=advice):
            slip()
