import copy
import gc
import signal
import threading
import time
import weakref

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg as sla
import windrow
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize("solve", [windrow.cg, windrow.bicgstab, windrow.gmres])
@pytest.mark.parametrize("of_matrix, of_b", [(float, float), (float, complex), (complex, int)])
def test_a_solve_has_the_same_bits_everywhere(lib, random, solve, of_matrix, of_b):
    S, b = random.definite(50, of_matrix), random.array(50, of_b)
    A = windrow.Matrix(lib.sparse(S))
    x, report = solve(A, lib.array(b), M=windrow.block_jacobi(A, 2), rtol=1e-10)
    assert (report.converged, report.reason) == (True, "converged")
    assert len(report.history) == report.iterations + 1
    assert np.linalg.norm(b - S @ lib.host(x)) <= 1.01e-10 * np.linalg.norm(b)
    assert_array_equal(lib.host(x), solve(S, b, M=windrow.block_jacobi(S, 2), rtol=1e-10)[0])


@pytest.mark.parametrize("dtype", [float, complex])
def test_a_preconditioner_is_applied_like_a_matrix(lib, random, dtype):
    S, R = random.definite(6), random.array((6, 2), dtype)
    M = windrow.preconditioner("block-jacobi", lib.sparse(S), block_size=3)
    dense = S.toarray()
    expected = np.linalg.solve(scipy.linalg.block_diag(dense[:3, :3], dense[3:, 3:]), R)
    assert_allclose(lib.host(M @ lib.array(R)), expected, rtol=1e-12)
    assert_allclose(lib.host(M.matvec(lib.array(R[:, 0]))), expected[:, 0], rtol=1e-12)
    with pytest.raises(ValueError, match="cannot multiply"):
        M @ lib.array(R[:5])


def test_scipys_solvers_take_a_preconditioner():
    diagonal = np.linspace(1, 1000, 200)
    S = scipy.sparse.diags_array([-0.1, diagonal, -0.1], offsets=[-1, 0, 1], shape=(200, 200))
    M, b = windrow.jacobi(S), np.ones(200)
    assert isinstance(M, sla.LinearOperator)
    for solve in sla.cg, sla.bicgstab, sla.gmres:
        x, info = solve(S, b, M=M, maxiter=8)
        assert info == 0
        assert_allclose(S @ x, b, atol=1e-3)
    start = np.random.default_rng(0).random((200, 2))
    lowest = sla.lobpcg(S, start, M=M, largest=False, tol=1e-7, maxiter=60)[0]
    assert_allclose(np.sort(lowest), np.linalg.eigvalsh(S.toarray())[:2])


def test_methods_and_preconditioners_have_names(random):
    S, b = random.definite(20), random.array(20)
    by_name = windrow.Solver("GMRES", S, "jacobi").solve(b)
    assert_array_equal(by_name[0], windrow.gmres(S, b, M=windrow.jacobi(S))[0])
    assert_array_equal(windrow.preconditioner("none", S) @ b, b)
    with pytest.raises(ValueError, match="one of cg, bicgstab, gmres"):
        windrow.Solver("sor", S)
    with pytest.raises(ValueError, match="one of none, jacobi"):
        windrow.cg(S, b, M="sor")


def test_cg_says_that_a_matrix_is_not_symmetric():
    S = scipy.sparse.csr_array([[1.0, 0, 0], [-1, 2, -1], [0, 0, 1]])
    assert windrow.cg(S, np.array([1.0, 0, 1]))[1].reason == "not_symmetric"


def test_a_solver_is_reused_and_keeps_what_it_borrows(lib):
    S = scipy.sparse.diags_array([1.0, 2, 3]).tocsr()
    A = windrow.Matrix(lib.sparse(S))
    M = windrow.jacobi(A)
    solver, b = windrow.Solver("cg", A, M), lib.array(np.ones(3))
    assert solver.solve(b)[1].iterations == 1
    A.update_values(lib.array([4.0, 0, 1]))
    M.refresh(A)
    assert (M.singular_row, solver.solve(b)[1].reason) == (1, "zero_diagonal")
    A.update_values(lib.array([4.0, 2, 1]))
    M.refresh(A)
    del A, M
    gc.collect()
    assert_array_equal(lib.host(solver.solve(b)[0]), [0.25, 0.5, 1])


