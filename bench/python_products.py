"""Times the Python package's products: what a call costs, and stencil27 beside SciPy and CuPy."""

import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse
import windrow


def microseconds(
    call: Callable[[], Any], calls: int, wait: Callable[[], None] = lambda: None
) -> float:
    def batch() -> None:
        for _ in range(calls):
            call()
        wait()

    batch()
    return 1e6 * statistics.median(timeit.repeat(batch, number=1, repeat=9)) / calls


def report(is_met: bool, text: str) -> None:
    print("met   " if is_met else "MISSED", text)


def time_a_call() -> None:
    identity, x = scipy.sparse.eye_array(4, format="csr"), np.ones(4)
    A = windrow.Matrix(identity)
    ours = microseconds(lambda: A @ x, 20_000)
    peer = microseconds(lambda: identity @ x, 20_000)
    report(ours < 3, f"A @ x of order 4 on the CPU: {ours:.2f} us, under 3; SciPy takes {peer:.2f}")


def time_small_calls() -> None:
    A, x, y = windrow.Matrix(scipy.sparse.eye_array(4)), np.ones(4), np.ones(4)
    calls: dict[str, Callable[[], object]] = {
        "multiply": lambda: windrow.multiply(A, x, y),
        "dot": lambda: windrow.dot(x, y),
        "norm": lambda: windrow.norm(x),
        "scale": lambda: windrow.scale(2.0, x, y),
        "linear_sum": lambda: windrow.linear_sum(2.0, x, 0.5, y, y),
        "linear_combination": lambda: windrow.linear_combination([2.0, 0.5], [x, x], y),
    }
    for name, call in calls.items():
        ours = microseconds(call, 2000)
        report(ours <= 5, f"{name} of 4 elements on the CPU: {ours:.2f} us, at most 5")


def time_several_vectors() -> None:
    line = scipy.sparse.diags_array([1.0, 1.0, 1.0], offsets=[-1, 0, 1], shape=(64, 64))
    stencil = scipy.sparse.kron(scipy.sparse.kron(line, line, "csr"), line, "csr")
    generator = np.random.default_rng(0)
    stencil.data[...] = generator.uniform(-1, 1, stencil.nnz)
    A = windrow.Matrix(stencil)
    for count in 4, 8, 32:
        X = generator.uniform(-1, 1, (stencil.shape[1], count))
        np.testing.assert_allclose(A @ X, stencil @ X, atol=1e-13)
        ours, peer = (microseconds(partial(matrix.dot, X), 3) for matrix in (A, stencil))
        figures = f"{ours:.0f} us, SciPy {peer:.0f}: {peer / ours:.2f} x, at least 3"
        report(peer / ours >= 3, f"stencil27 times {count} vectors on the CPU: {figures}")


def time_a_stencil() -> None:
    try:
        import cupy
        import cupyx.scipy.sparse
    except ImportError:
        print("Skipped: stencil27 needs CuPy")
        return
    line = cupyx.scipy.sparse.diags([1.0, 1.0, 1.0], [-1, 0, 1], (128, 128))
    kron = cupyx.scipy.sparse.kron
    stencil = kron(kron(line, line, "csr"), line, "csr")
    stencil.data[...] = cupy.random.uniform(-1, 1, stencil.nnz)
    A, x = windrow.Matrix(stencil), cupy.random.uniform(-1, 1, stencil.shape[1])
    cupy.testing.assert_allclose(A @ x, stencil @ x, atol=1e-13)
    wait = cupy.cuda.get_current_stream().synchronize
    ours = microseconds(lambda: A @ x, 100, wait)
    peer = microseconds(lambda: stencil @ x, 100, wait)
    figures = f"{ours:.0f} us, CuPy {peer:.0f}: {peer / ours:.2f} x, at least 1.5"
    report(peer / ours >= 1.5, f"stencil27 on {A.device.description()}: {figures}")


if __name__ == "__main__":
    time_a_call()
    time_small_calls()
    time_several_vectors()
    time_a_stencil()
