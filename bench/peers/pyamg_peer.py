"""Times PyAMG on a file of amg_system.hpp, and prints a line of JSON for each of its methods."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyamg
import scipy.sparse


def race(name: str, A: Any, b: Any, set_up: Callable[[], Any]) -> None:
    start = time.perf_counter()
    hierarchy = set_up()
    middle = time.perf_counter()
    residuals: list[float] = []
    x = hierarchy.solve(b, tol=1e-8, accel="cg", maxiter=500, residuals=residuals)
    end = time.perf_counter()
    result = {
        "peer": f"PyAMG, {name}",
        "setup_us": 1e6 * (middle - start),
        "solve_us": 1e6 * (end - middle),
        "iterations": len(residuals) - 1,
        "residual": np.linalg.norm(b - A @ x) / np.linalg.norm(b),
    }
    print(json.dumps(result), flush=True)


def main(path: str) -> None:
    with open(path, "rb") as file:
        rows, entries, block_size, count, _ = np.fromfile(file, np.int64, 5).tolist()
        offsets, columns = (np.fromfile(file, np.int32, size) for size in (rows + 1, entries))
        values, modes, b = (
            np.fromfile(file, float, size) for size in (entries, count * rows, rows)
        )
    A = scipy.sparse.csr_matrix((values, columns, offsets))
    if block_size > 1:
        A = A.tobsr((block_size, block_size))
    B = modes.reshape(count, rows).T.copy() if count else None
    race("aggregation", A, b, lambda: pyamg.smoothed_aggregation_solver(A, B))
    if block_size == 1:
        race("classical", A, b, lambda: pyamg.ruge_stuben_solver(A))


if __name__ == "__main__":
    main(sys.argv[1])