def test_a_guess_is_used_and_left_alone(lib, random):
    A, b = windrow.Matrix(lib.sparse(random.definite(20))), lib.array(random.array(20))
    guess = windrow.cg(A, b, rtol=1e-3)[0]
    before = lib.host(guess).copy()
    assert windrow.cg(A, b, guess, rtol=1e-3)[1].iterations == 0
    assert windrow.cg(A, b[:, None], guess)[1].converged
    assert_array_equal(lib.host(guess), before)


def test_callbacks_get_the_callers_arrays(lib, random):
    S, b = random.definite(20), lib.array(random.array(20))
    A, inverse = windrow.Matrix(lib.sparse(S)), lib.array(1 / S.diagonal())
    expected = lib.host(windrow.gmres(A, b, M=windrow.jacobi(A))[0])
    x, _ = windrow.gmres(lambda v: A @ v, b, M=lambda r: inverse * r)
    assert_array_equal(lib.host(x), expected)
    assert_allclose(lib.host(windrow.cg(2 * A, b)[0]), expected / 2, atol=1e-7)
    with pytest.raises(ZeroDivisionError):
        windrow.cg(lambda v: 1 / 0, b)
    with pytest.raises(ValueError, match=r"returned the shape \(19,\)"):
        windrow.cg(lambda v: v[1:], b)
    with pytest.raises(TypeError, match="returned complex128"):
        windrow.cg(lambda v: 1j * v, b)


def test_scipys_operators_dense_arrays_and_views(random):
    S, b = random.definite(20), random.array(20)
    ilu = sla.LinearOperator(S.shape, sla.splu(S.tocsc()).solve)
    assert windrow.gmres(S, b, M=ilu)[1].iterations == 1
    packed = windrow.PackedView("upper", S.toarray()[np.tril_indices(20)])
    for A, M in (S.toarray(), None), (packed, windrow.jacobi(packed)):
        assert_allclose(S @ windrow.cg(A, b, M=M)[0], b, atol=1e-6)


def test_a_monitor_sees_progress_and_may_cancel(random):
    S, b, seen = random.definite(50), random.array(50), []
    report = windrow.cg(S, b, monitor=seen.append, monitor_interval=2)[1]
    assert [progress.iterations for progress in seen] == [*range(2, report.iterations + 1, 2)]
    report = windrow.cg(S, b, monitor=lambda now: now.iterations < 3, monitor_interval=1)[1]
    assert (report.converged, report.reason, report.iterations) == (False, "cancelled", 3)
    B = np.stack([b, b], axis=1)
    reports = windrow.cg(S, B, monitor=lambda now: now.column == 0, monitor_interval=1)[1]
    assert [report.reason for report in reports] == ["converged", "cancelled"]


def test_a_long_solve_lets_other_threads_run_and_ctrl_c_stops_it(lib):
    # A shell's background jobs start with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    n = 400_000
    S = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(n, n)).tocsr()
    solver, b = windrow.Solver("cg", lib.sparse(S)), lib.array(np.ones(n))
    solver.solve(b, max_iterations=1)
    # The timer's thread needs the GIL. The whole solve would take 200,000 iterations.
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        solver.solve(b, max_iterations=n)
    assert time.monotonic() - start < 20
    assert solver.solve(b, max_iterations=3)[1].iterations == 3


