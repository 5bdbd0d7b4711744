"""Many small systems with one pattern."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import Array
from ._call import Call
from ._devices import Device, private_device
from ._reports import BATCH_METHODS, SYSTEM_REPORT, SolveReports, reports_of_batch
from ._sparse import arrays_of


class BatchMatrix:
    """Square matrices with one pattern. `B @ X` and the solvers take a row of X for each matrix."""

    def __init__(self, pattern: Any, values: Array, device: Device | str | None = None) -> None:
        """`values` has a row for each matrix, in the order of the values of the sparse `pattern`.

        It copies both. By default the batch is on the device that `values` are on.
        """
        arrays = arrays_of(pattern)
        if arrays.block != (1, 1):
            raise TypeError("the pattern of a batch has no blocks; convert it to CSR")
        arrays = arrays.with_own_indices()
        call = Call(values, [], device)
        self.dtype, self.device, self.nnz = call.dtype, call.device, len(arrays.columns)
        given = tuple(call.adopt("values", values).shape)
        self.shape = (given[0] if given else 0, *arrays.shape)
        of_pattern = Call(arrays.columns, [], None)
        of_rows, columns = (
            of_pattern.library.to_host(of_pattern.adopt("the indices", array)).astype(
                "i8", casting="same_kind"
            )
            for array in (arrays.of_rows, arrays.columns)
        )
        count, rows, cols = self.shape
        numbers = call.library.export(self._rows_of(call, "values", values, self.nnz))
        self._native = call.run(
            _native.build_batch, count, rows, cols, of_rows, columns, numbers, arrays.is_coo
        )

    def update_values(self, values: Array) -> None:
        """Replaces all values, given as they were at first."""
        call = self._call_for(values)
        numbers = self._rows_of(call, "values", values, self.nnz)
        call.run(self._native.update_values, call.library.export(numbers))

    def __matmul__(self, X: Array) -> Array:
        call = self._call_for(X)
        x, y = self._rows_of(call, "X", X, self.shape[1]), call.empty(*self.shape[:2])
        call.run(self._native.multiply, call.library.export(x), call.library.export(y))
        return call.library.hand_back(y)

    def __repr__(self) -> str:
        count, rows, _ = self.shape
        return f"<BatchMatrix of {count} x {rows} rows, {self.dtype}, on {self.device.name}>"

    def _call_for(self, given: Array) -> Call:
        call = Call(given, [self.dtype], self.device)
        if call.dtype != self.dtype:
            raise TypeError(f"this batch holds {self.dtype}, so it takes no {call.dtype}")
        return call

    def _rows_of(self, call: Call, name: str, given: Array, length: int) -> Array:
        array, shape = call.adopt(name, given), (self.shape[0], length)
        if tuple(array.shape) != shape:
            raise ValueError(f"{name} has the shape {tuple(array.shape)}, not {shape}")
        return call.library.cast(array, self.dtype)


class BatchSolver:
    """What a Solver is for a BatchMatrix."""

    def __init__(self, method: str, A: BatchMatrix, M: Any, restart: int) -> None:
        if method.lower() not in BATCH_METHODS:
            raise ValueError(f"a batch has the methods {', '.join(BATCH_METHODS)}, not {method!r}")
        if not (M is None or (isinstance(M, str) and M == "jacobi")):
            raise TypeError("a batch's Krylov methods have Jacobi as their M, and take no other")
        self._A, self._method, self._restart = A, BATCH_METHODS.index(method.lower()), restart
        self.keeps_factors = True
        self._made: tuple[int, _native.BatchSolver] | None = None

    def solve(
        self, b: Array, x0: Array | None, rtol: float | None, atol: float, max_iterations: int
    ) -> tuple[Array, SolveReports]:
        A = self._A
        call = A._call_for(b)
        own_b, x = A._rows_of(call, "b", b, A.shape[1]), call.empty(*A.shape[:2])
        if x0 is not None:
            A._call_for(x0)
            x[...] = A._rows_of(call, "x0", x0, A.shape[1])
        if self._made is None or self._made[0] != call.stream:
            device = private_device(call.device, call.stream)
            self._made = call.stream, A._native.solver(device, self.keeps_factors)
        records, export = np.empty(A.shape[0], SYSTEM_REPORT), call.library.export
        options = self._method, rtol, atol, max_iterations, x0 is None, self._restart
        self._made[1].solve(export(own_b), export(x), records.view(np.uint8), *options)
        return call.library.hand_back(x), reports_of_batch(records)
