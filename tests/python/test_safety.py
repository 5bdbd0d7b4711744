"""Nothing done from Python crashes the interpreter, or reads outside an array."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
import windrow
from numpy.testing import assert_allclose, assert_array_equal

FAR = 2**30


def diagonal_view(lib, values):
    count = len(values)
    arrays = np.arange(count + 1), np.arange(count), np.array(values, float)
    return windrow.SellView((count, count), 1, *map(lib.array, arrays))


@pytest.mark.parametrize("array, place", [("indices", 1), ("indptr", 1), ("indptr", 0)])
@pytest.mark.parametrize("wrong", [FAR, -FAR])
@pytest.mark.parametrize("form", ["csr", "bsr"])
def test_a_raw_product_refuses_a_bad_index(form, array, place, wrong):
    S = scipy.sparse.eye_array(6, format="csr")
    S, x, y = S.tobsr((2, 2)) if form == "bsr" else S, np.ones(6), np.zeros(6)
    assert_array_equal(windrow.multiply(S, x), x)
    getattr(S, array)[place] = wrong
    for product in windrow.multiply, lambda S, x, y: windrow.multiply_add(S, x, y, y):
        with pytest.raises(ValueError, match=f"is {wrong}"):
            product(S, x, y)
    assert not y.any()


@pytest.mark.parametrize("array", ["columns", "slice_offsets"])
def test_every_use_of_a_view_refuses_an_index_that_has_gone_bad(lib, array):
    A, b = diagonal_view(lib, [1, 2, 4]), lib.array(np.ones(3))
    M, solver = windrow.jacobi(A), windrow.Solver("cg", A)
    assert solver.solve(b)[1].converged
    getattr(A, array)[1] = FAR
    for use in [
        lambda: windrow.multiply(A, b),
        lambda: windrow.jacobi(A),
        lambda: M.refresh(A),
        lambda: solver.solve(b),
        lambda: windrow.cg(lambda v: v, b, M=A),
    ]:
        with pytest.raises(ValueError, match=f"is {FAR}"):
            use()


def test_a_corrupt_matrix_is_refused_before_scipy_converts_it():
    csc, dia, lil = (scipy.sparse.eye_array(3, format=form) for form in ("csc", "dia", "lil"))
    csc.indptr[1], dia.data, lil.data[0] = FAR, np.ones((3000, 3)), [1.0] * 100_000
    for S, message in (csc, rf"transpose.*offsets\[1\] is {FAR}"), (dia, "DIA"), (lil, "LIL"):
        with pytest.raises(ValueError, match=message):
            windrow.Matrix(S)


def test_a_product_does_not_write_over_its_own_indices():
    S = scipy.sparse.eye_array(4, format="csr", dtype=np.float32)
    with pytest.raises(ValueError, match="overlaps"):
        windrow.multiply(S, np.ones(4, np.float32), S.indices.view(np.float32))


def test_a_monitor_cannot_spoil_the_arrays_of_its_solve(lib):
    A, b = diagonal_view(lib, [1, 2, 4]), lib.array(np.ones(3))

    def spoil(_):
        A.columns[1], b[1] = FAR, 7

    x, _ = windrow.cg(A, b, monitor=spoil, monitor_interval=1)
    assert_allclose(lib.host(x), [1, 0.5, 0.25])


def test_a_matrix_or_preconditioner_changes_only_between_solves():
    A = windrow.Matrix(S := scipy.sparse.diags_array([1.0, 2, 4]))
    M, b = windrow.jacobi(scipy.sparse.eye_array(3)), np.ones(3)
    for change in A.zero_values, lambda: A.update_values(S), lambda: M.refresh(A):
        with pytest.raises(RuntimeError, match="a solve is using this"):
            windrow.cg(A.T, b, M=M, monitor=lambda _, run=change: run(), monitor_interval=1)
    seen = []
    windrow.cg(A, b, M=M, monitor=lambda _: seen.append(A @ b), monitor_interval=1)
    assert_array_equal(seen[0], [1, 2, 4])
    M.refresh(A)
    assert windrow.cg(A, b, M=M)[1].iterations == 1


def race(*jobs, seconds=0.3):
    """Repeats each job in a thread of its own, and raises what any of them raised."""
    start = threading.Barrier(len(jobs))

    def repeat(job):
        start.wait()
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        list(pool.map(repeat, jobs))


@pytest.fixture
def two_states(random):
    """A Matrix, and two sets of values that it stores in different amounts of memory."""
    n = 20_000
    few = scipy.sparse.diags_array([-1.0, 9, -2], offsets=[-1, 0, 1], shape=(n, n)).tocsr()
    many = few.copy()
    many.data += random.array(few.nnz) / 4
    return windrow.Matrix(few, windrow.Device("cpu", 1)), (few, many)


def test_a_reader_sees_the_values_before_or_after_an_update(two_states):
    (A, states), x = two_states, np.ones(20_000)

    def reader(read):
        expected = [read(windrow.Matrix(S)).tobytes() for S in states]

        def job():
            assert read(A).tobytes() in expected

        return job

    def update():
        for S in states:
            A.update_values(S.data)

    reads = lambda A: A @ x, lambda A: A.T @ x, lambda A: A.diagonal(), lambda A: A.tocsr().data
    race(update, update, *map(reader, reads))


def test_a_solve_in_another_thread_keeps_its_values(two_states):
    (A, states), b = two_states, np.ones(20_000)
    expected = [windrow.gmres(S, b)[0].tobytes() for S in states]

    def solve():
        assert windrow.gmres(A, b)[0].tobytes() in expected

    def update():
        for S in states:
            try:
                A.update_values(S.data)
            except RuntimeError as error:
                assert "a solve is using this Matrix" in str(error)

    race(solve, update)


def test_threads_may_refresh_one_preconditioner(two_states):
    (A, _), b = two_states, np.ones(20_000)
    M = windrow.block_jacobi(A, 8)
    expected = windrow.gmres(A, b, M=M)[0]

    def refresh():
        M.refresh(A)
        assert M.singular_row is None

    race(refresh, refresh, refresh)
    assert_array_equal(windrow.gmres(A, b, M=M)[0], expected)


BUSY_DAEMONS = """
import os, threading, time, numpy, scipy.sparse, windrow
n = 50_000
S = scipy.sparse.diags_array([-1.0, 2, -1], offsets=[-1, 0, 1], shape=(n, n)).tocsr()
A, b = windrow.Matrix(S), numpy.ones(n)

def repeat(job):
    while True:
        job()

def keep_busy(*jobs):
    for job in jobs:
        threading.Thread(target=repeat, args=[job], daemon=True).start()
    time.sleep(0.1)
"""

EXIT = """
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)

time.slow_exit = SlowExit()
keep_busy(
    lambda: A @ b,
    lambda: windrow.dot(b, b),
    lambda: windrow.Matrix(S),
    lambda: windrow.cg(A, b),
    lambda: windrow.cg(lambda v: S @ v, b),
    lambda: windrow.cg(A, b, monitor=lambda _: time.sleep(0.01), monitor_interval=1),
)
"""

FORK = """
import signal
keep_busy(lambda: A.update_values(S.data), lambda: A @ b)
for _ in range(10):
    if os.fork() == 0:
        signal.alarm(20)
        is_right = (A @ b == S @ b).all()
        A.update_values(S.data)
        os._exit(not is_right)
    assert os.wait()[1] == 0
"""


@pytest.mark.parametrize("program", [EXIT, FORK], ids=["exit", "fork"])
def test_a_process_may_exit_or_fork_while_other_threads_are_in_calls(program):
    command = [sys.executable, "-B", "-W", "ignore", "-c", BUSY_DAEMONS + program]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