def test_bad_input_is_named(random):
    S = random.definite(4)
    with pytest.raises(ValueError, match="'qmr'"):
        windrow.Solver("qmr", S)
    with pytest.raises(ValueError, match="b has 5"):
        windrow.cg(S, np.ones(5))
    with pytest.raises(ValueError, match="must be a vector"):
        windrow.cg(S, np.ones((4, 1, 1)))
    with pytest.raises(ValueError, match="rtol is -1"):
        windrow.cg(S, np.ones(4), rtol=-1)
    with pytest.raises(ValueError, match="square"):
        windrow.cg(S[:3], np.ones(3))
    with pytest.raises(TypeError, match="needs the entries of a matrix"):
        windrow.jacobi(abs)


def test_a_callback_may_keep_its_argument_and_refer_to_its_solver():
    class Model:
        def __init__(self, seen):
            self.seen, self.solver = seen, windrow.Solver("cg", self.apply)

        def apply(self, v):
            self.seen.append((v, v.copy()))
            return list(2 * v)

    model = Model(seen := [])
    assert_array_equal(model.solver.solve(np.ones(4))[0], [0.5] * 4)
    reference = weakref.ref(model)
    del model
    gc.collect()
    assert reference() is None
    kept, as_given = zip(*seen, strict=True)
    assert_array_equal(kept, as_given)


def test_a_solver_follows_a_view_that_it_has_to_cast():
    values = np.array([2], np.float32)
    solver = windrow.Solver("cg", windrow.PackedView("upper", values))
    assert solver.solve([1.0])[0] == 0.5
    values *= 2
    assert solver.solve([1.0])[0] == 0.25


def test_a_preconditioner_takes_the_values_of_any_matrix_like_its_own():
    S = scipy.sparse.diags_array([1.0, 2, 3])
    M = windrow.jacobi(scipy.sparse.eye_array(3))
    assert windrow.cg(S, np.ones(3), M=M)[1].iterations == 3
    M.refresh(S)
    for other, error in (1j * S, TypeError), (scipy.sparse.eye_array(4), ValueError):
        with pytest.raises(error):
            M.refresh(other)
    for b in np.ones(3), np.full(3, 1j):
        assert windrow.cg(S, b, M=M)[1].iterations == 1


def test_block_jacobi_takes_the_blocks_of_the_matrix_or_of_its_copy():
    blocks = scipy.sparse.bsr_array(
        scipy.linalg.block_diag([[2.0, 1], [1, 3]], [[5, 2], [2, 7]]), blocksize=(2, 2)
    )
    for A in (original := windrow.Matrix(blocks)), copy.copy(original):
        assert windrow.cg(A, np.ones(4), M=windrow.block_jacobi(A))[1].iterations == 1
        assert windrow.cg(A, np.ones(4), M=windrow.jacobi(A))[1].iterations > 1


def test_a_report_cannot_be_mistaken_for_scipys_info():
    with pytest.raises(TypeError, match="use its `converged`"):
        bool(windrow.cg(np.eye(2), np.ones(2))[1])


def test_a_solver_refuses_a_second_solve_at_once():
    solver = windrow.Solver("cg", scipy.sparse.diags_array([1.0, 2, 4]))
    with pytest.raises(RuntimeError, match="in the middle of another solve"):
        solver.solve(np.ones(3), monitor=lambda _: solver.solve(np.ones(3)), monitor_interval=1)
    assert_allclose(solver.solve(np.ones(3))[0], [1, 0.5, 0.25])


def test_a_solve_renumbers_on_request(lib, random):
    S, b = random.definite(50), random.array(50)
    x, report = windrow.cg(lib.sparse(S), lib.array(b), renumbers=True)
    assert report.renumbered_iterations == report.iterations > 0
    assert np.linalg.norm(b - S @ lib.host(x)) <= 1.01e-8 * np.linalg.norm(b)


def test_a_renumbering_makes_a_shuffled_path_banded(lib):
    n = 300_000
    places = np.random.default_rng(1).permutation(n)
    half = scipy.sparse.csr_array((np.ones(n - 1), (places[:-1], places[1:])), (n, n))
    S = half + half.T
    order, gain = windrow.renumbering(lib.sparse(S))
    banded = S[order][:, order].tocoo()
    assert gain > 2
    assert np.median(abs(banded.row - banded.col)) < 100
